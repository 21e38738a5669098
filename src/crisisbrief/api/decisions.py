"""A reviewer's decision in words, without private contact details."""

from crisisbrief.records.review import DONE, Decided, Decision
from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.wording import capital


def done_by(decision: Decision) -> str:
    """Such as "Ann corrected this line to 350 acres"."""
    if decision.undone:
        return f"This line was {DONE[decision.action]}, and that was undone,"
    result = {"correct": decision.value or decision.text, "assign": decision.value}.get(decision.action)
    to = f" to “{hide_contacts(result, lead=not decision.value)}”" if result else ""
    done = DONE[decision.action].replace("marked as", "marked this line as")
    return f"{decision.reviewer or 'Another reviewer'} {done}{' this line' * (decision.action != 'handle')}{to}"


def described(decision: Decision) -> str:
    """Such as "struck: Dead: 40"."""
    line = decision.ruling.line
    what = f"{line.subject}: {line.value}" if line.value else line.entry.text or line.subject or "the first page"
    return f"{'no longer ' * decision.undone}{DONE[decision.action]}: {hide_contacts(what, lead=not line.value)}"


def decided(decision: Decision) -> Decided:
    was = decision.ruling.line

    def told(value: str, text: str) -> str:
        text = hide_contacts(text, lead=True)
        return f"{hide_contacts(was.subject)}: {value}. {text}" if was.value and value else text or hide_contacts(value)

    return Decided(
        id=decision.id,
        action=decision.action,
        kind=was.kind,
        line=told(was.value, was.entry.text) or f"{capital(was.subject) or 'Sections'} of the first page",
        correction=told(decision.value, decision.text),
        reviewer=decision.reviewer,
        time=decision.time,
        revision=decision.revision,
        undone=decision.undone,
    )
