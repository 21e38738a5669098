"""Read files one by one, as they are uploaded or turn up in a followed folder or feed."""

from collections.abc import Iterable
from pathlib import Path
from zoneinfo import ZoneInfo

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import documents, exports, layouts, preview, read
from crisisbrief.records import Post
from crisisbrief.records.posts import Columns, Preview, Reading, Upload
from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.privacy import hide_post

BY_LINE = {".jsonl", ".ndjson", ".csv", ".tsv", ".txt"}
UNFINISHED = {".part", ".crdownload", ".tmp"}


def check_columns(how: Columns) -> None:
    layouts.check_columns(how.columns)


def _fitted(upload: Upload, how: Columns, zone: ZoneInfo) -> tuple[Columns, list[str]]:
    """A source's files may differ. Its choices that fit this one, and the columns that its tables lack."""
    chosen = {field: layouts.names_for(how.columns, field) for field in how.columns}
    named = {name for field in chosen.keys() - {"header"} for name in chosen[field] if name}
    tables = preview(upload, zone=zone, columns=how.columns, day_first=how.day_first) if named else []
    present = {layouts.key(column) for table in tables for column in table.columns}
    lacked = {name for name in named if present and layouts.key(name) not in present}
    left = {field: [name for name in names if name not in lacked] for field, names in chosen.items()}
    columns: dict[str, str | list[str]] = {field: names for field, names in left.items() if names}
    return Columns(columns=columns, day_first=how.day_first), sorted(lacked)


def read_upload(upload: Upload, how: Columns, zone: ZoneInfo, *, followed: bool = False) -> Reading:
    """What is `followed` may hold no news, and may lack some of the chosen columns."""
    how, lacked = _fitted(upload, how, zone) if followed else (how, [])
    reading = read(upload, zone=zone, columns=how.columns, day_first=how.day_first, allow_empty=followed)
    notices = (f"Some of what is followed lacks the chosen column {name!r}, and is read without it." for name in lacked)
    return reading._replace(notices=(*reading.notices, *notices))


def preview_upload(upload: Upload, how: Columns, zone: ZoneInfo, *, followed: bool = False) -> list[Preview]:
    """How `read_upload` would read each of its tables."""
    how = _fitted(upload, how, zone)[0] if followed else how
    found = preview(upload, zone=zone, columns=how.columns, day_first=how.day_first)
    return found or [Preview(upload.name, problem=f"{upload.name} is empty.")]


def hide_posts(posts: Iterable[Post]) -> tuple[Post, ...]:
    """Nothing is known yet of which are leads, so all are hidden as if they were."""
    return tuple(hide_post(post, lead=True) for post in posts)


def hide_preview(seen: Preview) -> Preview:
    return seen._replace(
        sample=hide_posts(seen.sample),
        problem=seen.problem and hide_contacts(seen.problem, lead=True),
        notices=tuple(hide_contacts(notice, lead=True) for notice in seen.notices),
    )


def files_to_follow(folder: Path) -> list[Path]:
    """Without clutter, downloads that are under way, and links that lead out of the folder."""
    if not folder.is_dir():
        raise CrisisbriefError(f"The folder {folder} is not there. Is its drive connected?")
    next(folder.iterdir(), None)  # a folder that may not be listed must not pass for an empty one
    inside = (path for path in documents.files_in(folder) if path.resolve().is_relative_to(folder.resolve()))
    return [path for path in inside if path.suffix not in UNFINISHED]


def load_file(path: Path, *, growing: bool = False) -> Upload:
    """Of a `growing` file, only the whole lines: half of one could say something else."""
    data = documents.load(path).data
    return Upload(path.name, data[: data.rfind(b"\n") + 1] if growing and path.suffix.lower() in BY_LINE else data)


def is_own_output(upload: Upload) -> bool:
    return exports.is_tags(upload.data) or exports.is_report(*upload)
