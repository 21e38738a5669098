"""The report page inside the desk's frame, and the pages that ask, review and publish."""

from collections.abc import Callable
from typing import Annotated
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Form
from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup

from crisisbrief.desk.draft import Draft
from crisisbrief.desk.errors import ConflictError, NotReadyError
from crisisbrief.desk.records import Action, Verdict
from crisisbrief.desk.review.verdicts import DONE, actions
from crisisbrief.desk.service import Desk
from crisisbrief.desk.web import shapes
from crisisbrief.desk.web.views import NAME_COOKIE, POLICY, Field, Id, Reviewer, TheDesk, fill, go, show, standing
from crisisbrief.records import Entry
from crisisbrief.render.outline import latest_first
from crisisbrief.render.page import Frame, page
from crisisbrief.render.wording import Clock

router = APIRouter(prefix="/incidents/{id}")

Number = Annotated[int, Form()]

SLOT = "<!--desk-->"  # where the part that differs between visits goes; a post's text cannot hold it unescaped
# A page has hundreds of these, so they are not made by a template. The form is in the page's top.
BUTTON = Markup('<button form="review" formaction="{at}/{action}">{label}</button>')
LINK = Markup('<a href="{at}{query}">{label}</a>')
CONTROLS = Markup('<span class="controls" id="{anchor}" role="group" aria-label="Review" tabindex="-1">{inner}</span>')
LABELS = {"handle": "Mark handled", "pin": "Pin", "strike": "Strike"}
MARKED = {"handled": "handle", "pinned": "pin"}


def _controls(incident: int, draft: Draft) -> Callable[[Entry, int], Markup]:
    lines = {(line.period, id(line.entry)): line for line in draft.lines}
    anchors: list[str] = []

    def controls(entry: Entry, period: int) -> Markup:
        if not (line := lines.get((draft.report.periods[period].start, id(entry)))):
            return Markup()
        at, anchor = f"/incidents/{incident}/lines/{line.key}", f"line-{draft.originals[line.key].key}"
        parts = [LINK.format(at=at, query="?contacts=true", label="Contact details")] * (line.kind == "lead")
        for action in actions(line):
            if action == "correct":
                parts.append(LINK.format(at=at, query="", label="Correct"))
            elif action == MARKED.get(entry.mark or ""):
                parts.append(
                    BUTTON.format(at=at, action=f"{action}/undo", label="Unpin" if action == "pin" else "Reopen")
                )
            else:
                parts.append(BUTTON.format(at=at, action=action, label=LABELS[action]))
        anchors.append(anchor)
        return CONTROLS.format(anchor=anchor + "-again" * (anchors.count(anchor) - 1), inner=Markup(" ").join(parts))

    return controls


def _framed(id: int, draft: Draft, period: int) -> tuple[str, str]:
    frame = Frame(head=Markup(fill("head.html")), top=Markup(SLOT), controls=_controls(id, draft), policy=POLICY)
    before, _, after = page(draft.report, period=period, frame=frame).partition(SLOT)
    return before, after


def _back_to(desk: Desk, id: int, key: str, query: str = "") -> RedirectResponse:
    shown, original = desk.line(id, key)
    starts = [period.start for period in desk.draft(id).report.periods]
    period = f"period={starts.index(shown.period)}" if shown.period in starts else ""
    return go(f"/incidents/{id}?{period}{query}#{'done' if query else f'line-{original.key}'}")


@router.get("")
def report_page(desk: TheDesk, id: Id, period: int = -1, struck: int = 0) -> HTMLResponse:
    try:
        draft = desk.draft(id)
    except NotReadyError:
        return show(desk, id, "waiting.html")
    order, clock = latest_first(draft.report), Clock(draft.report)
    period = period if period in order else order[0]
    before, after = draft.once(period, lambda: _framed(id, draft, period))
    periods = {index: clock.span(draft.report.periods[index]) for index in order}
    values = standing(desk, id) | {"reading": draft, "periods": periods, "period": period, "struck": struck}
    return HTMLResponse(before + fill("report_top.html", **values) + after)


@router.get("/status")
def status(desk: TheDesk, id: Id, version: int | None = None, revision: int = 0) -> HTMLResponse:
    """The part of a page that its script keeps up to date."""
    reading = None if version is None else {"version": version, "revision": revision}
    return show(desk, id, "status.html", reading=reading)


@router.get("/ask")
def ask(desk: TheDesk, id: Id, question: str = "") -> HTMLResponse:
    answers = msgspec.to_builtins(desk.ask(id, question)) if question.strip() else None
    searched = 0 if answers is None else desk.draft(id).report.tally.read
    return show(desk, id, "ask.html", question=question, answers=answers, searched=searched)


@router.get("/lines/{key}")
def line_page(desk: TheDesk, id: Id, key: str, contacts: bool = False) -> HTMLResponse:
    draft = desk.draft(id)
    line = shapes.cited_line(draft, desk.line(id, key)[0], contacts=contacts)
    return show(desk, id, "line.html", line=line, contacts=contacts, revision=draft.revision)


@router.post("/lines/{key}/{action}")
def decide(
    desk: TheDesk,
    id: Id,
    key: str,
    action: Action,
    revision: Number,
    reviewer: Reviewer,
    text: Field = "",
    value: Field = "",
) -> RedirectResponse:
    decision = desk.decide(id, key, Verdict(action=action, text=text, value=value, reviewer=reviewer), revision)
    return _back_to(desk, id, key, f"&struck={decision}" if action == "strike" else "")


@router.post("/lines/{key}/{action}/undo")
def unmark(desk: TheDesk, id: Id, key: str, action: Action, revision: Number) -> RedirectResponse:
    made = [each for each in desk.decisions_on(id, key, revision) if each.action == action and not each.undone]
    for decision in made:
        desk.undo(id, decision.id)
    return _back_to(desk, id, key)


@router.get("/decisions")
def decisions_page(desk: TheDesk, id: Id, reviewer: Reviewer) -> HTMLResponse:
    decisions = [shapes.decided(decision) for decision in reversed(desk.store.decisions(id))]
    return show(desk, id, "decisions.html", decisions=decisions, done=DONE, reviewer=reviewer)


@router.post("/decisions/{decision}/undo")
def undo(desk: TheDesk, id: Id, decision: Id) -> RedirectResponse:
    desk.undo(id, decision)
    return go(f"/incidents/{id}/decisions")


@router.post("/reviewer")
def set_reviewer(id: Id, reviewer: Field = "") -> RedirectResponse:
    response = go(f"/incidents/{id}/decisions")
    response.set_cookie(NAME_COOKIE, quote(reviewer[:80]), max_age=30 * 86_400, httponly=True)
    return response


def _to_publish(desk: Desk, id: int, version: int | None) -> Draft | None:
    """The draft that the visitor has read if it is still kept, else the latest."""
    try:
        return desk.draft(id, version)
    except ConflictError:
        return desk.draft(id)
    except NotReadyError:
        return None


@router.get("/reports")
def reports_page(desk: TheDesk, id: Id, reviewer: Reviewer, version: int | None = None) -> HTMLResponse:
    draft, published = _to_publish(desk, id, version), desk.store.publications(id)
    return show(desk, id, "reports.html", draft=draft, read=version, published=published, reviewer=reviewer)


@router.post("/reports")
def publish(
    desk: TheDesk, id: Id, number: Number, version: Number, revision: Number, reviewer: Field = ""
) -> RedirectResponse:
    desk.publish(id, number=number, version=version, revision=revision, reviewer=reviewer)
    return go(f"/incidents/{id}/reports#report-{number}")


@router.get("/reports/{number}")
def published_page(desk: TheDesk, id: Id, number: Id) -> HTMLResponse:
    return HTMLResponse(desk.store.export(id, number, "html"))
