"""Whether a reviewer's wish can be granted."""

from crisisbrief.desk.errors import ConflictError
from crisisbrief.desk.records import Action, Decision, Verdict
from crisisbrief.desk.review.lines import Line
from crisisbrief.errors import CrisisbriefError
from crisisbrief.render.plain import plain
from crisisbrief.text import LIMIT
from crisisbrief.text.amounts import amounts

DONE = {"pin": "pinned", "strike": "struck", "correct": "corrected", "handle": "marked as handled"}
LONGEST_VALUE = 80


def actions(line: Line) -> tuple[Action, ...]:
    """What can be done with a line."""
    if line.kind == "question":
        return ("strike",)
    return ("handle", "pin", "correct", "strike") if line.kind == "lead" else ("pin", "correct", "strike")


def checked_verdict(verdict: Verdict, line: Line) -> Verdict:
    if verdict.action not in actions(line):
        raise CrisisbriefError(f"A {line.kind} cannot be {DONE[verdict.action]}.")
    text, value, reviewer = (" ".join(plain(each).split()) for each in (verdict.text, verdict.value, verdict.reviewer))
    reviewer = reviewer[:LONGEST_VALUE]
    if verdict.action != "correct":
        return Verdict(action=verdict.action, reviewer=reviewer)
    if not 0 < len(text) <= LIMIT:
        raise CrisisbriefError(f"Write the corrected line, in at most {LIMIT} characters.")
    if not line.value:
        return Verdict(action="correct", text=text, reviewer=reviewer)
    if not 0 < len(value) <= LONGEST_VALUE or (line.kind == "figure" and not any(amounts(value))):
        raise CrisisbriefError(f"Give the corrected {line.kind} too, in the form of {line.value!r}.")
    if value != line.value and text == line.entry.text:  # the quotation would contradict the new value
        text = f"A reviewer gives this as {value}."
    return Verdict(action="correct", text=text, value=value, reviewer=reviewer)


def conflict(decision: Decision) -> ConflictError:
    who, done = decision.reviewer or "Another reviewer", DONE[decision.action]
    what = f"This line was {done}, and that was undone," if decision.undone else f"{who} {done} this line"
    return ConflictError(f"{what} since you opened the report. Nothing was changed: read it again, then decide.")
