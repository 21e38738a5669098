"""What the API takes and gives besides the desk's own records. The pages show the same."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

import msgspec

from crisisbrief.api.uploads import hide_preview
from crisisbrief.desk.live import Progress
from crisisbrief.desk.records import Incident, Kind, Source
from crisisbrief.records.posts import Preview
from crisisbrief.records.review import ShownLine, Verdict


@dataclass(frozen=True, kw_only=True)
class Standing(Incident):
    progress: Progress
    report_version: int | None


@dataclass
class Added:
    added: int  # posts that the incident did not have


@dataclass
class Table:
    name: str
    layout: str | None
    understood: dict[str, str]
    columns: tuple[str, ...]
    posts: int
    sample: list[dict[str, Any]]
    problem: str | None
    header_row: int | None
    answers: tuple[str, ...]  # the other columns that are read
    unread: tuple[str, ...]  # columns of longer text that are not
    skipped: dict[str, int]
    notices: tuple[str, ...]
    first: datetime | None
    last: datetime | None
    untimed: int


def tables(previews: Iterable[Preview], *, contacts: bool = False) -> list[Table]:
    shown = previews if contacts else map(hide_preview, previews)
    return [Table(**seen._asdict() | {"sample": msgspec.to_builtins(list(seen.sample))}) for seen in shown]


@dataclass
class Health:
    id: int
    kind: Kind
    address: str
    query: str
    every: int
    columns: dict[str, str | list[str]]
    day_first: bool | None
    stopped: bool
    posts: int
    stalled: bool
    problem: str | None
    worked: datetime | None
    news: datetime | None
    due: datetime | None


def health(source: Source) -> Health:
    return Health(**{field.name: getattr(source, field.name) for field in fields(Health)})


@dataclass
class Review:
    number: int  # of the next report
    version: int
    revision: int
    changes: list[str]  # since the last published report
    lines: list[ShownLine]


@dataclass(frozen=True, kw_only=True)
class Wish(Verdict):
    revision: int  # of the review that the reviewer read
