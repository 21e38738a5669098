"""The pages that decide on a line, arrange the first page, and list the decisions."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from crisisbrief.api.decisions import decided, done_by
from crisisbrief.desk.errors import ConflictError, StorageError
from crisisbrief.desk.service import Desk, conflict
from crisisbrief.desk.web.report import anchor
from crisisbrief.desk.web.views import NAME_COOKIE, Field, Id, Number, Reviewer, TheDesk, after_deciding, go, show
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import SECTIONS, Overview
from crisisbrief.records.lines import Action, Offer, section_line
from crisisbrief.records.review import DONE, LONGEST_NOTE, Verdict

router = APIRouter(prefix="/incidents/{id}")

HEADINGS = {
    "summary": "Summary",
    "figures": "Figures",
    "leads": "Life-safety leads",
    "statuses": "What stands now",
    "developments": "Main developments",
    "groups": "Vulnerable groups",
}


def _back_to(desk: Desk, id: int, offer: Offer, struck: int = 0) -> str:
    report = desk.draft(id).report
    starts, start = [period.start for period in report.periods], offer.shown.period
    period = f"period={starts.index(start)}&" if start in starts and start != report.latest.start else ""
    return f"/incidents/{id}?{period}decided=true" + (f"&struck={struck}#done" if struck else f"#{anchor(offer)}")


def _line_page(
    desk: Desk, id: int, key: str, *, contacts: bool = False, problem: str = "", text: str = "", value: str = ""
) -> HTMLResponse:
    """The line as it now stands, so that nobody corrects what someone else has already replaced."""
    draft, asked = desk.draft(id), desk.line(id, key)
    offer = draft.successor(asked)
    made = [each for each in draft.decided(asked.original) if each.action in ("strike", "correct")]
    last = max(made, key=lambda each: each.revision, default=None)
    if offer is None and last and last.action == "strike" and not last.undone:
        raise conflict(last)
    offer = offer or asked
    if (offer.shown.value, offer.shown.entry.text) != (asked.shown.value, asked.shown.entry.text):
        by_reviewer = last and (last.undone or offer.original.identity != offer.shown.identity)
        change = done_by(last) if last and by_reviewer else "This line has changed"
        problem, value = f"{change} since you opened the report. Nothing of yours is saved yet.", ""
    words, longest = draft.choices(offer.shown)
    form = {"problem": problem, "text": text, "value": value, "words": words, "longest": longest}
    line = draft.cited(offer, contacts=contacts)
    return show(desk, id, "line.html", line=line, contacts=contacts, revision=draft.revision, **form)


@router.get("/lines/{key}")
def line_page(desk: TheDesk, id: Id, key: str, contacts: bool = False) -> HTMLResponse:
    return _line_page(desk, id, key, contacts=contacts)


@router.post("/lines/{key}/{action}")
def decide(
    request: Request,
    desk: TheDesk,
    id: Id,
    key: str,
    action: Action,
    revision: Number,
    reviewer: Reviewer,
    text: Field = "",
    value: Field = "",
) -> Response:
    """A correction that is refused comes back in its form, with what was typed."""
    offer, verdict = desk.line(id, key), Verdict(action=action, text=text, value=value, reviewer=reviewer)
    try:
        (decision,) = desk.decide(id, key, [verdict], revision)
    except CrisisbriefError as error:
        if action != "correct" or isinstance(error, StorageError):
            raise
        typed = text if " ".join(text.split()) != desk.draft(id).hidden(offer.shown) else ""
        response = _line_page(desk, id, key, problem=str(error), text=typed, value=value)
        response.status_code = 409 if isinstance(error, ConflictError) else 400
        return response
    return after_deciding(request, desk, id, _back_to(desk, id, offer, decision * (action == "strike")))


@router.post("/lines/{key}/{action}/undo")
def unmark(request: Request, desk: TheDesk, id: Id, key: str, action: Action, revision: Number) -> RedirectResponse:
    offer, made = desk.line(id, key), desk.unmark(id, key, action, revision)
    return after_deciding(request, desk, id, _back_to(desk, id, offer), made)


def _overview(desk: Desk, id: int) -> Overview:
    return desk.draft(id).report.overview or Overview(as_of=None)


@router.get("/layout")
def layout_page(desk: TheDesk, id: Id) -> HTMLResponse:
    revision, whole = desk.draft(id).revision, _overview(desk, id)
    sections = [(key, HEADINGS[key], whole.notes.get(key, "")) for key in whole.order or SECTIONS]
    return show(desk, id, "layout.html", sections=sections, revision=revision, longest=LONGEST_NOTE)


@router.post("/layout")
def arrange(
    request: Request,
    desk: TheDesk,
    id: Id,
    revision: Number,
    reviewer: Reviewer,
    section: Annotated[list[str], Form()],
    note: Annotated[list[str], Form()],
    move: Field = "",
) -> RedirectResponse:
    """Save the notes, and move one section if `move` names it and a direction."""
    draft, whole = desk.draft(id), _overview(desk, id)
    if sorted(section) != sorted(SECTIONS) or len(note) != len(section):
        raise CrisisbriefError("The form is incomplete. Open the page again.")
    keys = {name: draft.offer(section_line(name)).key for name in ("", *SECTIONS)}
    for key in keys.values():
        desk.decisions_on(id, key, revision)
    typed = ((name, " ".join(text.split())) for name, text in zip(section, note, strict=True))
    changed = ((name, text) for name, text in typed if text != whole.notes.get(name, ""))
    wishes = {name: Verdict(action="note", text=text, reviewer=reviewer) for name, text in changed}
    moved, _, direction = move.partition(" ")
    if moved in section:
        at = section.index(moved)
        section.insert(max(0, at - 1) if direction == "up" else at + 1, section.pop(at))
        wishes[""] = Verdict(action="order", value=" ".join(section), reviewer=reviewer)
    for name, verdict in wishes.items():
        desk.decide(id, keys[name], [verdict], revision)
    path = f"/layout#{moved}" if moved in section else "?decided=true"
    return after_deciding(request, desk, id, f"/incidents/{id}{path}", len(wishes))


@router.get("/decisions")
def decisions_page(desk: TheDesk, id: Id, reviewer: Reviewer) -> HTMLResponse:
    decisions = [decided(decision) for decision in reversed(desk.store.decisions(id))]
    return show(desk, id, "decisions.html", decisions=decisions, done=DONE, reviewer=reviewer)


@router.post("/decisions/{decision}/undo")
def undo(request: Request, desk: TheDesk, id: Id, decision: Id, to: str = "") -> RedirectResponse:
    desk.undo(id, decision)
    return after_deciding(request, desk, id, f"/incidents/{id}{'?decided=true' if to == 'report' else '/decisions'}")


@router.post("/reviewer")
def set_reviewer(id: Id, reviewer: Field = "") -> RedirectResponse:
    response = go(f"/incidents/{id}/decisions")
    response.set_cookie(NAME_COOKIE, quote(reviewer[:80]), max_age=30 * 86_400, httponly=True)
    return response
