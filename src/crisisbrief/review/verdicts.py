"""Whether a reviewer's wish can be granted."""

import re
from dataclasses import replace

from crisisbrief.claims.reader import Reader
from crisisbrief.claims.subjects import name_of
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import SECTIONS
from crisisbrief.records.lines import Line
from crisisbrief.records.review import DONE, LONGEST_NOTE, Verdict
from crisisbrief.render.contacts import EMAIL, HANDLE, PHONE, PROFILE, hide_contacts
from crisisbrief.render.plain import plain
from crisisbrief.situation.review.corrections import quantity_of, states_of
from crisisbrief.text import LIMIT
from crisisbrief.text.amounts import amounts

LONGEST_VALUE = 80
SURE = 0.8  # the reader's confidence from which a wording is refused for contradicting its status
PLACEHOLDER = re.compile("|".join(map(re.escape, (PHONE, EMAIL, HANDLE, PROFILE))))
NEGATIVE = re.compile(r"(?:^|[^\d\s])\s*[-−–]\s*\d")


def longest_wording(line: Line) -> int:
    return max(LIMIT, len(line.entry.text) + LONGEST_VALUE)


def _unhidden(text: str, hidden: str, written: str) -> str:
    """The form shows placeholders for private details. Each one that the reviewer left gets its detail back."""
    parts = re.fullmatch("(.+?)".join(map(re.escape, PLACEHOLDER.split(hidden))), written, re.DOTALL)
    details = list(zip(PLACEHOLDER.findall(hidden), parts.groups() if parts else (), strict=False))
    for placeholder in set(PLACEHOLDER.findall(text)):
        own = [detail for kind, detail in details if kind == placeholder]
        if len(own) != text.count(placeholder):
            raise CrisisbriefError(
                f"It is not clear what {placeholder} stands for in your wording. Write the detail out, or delete it."
            )
        first, *rest = text.split(placeholder)
        text = first + "".join(detail + after for detail, after in zip(own, rest, strict=True))
    return text


def _figure(value: str, line: Line) -> str:
    """With the line's unit, if only a number was typed."""
    unit = getattr(line.entry, "unit", "")
    value = f"{value} {unit}".replace(" %", "%").strip() if value[-1].isdigit() else value
    if NEGATIVE.search(value) or len(list(amounts(value))) != 1 or quantity_of(line, value) is None:
        raise CrisisbriefError(
            f"{value!r} cannot be the figure for {line.subject}. Give one number that is not negative, in the form of "
            f"{line.value!r}. People are whole numbers, and a percentage is at most 100."
        )
    return value


def _contradicts(text: str, value: str, line: Line, reader: Reader) -> bool:
    if line.kind == "figure":
        given, figure = {amount.value for amount in amounts(text)}, {amount.value for amount in amounts(value)}
        return bool(given) and given.isdisjoint(figure or {getattr(line.entry, "value", 0)})
    family, state = line.topic.partition(":")[0], states_of(line).get(value.lower().removeprefix("partly "))
    read = (claim for claim in reader([text])[0].claims if claim.stance == "asserted" and claim.confidence >= SURE)
    on_it = (claim for claim in read if name_of(family, claim.span) == name_of(family, line.subject))
    said = {claim.kind for claim in on_it if claim.kind.startswith(family)}
    return bool(state and said) and state not in said


def _correction(verdict: Verdict, line: Line, hidden: str, reader: Reader) -> Verdict:
    text, value = verdict.text, verdict.value if line.value else ""
    if not 0 < len(text) <= longest_wording(line):
        raise CrisisbriefError(f"Write the corrected line, in at most {longest_wording(line)} characters.")
    if line.value and not 0 < len(value) <= LONGEST_VALUE:
        raise CrisisbriefError(f"Give the corrected {line.kind} too, in the form of {line.value!r}.")
    if value != line.value and line.kind == "figure":
        value = _figure(value, line)
    if line.kind == "status" and hide_contacts(value) != value:
        raise CrisisbriefError("A status cannot hold contact details. Put them in the wording.")
    text = line.entry.text if text == hidden else _unhidden(text, hidden, line.entry.text)
    if value != line.value and text == line.entry.text:  # the quotation would contradict the new value
        text = f"A reviewer gives this as {value}."
    elif value and text != line.entry.text and _contradicts(text, value, line, reader):
        raise CrisisbriefError(f"The wording does not agree with the {line.kind}, {value!r}. Change one of the two.")
    return replace(verdict, text=text, value=value)


def checked_verdict(verdict: Verdict, line: Line, hidden: str, reader: Reader) -> Verdict:
    """`hidden` is the line's text as pages show it."""
    if verdict.action not in line.actions:
        raise CrisisbriefError(f"This {line.kind} cannot be {DONE[verdict.action]}.")
    text, value, reviewer = (" ".join(plain(each).split()) for each in (verdict.text, verdict.value, verdict.reviewer))
    bare = Verdict(action=verdict.action, reviewer=reviewer[:LONGEST_VALUE])
    match verdict.action:
        case "correct":
            return _correction(replace(bare, text=text, value=value), line, hidden, reader)
        case "note" if len(text) > LONGEST_NOTE:
            raise CrisisbriefError(f"Write the note in at most {LONGEST_NOTE} characters.")
        case "note":
            note = getattr(line.entry, "note", line.entry.text)
            return replace(bare, text=_unhidden(text, hide_contacts(note, lead=True), note))
        case "assign" if len(value) > LONGEST_VALUE:
            raise CrisisbriefError(f"Name the team in at most {LONGEST_VALUE} characters.")
        case "order" if sorted(value.split()) != sorted(SECTIONS):
            raise CrisisbriefError(f"Name each section once: {' '.join(SECTIONS)}.")
        case "assign" | "order":
            return replace(bare, value=value)
    return bare
