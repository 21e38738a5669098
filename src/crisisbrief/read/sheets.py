"""What every format is opened into: a table whose columns are known before any is loaded."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, time
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from crisisbrief.read import limits

DEEPEST_COLUMN = 3  # dots in the name of a nested column
SAMPLE = 300  # records from the start, and as many again from all over, that name the columns

Record = dict[str, Any]


class Cells(NamedTuple):
    table: pl.DataFrame  # strings only
    broken: Sequence[int] = ()  # the numbers of the lines that could not be read


class Sheet(NamedTuple):
    name: str
    columns: Sequence[str]
    load: Callable[[Sequence[str]], Cells]
    sample: Callable[[Sequence[str]], pl.DataFrame]  # some rows of these columns, as strings
    sampled: bool = False  # `columns` come from a sample, and `load` takes any name
    kind: str | None = None  # of a chat, e-mail or document, whose columns are our own fields
    header_row: int | None = None  # of a CSV file or worksheet, from 1
    rows: pl.Series | None = None  # the number that a spreadsheet shows beside each row
    titles: Sequence[str] = ()  # what stands above the header, and the worksheet's name
    notices: Sequence[str] = ()
    skipped: Mapping[str, int] = {}  # what was no post, by reason
    day_first: bool | None = None  # the order of its dates, where the format shows that
    doubtful: str | None = None  # one of them, if that order is only the likelier


def spread(count: int) -> list[int]:
    """The positions of a sample."""
    return sorted({*range(min(count, SAMPLE)), *range(0, count, count // SAMPLE + 1)})


def paths(record: Mapping[Any, Any], depth: int = 0) -> Iterator[str]:
    """The record's columns, with dots for nesting."""
    for name, value in record.items():
        if not isinstance(value, dict):
            yield str(name)
        elif depth < DEEPEST_COLUMN:
            yield from (f"{name}.{inner}" for inner in paths(value, depth + 1))


def _cell(value: Any) -> str | None:
    if value is None or isinstance(value, dict) or str(value) in {"nan", "NaT", "<NA>"}:
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return json.dumps(value, default=str) if isinstance(value, list | tuple) else str(value)


def strings(name: str, values: Iterable[Any]) -> pl.Series:
    cells = [value if value is None or isinstance(value, str) else _cell(value) for value in values]
    try:
        return pl.Series(name, cells, pl.String)
    except UnicodeEncodeError:  # half of an emoji, left where a platform cut the post
        return pl.Series(name, [cell and cell.encode(errors="ignore").decode() for cell in cells], pl.String)


def _dig(record: Any, steps: list[str]) -> Any:
    for step in steps:
        record = record.get(step) if isinstance(record, dict) else None
    return record


def pick(records: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> pl.DataFrame:
    keys = set().union(*records)

    def series(column: str) -> pl.Series:
        steps = column.split(".")
        if len(steps) > 1 and steps[0] in keys:
            return strings(column, [record.get(column) or _dig(record, steps) for record in records])
        if column in keys:
            return strings(column, [record.get(column) for record in records])
        return pl.Series(column, dtype=pl.String).extend_constant(None, len(records))

    return pl.DataFrame(list(map(series, columns)))


def of_records(name: str, records: Sequence[Mapping[str, Any]], broken: Sequence[int] = ()) -> Sheet:
    nested = (column for position in spread(len(records)) for column in paths(records[position]))
    shapes = dict.fromkeys(map(tuple, records))
    columns = list(dict.fromkeys([*nested, *(str(column) for shape in shapes for column in shape)]))
    some = [records[position] for position in spread(len(records))]
    return Sheet(name, columns, lambda wanted: Cells(pick(records, wanted), broken), partial(pick, some), sampled=True)


def of_posts(name: str, kind: str, records: Sequence[Record]) -> Sheet:
    return of_records(name, records)._replace(kind=kind, sampled=False)


def leaves(schema: Mapping[str, Any], parent: pl.Expr | None = None) -> dict[str, pl.Expr]:
    """An expression that gives each column as text, by its dotted name."""
    found: dict[str, pl.Expr] = {}
    for name, kind in schema.items():
        column = pl.nth(list(schema).index(name)) if parent is None else parent.struct.field(name)
        if isinstance(kind, pl.Struct):
            found |= {f"{name}.{inner}": leaf for inner, leaf in leaves(kind.to_schema(), column).items()}
        elif kind.is_nested():
            found[name] = pl.struct(column.alias("list")).struct.json_encode()
        elif isinstance(kind, pl.Datetime) and kind.time_zone:
            found[name] = column.dt.convert_time_zone("UTC").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")
        elif kind == pl.Object:
            found[name] = column.map_batches(lambda values: strings("", values), pl.String)
        else:
            found[name] = column.cast(pl.String, strict=False)
    return found


def of_frame(name: str, frame: pl.DataFrame | pl.LazyFrame, broken: Sequence[int] = ()) -> Sheet:
    columns = leaves(frame.collect_schema())

    def load(wanted: Sequence[str]) -> Cells:
        coded = frame.lazy().select(pl.selectors.categorical().cat.len_bytes().cast(pl.Int64).sum()).collect()
        limits.check(name, sum(sum(sizes) for sizes in coded), limits.LARGEST_FILE, "bytes of text")  # before decoding
        return Cells(frame.lazy().select(columns[column].alias(column) for column in wanted).collect(), broken)

    def sample(wanted: Sequence[str]) -> pl.DataFrame:
        some = frame[spread(len(frame))] if isinstance(frame, pl.DataFrame) else frame.head(SAMPLE)
        return some.lazy().select(columns[column].str.slice(0, 1000).alias(column) for column in wanted).collect()

    return Sheet(name, list(columns), load, sample)


def of_pandas(name: str, frame: Any) -> Sheet:
    """Column by column through Python, since Polars's own conversion needs pyarrow."""
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index()
    columns = [str(column) for column in frame.columns]
    if any(isinstance(value, dict) for row in frame.head(SAMPLE).itertuples() for value in row):
        return of_records(name, frame.to_dict("records"))

    def series(values: Any, column: str) -> pl.Series:
        if values.dtype.kind == "M":
            zoned = values.dt.tz is not None
            instants = pl.Series(column, (values.dt.tz_convert(None) if zoned else values).to_numpy("datetime64[us]"))
            return instants.dt.to_string("%Y-%m-%dT%H:%M:%S%.f" + "Z" * zoned)
        return strings(column, values.tolist())

    def table(rows: Any, wanted: Sequence[str]) -> pl.DataFrame:
        return pl.DataFrame([series(rows.iloc[:, columns.index(column)], column) for column in wanted])

    return Sheet(name, columns, lambda wanted: Cells(table(frame, wanted)), partial(table, frame.head(SAMPLE)))
