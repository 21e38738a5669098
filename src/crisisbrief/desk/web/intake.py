"""The pages for files, sources and their columns."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, Request, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from starlette.datastructures import FormData

from crisisbrief.desk import controls
from crisisbrief.desk.errors import StorageError
from crisisbrief.desk.records import File, Kind, Source, Subscription
from crisisbrief.desk.service import Desk
from crisisbrief.desk.sources import bluesky, mastodon
from crisisbrief.desk.web import shapes
from crisisbrief.desk.web.views import Id, TheDesk, go, show, uploads
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records.posts import COMMON_NAMES, Columns

router = APIRouter()

DATE_ORDERS = {"day": True, "month": False}


async def _form(request: Request) -> FormData:
    return await request.form(max_fields=20_000)


TheForm = Annotated[FormData, Depends(_form)]


def _columns(form: FormData, prefix: str = "") -> Columns:
    """A choice is empty to leave the field to the reader, or a column's name after `=`."""
    chosen = {field: str(form.get(f"{prefix}{field}", "")) for field in controls.FIELD_NAMES}
    columns: dict[str, str | list[str]] = {field: name.removeprefix("=") for field, name in chosen.items() if name}
    header = str(form.get(f"{prefix}header", "")).strip().lstrip("0")
    ticked, offered = ([*map(str, form.getlist(f"{prefix}{name}"))] for name in ("answers", "answered"))
    if set(ticked) != set(offered):  # the page lists what the reader chose, unless the user has chosen
        columns["answers"] = [name for name in ticked if name] or ""
    if header not in (
        form.getlist(f"{prefix}header-was") or [header]
    ):  # the other choices were among another row's names
        columns = {}
    order = DATE_ORDERS.get(str(form.get(f"{prefix}order")))
    return Columns(columns=columns | ({"header": header} if header else {}), day_first=order)


def _show_columns(desk: Desk, id: int, template: str, **values: object) -> HTMLResponse:
    return show(desk, id, template, controls=controls, common=COMMON_NAMES, **values)


@router.post("/incidents/{id}/files")
def upload(desk: TheDesk, id: Id, files: list[UploadFile]) -> RedirectResponse:
    desk.upload(id, uploads(files))
    return go(f"/incidents/{id}/columns")


@router.get("/incidents/{id}/columns")
def columns_page(desk: TheDesk, id: Id) -> Response:
    waiting = [(file, shapes.tables(desk.preview(id, file))) for file in desk.store.files(id) if file.added is None]
    return _show_columns(desk, id, "columns.html", waiting=waiting) if waiting else go(f"/incidents/{id}")


@router.post("/incidents/{id}/columns")
def choose_columns(desk: TheDesk, id: Id, form: TheForm, files: list[UploadFile] | None = None) -> RedirectResponse:
    """Note the choices, then discard one file or add them all. A file that cannot be read stays, with its problem."""
    if more := uploads(files or []):
        desk.upload(id, more)
    listed = [file.id for file in desk.store.files(id) if file.added is None and f"{file.id}.order" in form]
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


def _changeable(desk: TheDesk, id: Id, kind: Literal["files", "sources"], item: Id) -> File | Source:
    return desk.store.file(id, item) if kind == "files" else desk.store.source(id, item)


Changeable = Annotated[File | Source, Depends(_changeable)]


def _change_page(desk: Desk, id: int, what: File | Source, how: Columns) -> HTMLResponse:
    """The choices hold only for the preview until they are saved."""
    if isinstance(what, File):
        found = [(what.name, desk.preview(id, replace(what, columns=how.columns, day_first=how.day_first)))]
    else:
        found = desk.preview_source(what, how)
    samples = [(name, shapes.tables(previews)) for name, previews in found]
    return _show_columns(desk, id, "change.html", what=what, how=how, samples=samples, is_file=isinstance(what, File))


@router.get("/incidents/{id}/{kind}/{item}/columns")
def change_page(desk: TheDesk, id: Id, what: Changeable) -> HTMLResponse:
    return _change_page(desk, id, what, what)


@router.post("/incidents/{id}/{kind}/{item}/columns")
def change_columns(desk: TheDesk, id: Id, what: Changeable, form: TheForm) -> Response:
    if "save" not in form:
        return _change_page(desk, id, what, _columns(form))
    (desk.set_columns if isinstance(what, File) else desk.set_source_columns)(id, what.id, _columns(form))
    return go(f"/incidents/{id}/sources")


@router.post("/incidents/{id}/files/{file}/remove")
def remove_file(desk: TheDesk, id: Id, file: Id) -> RedirectResponse:
    desk.remove_file(id, file)
    return go(f"/incidents/{id}/sources")


@router.get("/incidents/{id}/sources")
def sources_page(desk: TheDesk, id: Id) -> HTMLResponse:
    servers = {"mastodon": mastodon.SERVER, "login": bluesky.LOGIN_SERVER}
    return show(desk, id, "sources.html", servers=servers, listed=desk.store.sources(id, stopped=True))


@router.post("/incidents/{id}/sources")
def subscribe(
    desk: TheDesk, id: Id, form: TheForm, kind: Annotated[Kind, Form()], every: Annotated[int, Form()] = 60
) -> RedirectResponse:
    given: dict[str, Any] = {
        name: str(form.get(name, "")) for name in ("address", "query", "token", "handle", "password")
    }
    desk.subscribe(id, Subscription(kind=kind, every=every, **given | vars(_columns(form))))
    return go(f"/incidents/{id}/sources")


@router.post("/incidents/{id}/sources/{source}/poll")
def poll(desk: TheDesk, id: Id, source: Id) -> RedirectResponse:
    desk.poll_soon(id, source)
    return go(f"/incidents/{id}/sources")


@router.post("/incidents/{id}/sources/{source}/stop")
def unsubscribe(desk: TheDesk, id: Id, source: Id) -> RedirectResponse:
    desk.unsubscribe(id, source)
    return go(f"/incidents/{id}/sources")


@router.post("/incidents/{id}/sources/{source}/posts/remove")
def remove_source(desk: TheDesk, id: Id, source: Id) -> RedirectResponse:
    desk.remove_source(id, source)
    return go(f"/incidents/{id}/sources")
