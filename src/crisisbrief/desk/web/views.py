"""What the pages and the API share: the desk, the templates, and how a failure is told."""

from contextvars import ContextVar
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, TypeVar
from urllib.parse import unquote

from fastapi import Depends, Form, Request, UploadFile
from fastapi import Path as InPath
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from crisisbrief.api.pages import Pages
from crisisbrief.desk.service import EXPORTS, Desk
from crisisbrief.desk.unseen import Place
from crisisbrief.records import HAZARDS
from crisisbrief.records.posts import Upload

R = TypeVar("R", bound=Response)

FOLDER = Path(__file__).parent
LARGEST_UPLOAD = 500_000_000  # bytes in one request
TOO_LARGE = f"That is over the limit of {LARGEST_UPLOAD // 10**6} MB at a time. Compress the files, or add fewer."
NAME_COOKIE, PLACE_COOKIE = "crisisbrief_reviewer", "crisisbrief_read"
SIGNED_IN = ContextVar("signed_in", default=False)  # whether the visitor in hand can sign out
PAGES = Pages(
    FOLDER / "templates",
    allowed=dict.fromkeys(("style-src", "script-src", "connect-src", "form-action"), "'self'") | {"img-src": "data:"},
    shared={"largest": LARGEST_UPLOAD, "too_large": TOO_LARGE, "exports": EXPORTS, "hazards": HAZARDS},
)


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


async def _reviewer(request: Request) -> str:
    return unquote(request.cookies.get(NAME_COOKIE, ""))


TheDesk = Annotated[Desk, Depends(_desk)]
Reviewer = Annotated[str, Depends(_reviewer)]
Field = Annotated[str, Form()]
Number = Annotated[int, Form()]
Id = Annotated[int, InPath(ge=1, lt=2**63)]


def fill(template: str, **values: Any) -> str:
    return PAGES.fill(template, **values, signed_in=SIGNED_IN.get())


def standing(desk: Desk, id: int) -> dict[str, Any]:
    """What every page of an incident tells: how far its report has got, and what holds it up."""
    incident = desk.store.incident(id)
    return {
        "incident": incident,
        "here": f"/incidents/{id}",
        "progress": desk.progress(incident),
        "latest": desk.latest(id),
        "sources": desk.store.sources(id),
        "files": desk.store.files(id),
        "reading": None,  # the place of the draft on this page
    }


def show(desk: Desk, id: int, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(fill(template, **standing(desk, id) | values), status)


def place_read(request: Request) -> Place | None:
    """How far this browser has read the incident's report."""
    return Place.parse(request.cookies.get(PLACE_COOKIE, ""))


def remember(response: R, id: int, place: Place) -> R:
    response.set_cookie(PLACE_COOKIE, str(place), path=f"/incidents/{id}", httponly=True, samesite="strict")
    return response


def after_deciding(request: Request, desk: Desk, id: int, path: str, made: int = 1) -> RedirectResponse:
    """A reviewer has seen their own decisions, but not what came in meanwhile."""
    place, revision = place_read(request), desk.store.incident(id).revision
    own = place is not None and place.revision + made == revision
    return remember(go(path), id, place._replace(revision=revision)) if place and own else go(path)


def go(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)


def uploads(files: list[UploadFile]) -> list[Upload]:
    """A form with no file chosen sends one without a name."""
    return [Upload(PureWindowsPath(file.filename).name[-200:], file.file.read()) for file in files if file.filename]


def is_api(request: Request) -> bool:
    return request.scope["path"].startswith(("/api/", "/openapi.json"))


def failure(request: Request, status: int, message: str) -> Response:
    if is_api(request) and request.headers.get("sec-fetch-dest") != "document":
        return JSONResponse({"detail": message}, status)
    return HTMLResponse(fill("failure.html", status=status, message=message), status)
