"""The pages for incidents, files and sources. Each form posts, and is answered with a redirect."""

from typing import Annotated
from zoneinfo import available_timezones

from fastapi import APIRouter, Depends, Form, Request, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.datastructures import FormData

from crisisbrief.corpus import time_zone
from crisisbrief.desk.errors import StorageError
from crisisbrief.desk.records import Columns, Kind, Settings, Subscription
from crisisbrief.desk.sources.social import NETWORKS
from crisisbrief.desk.web import shapes
from crisisbrief.desk.web.guard import COOKIE
from crisisbrief.desk.web.views import Field, Id, TheDesk, fill, go, show, uploads
from crisisbrief.errors import CrisisbriefError

router = APIRouter()

ZONES = ["UTC", *sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))]
FIELD_NAMES = {
    "text": "Text",
    "time": "Time",
    "id": "Id",
    "author": "Author",
    "title": "Title",
    "date": "Date, if apart from the time",
    "source_type": "Kind of source",
    "url": "Link",
    "lat": "Latitude",
    "lon": "Longitude",
}
DATE_ORDERS = {"day": True, "month": False}


async def _settings(title: Field = "", hazard: Field = "", timezone: Field = "", period: Field = "day") -> Settings:
    return Settings(title=title, hazard=hazard, timezone=timezone, period=period)


async def _form(request: Request) -> FormData:
    return await request.form(max_fields=20_000)


def _columns(form: FormData, prefix: str = "") -> Columns:
    """A choice is empty to leave the field to the reader, or a column's name after `=`."""
    chosen = {field: str(form.get(f"{prefix}{field}", "")) for field in FIELD_NAMES}
    columns = {field: choice.removeprefix("=") for field, choice in chosen.items() if choice}
    return Columns(columns=columns, day_first=DATE_ORDERS.get(str(form.get(f"{prefix}order"))))


@router.get("/sign-in")
def sign_in_page() -> HTMLResponse:
    return HTMLResponse(fill("sign_in.html", wrong=False))


@router.post("/sign-in")
def sign_in(request: Request, token: Field = "") -> Response:
    access = request.app.state.access
    if not access.is_token(token.strip()):
        return HTMLResponse(fill("sign_in.html", wrong=True), 401)
    response = go("/")
    response.set_cookie(COOKIE, access.browser_pass, httponly=True, secure=request.url.scheme == "https")
    return response


@router.get("/")
def home(desk: TheDesk) -> HTMLResponse:
    stalled = [source.incident for source in desk.store.sources() if source.stalled]
    blank = Settings(title="", timezone=time_zone(None).key)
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


@router.post("/incidents/{id}/files")
def upload(desk: TheDesk, id: Id, files: list[UploadFile]) -> RedirectResponse:
    desk.upload(id, uploads(files))
    return go(f"/incidents/{id}/columns")


@router.post("/incidents/{id}/files/{file}/remove")
def remove_file(desk: TheDesk, id: Id, file: Id) -> RedirectResponse:
    desk.remove_file(id, file)
    return go(f"/incidents/{id}/sources")


@router.get("/incidents/{id}/columns")
def columns_page(desk: TheDesk, id: Id) -> Response:
    waiting = [(file, shapes.tables(desk.preview(id, file))) for file in desk.store.files(id) if file.added is None]
    return show(desk, id, "columns.html", waiting=waiting, fields=FIELD_NAMES) if waiting else go(f"/incidents/{id}")


@router.post("/incidents/{id}/columns")
def choose_columns(desk: TheDesk, id: Id, form: Annotated[FormData, Depends(_form)]) -> RedirectResponse:
    """Note the choices, then discard one file or add them all. A file that cannot be read stays, with its problem."""
    listed = [file.id for file in desk.store.files(id) if file.added is None and f"{file.id}.text" in form]
    for file in listed:
        desk.set_columns(id, file, _columns(form, f"{file}."))
        if form.get("discard") == str(file):
            desk.discard_file(id, file)
    for file in listed if "add" in form else ():
        try:
            desk.add_file(id, file)
        except StorageError:
            raise
        except CrisisbriefError:
            continue
    return go(f"/incidents/{id}/columns")


@router.get("/incidents/{id}/sources")
def sources_page(desk: TheDesk, id: Id) -> HTMLResponse:
    return show(desk, id, "sources.html", networks=NETWORKS)


@router.post("/incidents/{id}/sources")
def subscribe(
    desk: TheDesk,
    id: Id,
    form: Annotated[FormData, Depends(_form)],
    kind: Annotated[Kind, Form()],
    every: Annotated[int, Form()] = 60,
) -> RedirectResponse:
    address, query, token = (str(form.get(name, "")) for name in ("address", "query", "token"))
    desk.subscribe(
        id, Subscription(kind=kind, address=address, query=query, token=token, every=every, **vars(_columns(form)))
    )
    return go(f"/incidents/{id}/sources")


@router.post("/incidents/{id}/sources/{source}/poll")
def poll(desk: TheDesk, id: Id, source: Id) -> RedirectResponse:
    desk.poll_soon(id, source)
    return go(f"/incidents/{id}/sources")


@router.post("/incidents/{id}/sources/{source}/remove")
def unsubscribe(desk: TheDesk, id: Id, source: Id) -> RedirectResponse:
    desk.unsubscribe(id, source)
    return go(f"/incidents/{id}/sources")
