"""The table of posts, and what a reading of files takes and gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import polars as pl

from crisisbrief.records.core import Post, Tally

TIME = pl.Datetime("us", "UTC")

# One row for each input post. Only `id` (unique) and `text` (as written) are never null.
POSTS = pl.Schema(
    {
        "id": pl.String(),
        "text": pl.String(),
        "time": TIME,
        "source_type": pl.String(),
        "author": pl.String(),
        "url": pl.String(),
        "lat": pl.Float64(),
        "lon": pl.Float64(),
    }
)
GIVEN = pl.col("id").str.replace(r"~[0-9a-f]{16}$", "")  # the id as it came, before a namesake made us rename it
COMMON_NAMES = "common column names"  # the layout of any table that we do not know


class Upload(NamedTuple):
    """A file's content, with the name that messages call it by."""

    name: str
    data: bytes


@dataclass(frozen=True, kw_only=True)
class Columns:
    """How to read a table, where the reader's own understanding is wrong."""

    columns: dict[str, str | list[str]] = field(default_factory=dict)  # by field; an empty name leaves it out
    day_first: bool | None = None


class Preview(NamedTuple):
    """How one table is read."""

    name: str
    layout: str | None = None
    understood: Mapping[str, str] = {}  # the column that each field comes from
    columns: tuple[str, ...] = ()
    posts: int = 0
    sample: tuple[Post, ...] = ()
    problem: str | None = None  # why it cannot be read as it is
    header_row: int | None = None  # of a CSV file or worksheet, from 1; `columns={"header": "3"}` chooses another
    answers: tuple[str, ...] = ()  # a form's other columns, which are read with their headings
    unread: tuple[str, ...] = ()  # columns of longer text that are not read
    skipped: Mapping[str, int] = {}  # by reason
    notices: tuple[str, ...] = ()  # what a report would say of it, with the numbers of skipped rows
    first: datetime | None = None  # the range of its times
    last: datetime | None = None
    untimed: int = 0  # posts without one


class Reading(NamedTuple):
    posts: pl.DataFrame  # `POSTS`
    tally: Tally
    notices: tuple[str, ...] = ()
    withdrawn: tuple[str, ...] = ()  # ids of alerts that were updated or cancelled, here or in an earlier reading
    tables: tuple[Preview, ...] = ()  # how each was read


def posts_by_id(posts: pl.DataFrame, ids: Iterable[str]) -> dict[str, Post]:
    """Those rows of a table of posts as records, in the order of their ids."""
    rows = posts.select(POSTS.names()).filter(pl.col("id").is_in(list(ids))).sort("id")
    return {row["id"]: Post(**row) for row in rows.iter_rows(named=True)}
