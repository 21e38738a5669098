"""The pages that publish a report, and show a published one."""

import msgspec
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from crisisbrief.api.decisions import described
from crisisbrief.desk.errors import ConflictError, NotReadyError
from crisisbrief.desk.service import Desk
from crisisbrief.desk.web.views import Field, Id, Number, Reviewer, TheDesk, fill, go, place_read, show

router = APIRouter(prefix="/incidents/{id}/reports")


def _page(request: Request, desk: Desk, id: int, reviewer: str, problem: str = "") -> HTMLResponse:
    """It offers the latest draft, under a list of all in it that this browser has not shown."""
    values = {"published": desk.store.publications(id), "reviewer": reviewer, "problem": problem}
    status = 409 if problem else 200
    try:
        draft, place = desk.draft(id), place_read(request)
    except NotReadyError:
        return show(desk, id, "reports.html", status, draft=None, **values)
    unseen = desk.unseen(id, draft, place)
    decisions = [described(each) + f" ({each.reviewer})" * bool(each.reviewer) for each in unseen.decisions]
    listed = {"unseen": unseen, "decisions": decisions, "posts": msgspec.to_builtins(unseen.posts)}
    return show(desk, id, "reports.html", status, draft=draft, place=place, **listed, **values)


@router.get("")
def reports_page(request: Request, desk: TheDesk, id: Id, reviewer: Reviewer) -> HTMLResponse:
    return _page(request, desk, id, reviewer)


@router.post("")
def publish(
    request: Request, desk: TheDesk, id: Id, number: Number, version: Number, revision: Number, reviewer: Field = ""
) -> Response:
    try:
        desk.publish(id, number=number, version=version, revision=revision, reviewer=reviewer)
    except ConflictError as error:
        return _page(request, desk, id, reviewer, f"Nothing was published. {error}")
    return go(f"/incidents/{id}/reports#report-{number}")


@router.get("/{number}")
def published_page(desk: TheDesk, id: Id, number: Id) -> HTMLResponse:
    """The stored page, under links back to the desk."""
    links = fill("published.html", incident=desk.store.incident(id), number=number)
    return HTMLResponse(desk.store.export(id, number, "html").replace(b"<header", f"{links}<header".encode(), 1))
