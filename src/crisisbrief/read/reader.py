"""Walk the inputs, and gather their posts into one table."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.errors import CrisisbriefError, UnreadableError
from crisisbrief.read import datasets, documents, exports, forms, ids, layouts, limits, sheets
from crisisbrief.read.formats import MediaError, open_file
from crisisbrief.read.json_files import unwrap
from crisisbrief.read.layouts import ColumnNames
from crisisbrief.read.posts import Remarks, to_posts
from crisisbrief.read.sheets import Sheet
from crisisbrief.records import Post, Tally
from crisisbrief.records.posts import POSTS, Preview, Reading, Upload

log = logging.getLogger(__name__)

NO_TIMES = "Read as posts without times: {}. If a column holds them, name it with --column time=NAME."
FICTION = "These posts are fictional. The incident, people and agencies are invented; only the towns are real."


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


def _opened(upload: Upload, columns: ColumnNames, depth: int, *, listed: bool) -> Iterator[Sheet | Failure]:
    """A file that was `listed` by a folder or an archive, and not named by the user, may be the output of `tag`."""
    for member in documents.unpack(upload, depth):
        try:
            if (listed or member.name != upload.name) and exports.is_tags(member.data):
                raise exports.OwnExportError(member.name)
            with _explained(member.name):
                for found in open_file(member, columns):
                    yield from [found] if isinstance(found, Sheet) else _in_file(found, columns, depth + 1)
        except UnreadableError as error:
            yield Failure(member.name, error)


def _in_file(
    source: Upload | str, columns: ColumnNames, depth: int = 0, *, listed: bool = False
) -> Iterator[Sheet | Failure]:
    name = source.name if isinstance(source, Upload) else source
    try:
        with _explained(name):
            yield from _opened(
                source if isinstance(source, Upload) else documents.load(source), columns, depth, listed=listed
            )
    except CrisisbriefError as error:
        yield Failure(name, error)


def _sheets(source: Any, columns: ColumnNames) -> Iterator[Sheet | Failure]:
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
            yield from _in_file(str(path), columns, listed=True)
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
    return () if sheet.kind else tuple(column for column in sheet.columns if not layouts.is_label(column))


def _offer(columns: Sequence[str]) -> str:
    return f"Its columns are: {', '.join(map(repr, columns[:40]))}."


class Table(NamedTuple):
    seen: Preview
    posts: pl.DataFrame
    withdrawn: set[str]


@dataclass
class _Reader:
    zone: ZoneInfo
    columns: ColumnNames
    day_first: bool | None
    headings: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of the tables so far, by name

    def __post_init__(self) -> None:
        layouts.check_columns(self.columns)

    def plan(self, sheet: Sheet) -> layouts.Plan:
        if sheet.kind:
            return layouts.of_kind(sheet.kind, sheet.columns)
        present = self.headings[sheet.name] = _offered(sheet)
        chosen = layouts.chosen_in(present, self.columns)
        return forms.complete(layouts.fit(present, chosen, sampled=sheet.sampled), sheet, present, chosen)

    def check_names(self) -> None:
        """Tables may differ in their headings, but a name that none has is a mistake."""
        present = {layouts.key(column) for columns in self.headings.values() for column in columns} | {""}
        for each in sorted(self.columns.keys() - {"header"}) if self.headings else ():
            for column in layouts.names_for(self.columns, each):
                if layouts.key(column) not in present:
                    name, columns = next(iter(self.headings.items()))
                    raise UnreadableError(f"{name} has no column {column!r} to read as {each}. {_offer(columns)}")

    def table(self, sheet: Sheet) -> Table:
        remarks, present = Remarks(Counter(sheet.skipped), list(sheet.notices)), _offered(sheet)
        seen, posts = Preview(sheet.name, sheet.kind, columns=present, header_row=sheet.header_row), POSTS.to_frame()
        if sheet.columns:
            with _explained(sheet.name):
                plan = self.plan(sheet)
                if not (plan.answers or plan.columns("text", "title", "more")):
                    raise UnreadableError(
                        f"Cannot tell which column of {sheet.name} is the text. {_offer(present)} "
                        "Use --column text=NAME."
                    )
                posts = to_posts(sheet, plan, self.zone, self.day_first, remarks)
            seen = seen._replace(layout=plan.layout.name, understood=plan.understood(present))
            seen = seen._replace(answers=tuple(plan.answers), unread=tuple(plan.unread))
        if seen.unread:
            remarks.notices.append(
                f"{sheet.name}: did not read the text in {', '.join(map(repr, seen.unread[:5]))}. "
                "If it is wanted, name it with --column answers=NAME."
            )
        untimed = posts["time"].null_count()
        if sheet.header_row and 0 < untimed == len(posts) and "time" not in self.columns:
            remarks.notices.append(NO_TIMES.format(sheet.name))
        first, last = posts.select(first=pl.min("time"), last=pl.max("time")).row(0)
        seen = seen._replace(posts=len(posts), sample=tuple(Post(**row) for row in posts.head(5).to_dicts()))
        seen = seen._replace(skipped=dict(remarks.skipped), notices=tuple(remarks.notices))
        return Table(seen._replace(first=first, last=last, untimed=untimed), posts, remarks.withdrawn)

    def tables(self, source: Any) -> tuple[list[Table], list[Failure]]:
        """One input's posts. If some of its files or worksheets hold posts, the others cost only a notice."""
        tables, failures = [], []
        for sheet in _sheets(source, self.columns):
            try:
                if isinstance(sheet, Failure):
                    raise sheet.error
                tables.append(self.table(sheet))
            except UnreadableError as error:
                failures.append(Failure(sheet.name, error))
        return tables, failures

    def preview(self, sheet: Sheet | Failure) -> Preview:
        if isinstance(sheet, Failure):
            return Preview(sheet.name, problem=str(sheet.error))
        try:
            return self.table(sheet).seen
        except CrisisbriefError as error:
            present = _offered(sheet)
            plan = layouts.fit(present, layouts.chosen_in(present, self.columns))
            seen = Preview(sheet.name, sheet.kind or plan.layout.name, plan.understood(present), present)
            return seen._replace(problem=str(error), header_row=sheet.header_row)


def _left_out(failures: Sequence[Failure]) -> Iterator[str]:
    media = [PurePath(name).name for name, error in failures if isinstance(error, MediaError)]
    if media:
        example = next((f", such as {name}" for name in media if not name.endswith(".vcf")), "")
        yield f"Left out: {len(media):,} of the files are pictures, recordings or contact cards{example}."
    for _, error in failures:
        if isinstance(error, exports.OwnExportError):
            log.info("Left out: %s", error)
        elif not isinstance(error, MediaError):
            yield f"Left out: {error}"


def _notices(tables: Sequence[Preview]) -> Iterator[str]:
    """One notice names all the files without times. Beside others that have them, it may be someone's notes."""
    timed, untimed = any(seen.first for seen in tables), []
    for seen in tables:
        own = NO_TIMES.format(seen.name)
        yield from (notice for notice in seen.notices if notice != own)
        if own in seen.notices or (timed and seen.columns and 0 < seen.untimed == seen.posts):
            untimed.append(seen.name)
    if untimed:
        yield NO_TIMES.format(limits.first_few(untimed))


def _nothing_read(sources: list[Any], remarks: Remarks) -> CrisisbriefError:
    names = [getattr(x, "name", "the frame") if not isinstance(x, str | os.PathLike) else str(x) for x in sources]
    reasons = "; ".join(f"{count:,} {reason}" for reason, count in remarks.skipped.items())
    advice = f"All were skipped ({reasons})." if reasons else "It is empty."
    if "without text" in remarks.skipped:
        advice += " If the wrong column was read, name the right one with --column text=NAME."
    place = ", ".join(map(str, names[:5])) or "the input"
    return CrisisbriefError(" ".join([f"Found no posts in {place}.", advice, *remarks.notices[:3]]))


def _without_folders(notices: list[str], sources: Sequence[Any]) -> list[str]:
    """A report is sent to others, who should not learn where its files were kept."""
    paths = (Path(os.path.expanduser(each)) for each in sources if isinstance(each, str | os.PathLike))  # noqa: PTH111
    for folder in sorted({str(path.parent) for path in paths if path.parent.name}, key=len, reverse=True):
        notices = [notice.replace(folder + os.sep, "") for notice in notices]
    return notices


def read(
    inputs: Any,
    *,
    zone: ZoneInfo,
    columns: ColumnNames | None = None,
    day_first: bool | None = None,
    allow_empty: bool = False,
) -> Reading:
    """Read a path, `-`, a CrisisFACTS day, an `Upload`, a dictionary, a frame, or any number of them.

    Times without an offset are in `zone`. `columns` says which column holds which of `FIELDS`; an empty name leaves
    the field out, and each table takes the first that it has of several. `day_first` settles dates such as 03/04/2031.
    `allow_empty` is for feeds, which may have no news.
    """
    reader, sources = _Reader(zone, columns or {}, day_first), _sources(inputs)
    remarks, tables, failures = Remarks(), list[Table](), list[Failure]()
    for source in sources:
        found, failed = reader.tables(source)
        faults = [error for _, error in failed if len(sources) == 1 or not isinstance(error, exports.OwnExportError)]
        if faults and not any(table.seen.posts for table in found):
            reader.check_names()
            raise faults[0]
        tables, failures = tables + found, failures + failed
    reader.check_names()
    for seen, _, withdrawn in tables:
        remarks.skipped.update(seen.skipped)
        remarks.withdrawn |= withdrawn
    previews = tuple(table.seen for table in tables)
    remarks.notices = list(dict.fromkeys([*_notices(previews), *_left_out(failures)]))
    every = pl.concat([POSTS.to_frame(), *(table.posts for table in tables)])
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
    notices = (*fiction, *_without_folders(remarks.notices, sources))
    return Reading(posts, tally, notices, tuple(sorted(remarks.withdrawn)), previews)


def preview(
    inputs: Any, *, zone: ZoneInfo, columns: ColumnNames | None = None, day_first: bool | None = None
) -> list[Preview]:
    """What `read` would make of each table in the inputs. A bad file gives a `problem`, not an error."""
    reader = _Reader(zone, columns or {}, day_first)
    found, media = list[Preview](), list[Failure]()
    for sheet in (sheet for source in _sources(inputs) for sheet in _sheets(source, reader.columns)):
        if isinstance(sheet, Failure) and isinstance(sheet.error, MediaError):
            media.append(sheet)
        else:
            found.append(reader.preview(sheet))
    if not found:
        return [*map(reader.preview, media)]
    found[0] = found[0]._replace(notices=(*found[0].notices, *_left_out(media)))
    try:
        reader.check_names()
    except UnreadableError as error:
        return [seen._replace(problem=str(error)) for seen in found]
    return found
