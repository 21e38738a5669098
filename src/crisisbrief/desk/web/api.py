"""All that the desk's pages do, as JSON.

A success is sent only once the change is on disk. A failure has a `detail` that says why: 404 for what is not there,
409 if someone else got there first, 503 while there is no report yet, and 507 if the disk is full. Private contact
details are hidden unless `contacts` is set. Where the desk has a token, send `Authorization: Bearer TOKEN`.
"""

from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Body, UploadFile
from fastapi.responses import Response

from crisisbrief.api.decisions import decided
from crisisbrief.api.result import download_as
from crisisbrief.api.settings import Settings
from crisisbrief.desk.records import File, Incident, Subscription
from crisisbrief.desk.web import shapes
from crisisbrief.desk.web.views import Id, TheDesk, uploads
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records.posts import Columns, Upload
from crisisbrief.records.review import CitedLine, Decided, Publication, Verdict

router = APIRouter(prefix="/api", generate_unique_id_function=lambda route: route.name)


def _download(content: bytes, name: str, format: str) -> Response:
    filename, media_type = download_as(name, format)
    return Response(
        content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{filename}"'}
    )


@router.get("/incidents")
def list_incidents(desk: TheDesk) -> list[Incident]:
    """Every incident, the newest first."""
    return desk.store.incidents()


@router.post("/incidents", status_code=201)
def create_incident(desk: TheDesk, settings: Settings) -> Incident:
    """Start an incident. `period` is `day`, `all`, or hours such as `12h`."""
    return desk.create(settings)


@router.post("/example", status_code=201)
def create_example(desk: TheDesk) -> Incident:
    """Start an incident with the bundled example, a fictional wildfire."""
    return desk.create_example()


@router.get("/incidents/{id}")
def get_incident(desk: TheDesk, id: Id) -> shapes.Standing:
    """The incident and its progress. The report holds all its posts once `report_version` equals `version`."""
    incident = desk.store.incident(id)
    return shapes.Standing(**vars(incident), progress=desk.progress(incident), report_version=desk.latest_version(id))


@router.put("/incidents/{id}")
def change_incident(desk: TheDesk, id: Id, settings: Settings) -> Incident:
    """Replace the incident's settings."""
    return desk.change(id, settings)


@router.delete("/incidents/{id}", status_code=204)
def delete_incident(desk: TheDesk, id: Id) -> None:
    """Remove the incident for good, with its posts, decisions and published reports."""
    desk.delete(id)


@router.post("/incidents/{id}/posts")
def add_posts(desk: TheDesk, id: Id, posts: list[dict[str, Any]]) -> shapes.Added:
    """Add posts, each with `text` and optionally `id`, `time` and so on, or in any layout that the reader knows."""
    try:
        content = msgspec.json.encode(posts)
    except UnicodeError as error:
        raise CrisisbriefError("A post holds half of a character (a lone surrogate). Send whole ones.") from error
    return shapes.Added(desk.add_posts(id, Upload("request.json", content)))


@router.get("/incidents/{id}/files")
def list_files(desk: TheDesk, id: Id) -> list[File]:
    """The uploaded files. Those without `added` are waiting."""
    return desk.store.files(desk.store.incident(id).id)


@router.post("/incidents/{id}/files", status_code=201)
def upload_files(desk: TheDesk, id: Id, files: list[UploadFile]) -> list[File]:
    """Upload files. They wait until they are added."""
    return desk.upload(id, uploads(files))


@router.get("/incidents/{id}/files/{file}/preview")
def preview_file(desk: TheDesk, id: Id, file: Id, contacts: bool = False) -> list[shapes.Table]:
    """How each table of a file is read: its columns, dates, skipped rows and first posts."""
    return shapes.tables(desk.preview(id, desk.store.file(id, file)), contacts=contacts)


@router.put("/incidents/{id}/files/{file}/columns")
def set_columns(desk: TheDesk, id: Id, file: Id, how: Columns) -> File:
    """Say which column holds which field, and whether dates put the day first. An added file is read again."""
    return desk.set_columns(id, file, how)


@router.post("/incidents/{id}/files/{file}/add")
def add_file(desk: TheDesk, id: Id, file: Id) -> shapes.Added:
    """Add a waiting file's posts to the incident. It is safe to repeat."""
    return shapes.Added(desk.add_file(id, file))


@router.delete("/incidents/{id}/files/{file}", status_code=204)
def discard_file(desk: TheDesk, id: Id, file: Id) -> None:
    """Discard a waiting file."""
    desk.discard_file(id, file)


@router.delete("/incidents/{id}/files/{file}/posts", status_code=204)
def remove_file(desk: TheDesk, id: Id, file: Id) -> None:
    """Remove an added file with its posts, except those that also came another way. Published reports stay."""
    desk.remove_file(id, file)


@router.get("/incidents/{id}/sources")
def list_sources(desk: TheDesk, id: Id, stopped: bool = False) -> list[shapes.Health]:
    """The folders, feeds and searches, and how each is doing; with those that were `stopped`, if asked."""
    return [shapes.health(source) for source in desk.store.sources(desk.store.incident(id).id, stopped=stopped)]


@router.post("/incidents/{id}/sources", status_code=201)
def add_source(desk: TheDesk, id: Id, subscription: Subscription) -> shapes.Health:
    """Follow a folder, feed or search. `address` is the path, URL or server, and `every` is in seconds.

    Bluesky takes a `handle` and an app `password`. To follow a source again resumes it, and replaces its login.
    """
    return shapes.health(desk.subscribe(id, subscription))


@router.post("/incidents/{id}/sources/{source}/poll", status_code=202)
def poll_source(desk: TheDesk, id: Id, source: Id) -> shapes.Health:
    """Poll as soon as the server's rate limit allows."""
    return shapes.health(desk.poll_soon(id, source))


@router.delete("/incidents/{id}/sources/{source}", status_code=204)
def remove_source(desk: TheDesk, id: Id, source: Id) -> None:
    """Stop polling. The posts that it brought stay."""
    desk.unsubscribe(id, source)


@router.delete("/incidents/{id}/sources/{source}/posts", status_code=204)
def remove_source_posts(desk: TheDesk, id: Id, source: Id) -> None:
    """Remove a source with its posts, except those that also came another way. Published reports stay."""
    desk.remove_source(id, source)


@router.put("/incidents/{id}/sources/{source}/columns")
def set_source_columns(desk: TheDesk, id: Id, source: Id, how: Columns) -> shapes.Health:
    """Say how a folder's or a feed's tables are read. What it holds now is read again."""
    return shapes.health(desk.set_source_columns(id, source, how))


@router.get("/incidents/{id}/report", response_class=Response)
def get_report(desk: TheDesk, id: Id, format: str = "json", contacts: bool = False, public: bool = False) -> Response:
    """The reviewed report so far, as `json`, `html`, `docx`, `ics209.docx`, `md`, `csv` or `geojson`."""
    content = desk.export(id, format, contacts=contacts, public=public)
    return _download(content, f"{desk.store.incident(id).title} draft{' public' * public}", format)


@router.get("/incidents/{id}/ask")
def ask(desk: TheDesk, id: Id, question: str, contacts: bool = False) -> list[dict[str, Any]]:
    """Answers, best first, each with `text`, `time`, `sources` and its leading `posts`. Empty if nothing was found."""
    return msgspec.to_builtins(desk.ask(id, question, contacts=contacts))


@router.get("/incidents/{id}/review")
def get_review(desk: TheDesk, id: Id) -> shapes.Review:
    """The lines that can be reviewed, what is new, and the three numbers that deciding and publishing need."""
    draft = desk.draft(id)
    lines = draft.once("lines", lambda: [draft.shown(draft.offer(line)) for line in draft.lines])
    return shapes.Review(draft.number, draft.version, draft.revision, draft.changes, lines)


@router.get("/incidents/{id}/lines/{key}")
def get_line(desk: TheDesk, id: Id, key: str, contacts: bool = False) -> CitedLine:
    """One line with its posts. Set `contacts` to see how to reach a lead."""
    return desk.draft(id).cited(desk.line(id, key), contacts=contacts)


@router.post("/incidents/{id}/lines/{key}/decisions", status_code=201)
def decide(desk: TheDesk, id: Id, key: str, wish: shapes.Wish) -> Decided:
    """Do one of the line's `actions`. 409 if it was reviewed after `revision`.

    `correct` takes `text`, and `value` for a figure or status. `note` takes `text`, and `assign` a team in `value`.
    `order` takes the subjects of the lines of kind `section`, in `value`, with spaces between them.
    """
    verdict = Verdict(action=wish.action, text=wish.text, value=wish.value, reviewer=wish.reviewer)
    return decided(desk.store.decision(id, *desk.decide(id, key, [verdict], wish.revision)))


@router.get("/incidents/{id}/decisions")
def list_decisions(desk: TheDesk, id: Id) -> list[Decided]:
    """Every decision, the oldest first, undone ones included."""
    return [decided(decision) for decision in desk.store.decisions(desk.store.incident(id).id)]


@router.delete("/incidents/{id}/decisions/{decision}", status_code=204)
def undo(desk: TheDesk, id: Id, decision: Id) -> None:
    """Undo a decision. It stays in the list."""
    desk.undo(id, decision)


@router.get("/incidents/{id}/reports")
def list_published(desk: TheDesk, id: Id) -> list[Publication]:
    """The published reports, the latest first."""
    return desk.store.publications(desk.store.incident(id).id)


@router.post("/incidents/{id}/reports", status_code=201)
def publish(
    desk: TheDesk,
    id: Id,
    number: Annotated[int, Body()],
    version: Annotated[int, Body()],
    revision: Annotated[int, Body()],
    reviewer: Annotated[str, Body()] = "",
) -> Publication:
    """Publish the report that `review` described. 409 if someone has reviewed or published since."""
    return desk.publish(id, number=number, version=version, revision=revision, reviewer=reviewer)


@router.get("/incidents/{id}/reports/{number}", response_class=Response)
def get_published(desk: TheDesk, id: Id, number: Id, format: str = "json", public: bool = False) -> Response:
    """A published report, byte for byte as it was made, or a copy of it for the `public`."""
    content = desk.export_published(id, number, format, public=public)
    return _download(content, f"{desk.store.incident(id).title} report {number}{' public' * public}", format)
