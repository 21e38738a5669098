"""Tell a help line from a person's number, by the words around it. A number that nothing vouches for is private."""

import re
from collections.abc import Iterator, Sequence

from crisisbrief import data
from crisisbrief.render.phones import is_toll_free

LISTS = data.patterns("privacy")


def any_word(alternatives: str, then: str = "") -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d])(?:{alternatives})(?![^\W\d]){then}", re.IGNORECASE)


BODY = LISTS["body"]
VENUE = LISTS["venue"]
HELP_LINE, PERSONAL = any_word(LISTS["help_line"]), any_word(LISTS["person"])
LINES = any_word(r"\w*lines|numbers|nos|rooms|desks|cent(?:er|re)s|n[uú]m[eé]r(?:os|i)|tel[eé]fonos|l[ií]neas")
FIRST_PERSON = any_word(
    rf"{LISTS['person']}|we(?: are|'re| have| need| can)|our (?:house|home)|spare|(?:free|extra) (?:bed)?rooms?"
)
OWNER = any_word(f"{BODY}|{VENUE}", r"(?! (?:road|rd|street|st|lane|avenue|colony|quarters)\b)")
LANDMARK = any_word(r"near|behind|beside|opposite|outside|next to|in front of|close to", r"(?: \w+){0,3} $")
# The words between a body and its number: the rest of its name, and "at".
ITS_NUMBER = re.compile(
    r"(?:'s)?(?:,? (?:[A-Z&][\w&]*|of|de|del|di|do|da|and|office|service|station|rescue|number|phone|"
    r"line|directly)){0,4}"
    r"(?P<at> (?:at|on|al|au|no|pelo|unter|is|è))?[\s:(\-–]*"
)
TOLD_TO_CALL = any_word(
    r"call|ring|phone|contact|reach|dial|llam\w+|chiam\w+|ligu\w+|appel\w+|tel|report", r"\D{0,50}$"
)
OWNER_AFTER = re.compile(r"\s*(?:[(\-–]|is |to reach )(?:the )?(?:[\w']+ ){0,3}?$")
NOTICE = any_word(LISTS["notice"])
SERVES = any_word(LISTS["serves"])
NAME = r"((?:(?!(?:The|Us|For|Now|Today|Tel|Phone)\b)[A-Z][a-z]+\.? ?){1,2})"
NAMED = re.compile(rf"\b(?i:call|contact|text|ring|phone|or|volunteer|owner) {NAME}(?:at|on)?\W*$")
SIGNED = re.compile(rf"\s*[(\-–—~] ?{NAME}(?:\)|\W*$)")
SENTENCE_END = re.compile(r"(?<=[a-z\d)]{3})(?<![Tt]el)(?<![Dd]ept)(?<!nos)[.!?]\s")
WORD = re.compile(r"[^\W\d]{2,}")
BEFORE, AFTER = 200, 50  # characters that may say whose a number is


def _is_person(name: re.Match[str] | None) -> bool:
    return bool(name and not OWNER.search(name[1]) and not HELP_LINE.search(name[1]))


def _is_vouched_for(before: str, label: str, after: str, *, lead: bool) -> bool:
    """`label` is the last sentence of `before`."""
    if (line := HELP_LINE.search(label)) and not PERSONAL.search(label[max(0, line.start() - 8) :]):
        return len(WORD.findall(label, line.end())) <= 8
    impersonal = not lead and not FIRST_PERSON.search(before + after)
    if impersonal and HELP_LINE.search(before) and len(WORD.findall(label)) <= 4:
        return True
    if (owner := OWNER.search(after) or HELP_LINE.search(after)) and OWNER_AFTER.match(after[: owner.start()]):
        return not PERSONAL.search(label[-30:] + after[: owner.start()]) and not (lead and FIRST_PERSON.search(label))
    owners = [owner for owner in OWNER.finditer(before) if not LANDMARK.search(before[: owner.start()][-40:])]
    if owners and (between := ITS_NUMBER.fullmatch(before, owners[-1].end())):
        if impersonal or re.fullmatch(VENUE, owners[-1][0].lower()):
            return impersonal
        verbs = [*TOLD_TO_CALL.finditer(label)]
        if between["at"] and verbs:
            return not PERSONAL.search(label, verbs[-1].start())
        return ":" in between[0] and bool(verbs or len(label.split()) <= 5) and not FIRST_PERSON.search(before + after)
    # A body's notice that ends in "call" gives the body's number, even where it was taken for a call for help.
    notice = (owners and SERVES.search(before)) or NOTICE.search(before)
    speaks = not lead or (owners and not re.fullmatch(VENUE, owners[-1][0].lower()) and " them " in label)
    return bool(notice and speaks and TOLD_TO_CALL.search(label) and not FIRST_PERSON.search(before + after))


def private_numbers(text: str, spans: Sequence[tuple[int, int]], *, lead: bool) -> Iterator[tuple[int, int]]:
    """Those of a text's phone numbers that are not given as a help line's or a public body's."""
    last, public, listing = 0, False, False
    for (start, end), (following, _) in zip(spans, [*spans[1:], (len(text), 0)], strict=False):
        before = text[max(last, start - BEFORE) : start]
        label, after = SENTENCE_END.split(before)[-1], SENTENCE_END.split(text[end : min(following, end + AFTER)])[0]
        # In a list of lines, only a short label stands between one number and the next.
        goes_on = public and len(WORD.findall(before)) <= (4 if listing else 0) + before.split().count("or")
        signed = _is_person(SIGNED.match(after)) and not listing and not HELP_LINE.search(label)
        if signed or _is_person(NAMED.search(label[-60:])):
            public = False
        else:
            public = (goes_on and not PERSONAL.search(before)) or _is_vouched_for(before, label, after, lead=lead)
        listing = public and (listing or bool(LINES.search(before)))
        if not (public := public or is_toll_free(text[start:end])):
            yield start, end
        last = end
