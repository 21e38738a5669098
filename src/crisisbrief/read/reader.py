"""Walk the inputs, and gather their posts into one table."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import datasets, documents, ids, layouts, sheets
from crisisbrief.read.documents import Upload
from crisisbrief.read.formats import open_file
from crisisbrief.read.json_files import unwrap
from crisisbrief.read.limits import UnreadableError
from crisisbrief.read.posts import Remarks, to_posts
from crisisbrief.read.sheets import Sheet
from crisisbrief.records import Post, Tally
from crisisbrief.tables import POSTS

log = logging.getLogger(__name__)

TIMELIKE = re.compile(r"(?<![a-z])(?:date|time|when|fecha)", re.IGNORECASE)
FICTION = "These posts are fictional. The incident, people and agencies are invented; only the towns are real."


class Reading(NamedTuple):
    posts: pl.DataFrame  # `tables.POSTS`
    tally: Tally
    notices: tuple[str, ...] = ()
    withdrawn: tuple[str, ...] = ()  # ids of alerts that were updated or cancelled, here or in an earlier reading


class Preview(NamedTuple):
    """How one table would be read."""

    name: str
    layout: str | None = None
    understood: Mapping[str, str] = {}  # the column that each of `FIELDS` comes from
    columns: tuple[str, ...] = ()
    posts: int = 0
    sample: tuple[Post, ...] = ()
    problem: str | None = None  # why it cannot be read as it is


class Failure(NamedTuple):
    name: str
    error: CrisisbriefError


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Turn what the parsers raise into a message that names the file."""
    try:
        yield
    except RecursionError as error:
        raise UnreadableError(f"{name} nests deeper than the limit of about 1,000 levels. Flatten it.") from error
    except MemoryError as error:
        raise CrisisbriefError(f"{name} does not fit in memory. Split it into smaller files.") from error
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0][:200]
        raise UnreadableError(f"{name} is damaged ({cause!r}). Download or export it again.") from error


def _in_file(source: Upload | str, columns: Mapping[str, str]) -> Iterator[Sheet | Failure]:
    name = source.name if isinstance(source, Upload) else source
    try:
        with _explained(name):
            for member in documents.unpack(source if isinstance(source, Upload) else documents.load(source)):
                try:
                    with _explained(member.name):
                        yield from open_file(member, columns)
                except UnreadableError as error:
                    yield Failure(member.name, error)
    except CrisisbriefError as error:
        yield Failure(name, error)


def _sheets(source: Any, columns: Mapping[str, str]) -> Iterator[Sheet | Failure]:
    """The tables in one input."""
    if isinstance(source, Sheet):
        yield source
    elif isinstance(source, pl.DataFrame | pl.LazyFrame):
        yield sheets.of_frame("the frame", source)
    elif _is_pandas(source):
        yield sheets.of_pandas("the frame", source)
    elif isinstance(source, Upload):
        yield from _in_file(source, columns)
    elif not isinstance(source, str | os.PathLike):
        raise CrisisbriefError(f"Cannot read posts from {source!r:.60}. Give paths, dictionaries or frames.")
    elif os.path.isdir(folder := os.path.expanduser(source)):  # noqa: PTH111, PTH112 (Path raises on a long name)
        for path in documents.files_in(Path(folder)):
            yield from _in_file(str(path), columns)
    elif datasets.DAY.fullmatch(name := os.fspath(source)) and not Path(name).exists():
        yield sheets.of_records(name, datasets.items(name))
    else:
        yield from _in_file(name, columns)


def _is_pandas(source: Any) -> bool:
    return hasattr(source, "iloc") and hasattr(source, "columns")


def _sources(inputs: Any) -> list[Any]:
    """The separate inputs, with all the dictionaries among them as one."""
    single = isinstance(inputs, str | bytes | Mapping | Upload | pl.DataFrame) or _is_pandas(inputs)
    sources, records = [], []
    for item in [inputs] if single or not isinstance(inputs, Iterable) else inputs:
        if isinstance(item, dict | Mapping):
            records.append(item)
        elif isinstance(item, Post):
            records.append({name: getattr(item, name) for name in POSTS})
        else:
            sources.append(item)
    with _explained("A dictionary"):
        return [*sources, sheets.of_records("the dictionaries", list(unwrap(records)))] if records else sources


def _offered(sheet: Sheet) -> tuple[str, ...]:
    return tuple(column for column in sheet.columns if not layouts.is_label(column))


@dataclass
class _Reader:
    zone: ZoneInfo
    columns: Mapping[str, str]
    day_first: bool | None
    remarks: Remarks = field(default_factory=Remarks)

    def __post_init__(self) -> None:
        layouts.check_columns(self.columns)

    def plan(self, sheet: Sheet) -> layouts.Plan:
        return layouts.fit(sheet.name, _offered(sheet), self.columns, sampled=sheet.sampled)

    def posts(self, sheet: Sheet) -> pl.DataFrame:
        if not sheet.columns:
            return POSTS.to_frame()
        plan = self.plan(sheet)
        timed = {"time", "date"} & {*self.columns, *plan.understood(sheet.columns)}
        if not timed and (likely := next(filter(TIMELIKE.search, _offered(sheet)), None)):
            self.remarks.notices.append(
                f"{sheet.name}: read without times. If {likely!r} holds them, name it with --column time=NAME."
            )
        with _explained(sheet.name):
            return to_posts(sheet, plan, self.zone, self.day_first, self.remarks)

    def tables(self, source: Any) -> list[pl.DataFrame]:
        """One input's posts. If some of its files or worksheets hold posts, the others cost only a notice."""
        tables, errors = [], []
        for sheet in _sheets(source, self.columns):
            try:
                if isinstance(sheet, Failure):
                    raise sheet.error
                tables.append(self.posts(sheet))
            except UnreadableError as error:
                errors.append(error)
        if errors and not any(map(len, tables)):
            raise errors[0]
        self.remarks.notices += [f"Left out: {error}" for error in errors]
        return tables

    def preview(self, sheet: Sheet | Failure) -> Preview:
        if isinstance(sheet, Failure):
            return Preview(sheet.name, problem=str(sheet.error))
        seen = Preview(sheet.name, columns=_offered(sheet))
        try:
            plan = self.plan(sheet)
            seen = seen._replace(layout=plan.layout.name, understood=plan.understood(sheet.columns))
            posts = self.posts(sheet)
        except CrisisbriefError as error:
            return seen._replace(problem=str(error))
        return seen._replace(posts=len(posts), sample=tuple(Post(**row) for row in posts.head(5).to_dicts()))


def _nothing_read(sources: list[Any], remarks: Remarks) -> CrisisbriefError:
    names = [getattr(x, "name", "the frame") if not isinstance(x, str | os.PathLike) else str(x) for x in sources]
    reasons = "; ".join(f"{count:,} {reason}" for reason, count in remarks.skipped.items())
    advice = f"All were skipped ({reasons})." if reasons else "It is empty."
    if "without text" in remarks.skipped:
        advice += " If the wrong column was read, name the right one with --column text=NAME."
    place = ", ".join(map(str, names[:5])) or "the input"
    return CrisisbriefError(" ".join([f"Found no posts in {place}.", advice, *remarks.notices[:3]]))


def read(
    inputs: Any,
    *,
    zone: ZoneInfo,
    columns: Mapping[str, str] | None = None,
    day_first: bool | None = None,
    allow_empty: bool = False,
) -> Reading:
    """Read a path, `-`, a CrisisFACTS day, an `Upload`, a dictionary, a frame, or any number of them.

    Times without an offset are in `zone`. `columns` says which column holds which of `FIELDS`; an empty name leaves
    the field out. `day_first` settles dates such as 03/04/2031. `allow_empty` is for feeds, which may have no news.
    """
    reader, sources = _Reader(zone, columns or {}, day_first), _sources(inputs)
    remarks = reader.remarks
    every = pl.concat([POSTS.to_frame(), *(table for source in sources for table in reader.tables(source))])
    current = every.filter(~ids.ID.is_in(list(remarks.withdrawn))) if remarks.withdrawn else every
    posts = ids.distinct(current)
    remarks.skipped += Counter(
        {"updated or cancelled": len(every) - len(current), "read twice": len(current) - len(posts)}
    )
    if posts.is_empty() and not allow_empty:
        raise _nothing_read(sources, remarks)
    for notice in remarks.notices:
        log.warning(notice)
    fiction = [FICTION] if posts["id"].str.starts_with("fictional-").any() else []
    tally = Tally(read=len(posts), skipped=dict(sorted(remarks.skipped.items())))
    return Reading(posts, tally, (*fiction, *remarks.notices), tuple(sorted(remarks.withdrawn)))


def preview(
    inputs: Any, *, zone: ZoneInfo, columns: Mapping[str, str] | None = None, day_first: bool | None = None
) -> list[Preview]:
    """What `read` would make of each table in the inputs. A bad file gives a `problem`, not an error."""
    reader = _Reader(zone, columns or {}, day_first)
    return [reader.preview(sheet) for source in _sources(inputs) for sheet in _sheets(source, reader.columns)]
