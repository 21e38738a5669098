"""The pages for incidents. Each form posts, and is answered with a redirect."""

from typing import Annotated
from zoneinfo import available_timezones

from fastapi import APIRouter, Depends, Request, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from crisisbrief.api.settings import Settings
from crisisbrief.desk.web.guard import COOKIE
from crisisbrief.desk.web.intake import upload
from crisisbrief.desk.web.views import NAME_COOKIE, Field, Id, TheDesk, fill, go, show
from crisisbrief.errors import CrisisbriefError

router = APIRouter()

ZONES = ["UTC", *sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))]


async def _settings(title: Field = "", hazard: Field = "", timezone: Field = "", period: Field = "day") -> Settings:
    return Settings(title=title, hazard=hazard, timezone=timezone, period=period)


@router.get("/sign-in")
def sign_in_page(after: str = "/", unsaved: bool = False) -> HTMLResponse:
    return HTMLResponse(fill("sign_in.html", wrong=False, after=after, unsaved=unsaved))


@router.post("/sign-in")
def sign_in(request: Request, token: Field = "", after: Field = "/") -> Response:
    access = request.app.state.access
    if not access.is_token(token.strip()):
        return HTMLResponse(fill("sign_in.html", wrong=True, after=after, unsaved=False), 401)
    response = go(after if after.startswith(("/incidents/", "/api/")) else "/")  # never to another site
    response.set_cookie(COOKIE, access.browser_pass, httponly=True, secure=request.url.scheme == "https")
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> RedirectResponse:
    response = go("/sign-in")
    for cookie in (COOKIE, NAME_COOKIE):
        response.delete_cookie(cookie, httponly=True, secure=request.url.scheme == "https")
    return response


@router.get("/")
def home(desk: TheDesk) -> HTMLResponse:
    stalled = [source.incident for source in desk.store.sources() if source.stalled]
    blank = Settings(title="", timezone=Settings(title="").zone.key)
    return HTMLResponse(fill("home.html", incidents=desk.store.incidents(), stalled=stalled, blank=blank, zones=ZONES))


@router.post("/incidents")
def create(
    desk: TheDesk, settings: Annotated[Settings, Depends(_settings)], files: list[UploadFile] | None = None
) -> RedirectResponse:
    id = desk.create(settings).id
    return (
        upload(desk, id, files or []) if any(file.filename for file in files or []) else go(f"/incidents/{id}/sources")
    )


@router.post("/example")
def create_example(desk: TheDesk) -> RedirectResponse:
    return go(f"/incidents/{desk.create_example().id}")


@router.get("/incidents/{id}/settings")
def settings_page(desk: TheDesk, id: Id) -> HTMLResponse:
    return show(desk, id, "settings.html", zones=ZONES)


@router.post("/incidents/{id}/settings")
def change(desk: TheDesk, id: Id, settings: Annotated[Settings, Depends(_settings)]) -> RedirectResponse:
    desk.change(id, settings)
    return go(f"/incidents/{id}")


@router.post("/incidents/{id}/delete")
def delete(desk: TheDesk, id: Id, sure: Field = "") -> RedirectResponse:
    if not sure:
        raise CrisisbriefError("Tick the box to confirm. Nothing was deleted.")
    desk.delete(id)
    return go("/")
