"""JSON and JSON Lines, with the envelopes that APIs put around their posts."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from crisisbrief.read import limits, sheets
from crisisbrief.read.encoding import utf8
from crisisbrief.read.sheets import Cells, Sheet

# A page of results keeps its posts under one of these names, and some APIs wrap each post once more.
PAGES = ("data", "posts", "statuses", "tweets", "feed", "items", "results", "messages", "children", "features")
WRAPPERS = ("data", "post", "tweet", "properties", "_source")
OWN_WORDS = {"text", "full_text", "body", "content", "selftext"}  # a record with one of these is a post itself
BLOCK = 1 << 23  # bytes that Polars parses at a time; a block with a broken line is read again line by line
DECODER = json.JSONDecoder(strict=False)
SPACE = re.compile(r"\s*")


def unwrap(value: Any) -> Iterator[Mapping[str, Any]]:
    """The posts in a value: itself, its items, or what its envelope holds."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from unwrap(item)
    elif not isinstance(value, Mapping):
        yield {"text": value if isinstance(value, str) else None}
    elif (inside := _inside(value)) is None:
        yield value
    elif isinstance(value.get("includes"), dict):
        yield from _expanded(list(unwrap(inside)), value["includes"])
    elif isinstance(inside, dict) and _is_point(value):
        yield inside | {"geometry": value["geometry"]}
    else:
        yield from unwrap(inside)


def _is_point(feature: Mapping[str, Any]) -> bool:
    return isinstance(feature.get("geometry"), dict) and feature["geometry"].get("type") == "Point"


def _inside(record: Mapping[str, Any]) -> Any:
    if not OWN_WORDS.isdisjoint(record):
        return None
    for name, value in record.items():
        if name in WRAPPERS and isinstance(value, dict):
            return value
        if name in PAGES and isinstance(value, list) and all(isinstance(item, dict) for item in value[:1]):
            return value
    return [] if record.keys() == {"meta"} else None  # Twitter's page of no results


def _expanded(tweets: list[Mapping[str, Any]], includes: dict[str, Any]) -> Iterator[Mapping[str, Any]]:
    """Twitter v2 lists authors and retweeted originals beside its tweets, by id."""
    users, originals = ({str(x.get("id")): x for x in unwrap(includes.get(kind, []))} for kind in ("users", "tweets"))

    def with_author(tweet: Mapping[str, Any]) -> dict[str, Any]:
        return {"author": users.get(str(tweet.get("author_id"))), **tweet}

    for tweet in tweets:
        links = {str(link.get("type")): str(link.get("id")) for link in unwrap(tweet.get("referenced_tweets", []))}
        original = originals.get(links.get("retweeted", ""))
        yield with_author(tweet) | {"retweeted": original and with_author(original)}


def _record(line: bytes) -> dict[str, Any] | None:
    try:
        value = DECODER.decode(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _line_by_line(block: bytes, first: int) -> tuple[list[Mapping[str, Any]], list[int]]:
    """The block's posts, and the numbers of its broken lines."""
    lines = {number: line for number, line in enumerate(block.split(b"\n"), first) if line.strip()}
    parsed = {number: _record(line) for number, line in lines.items()}
    # Lines that an editor saved in another encoding are whole, unlike those that were cut short.
    whole = [number for number, record in parsed.items() if record is None and lines[number].rstrip().endswith(b"}")]
    if whole:
        recoded = utf8(b"\n".join(lines[number] for number in whole)).split(b"\n")
        parsed.update(zip(whole, map(_record, recoded), strict=False))
    posts = [post for record in parsed.values() if record is not None for post in unwrap(record)]
    return posts, [number for number, record in parsed.items() if record is None]


def _schema(columns: Sequence[str]) -> dict[str, Any]:
    """Strings at the ends of these dotted paths."""
    branches: dict[str, list[str]] = {}
    for column in columns:
        name, _, rest = column.partition(".")
        branches.setdefault(name, []).extend([rest] if rest else [])
    return {name: pl.Struct(_schema(inner)) if inner else pl.String for name, inner in branches.items()}


def _load_lines(data: bytes, columns: Sequence[str], literal: set[str]) -> Cells:
    """`literal` columns are keys of the records themselves, whatever dots they hold."""
    schema = _schema([column for column in columns if column not in literal])
    schema |= {column: pl.String for column in columns if column in literal}
    leaves = sheets.leaves(schema)
    chosen = [leaves.get(column, pl.lit(None, pl.String)).alias(column) for column in columns]
    tables, broken = [], []
    start = counted = 0
    line = 1
    while start < len(data):
        end = data.find(b"\n", start + BLOCK) + 1 or len(data)
        try:
            tables.append(pl.read_ndjson(data[start:end], schema=schema).select(chosen))
        except pl.exceptions.PolarsError:
            line, counted = line + data.count(b"\n", counted, start), start
            records, lost = _line_by_line(data[start:end], line)
            tables.append(sheets.pick(records, columns))
            broken += lost
        start = end
    return Cells(pl.concat(tables), broken)


def _sample(data: bytes) -> list[dict[str, Any] | None]:
    """The first lines and some from all over, parsed."""
    found, start = [], 0
    while start < len(data):
        end = data.find(b"\n", start) + 1 or len(data)
        if line := data[start:end].strip():
            found.append(_record(line.decode(errors="replace").encode()))
        leap = len(data) // sheets.SAMPLE if len(found) > sheets.SAMPLE else 0
        start = (data.find(b"\n", end + leap) + 1 or len(data)) if leap else end
    return found


def _values(text: str) -> Iterator[Any]:
    """One JSON value, or several in a row as `jq` and paged downloads write them."""
    end = 0
    while (start := SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        value, end = DECODER.raw_decode(text, start)
        yield value


def open_json(name: str, data: bytes) -> Sheet:
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = data.decode(encoding, errors="replace").encode()
    sample = [None] if data[:1000].lstrip().startswith(b"[") else _sample(data)
    records = [record for record in sample if record is not None]
    if None in sample[:1]:
        try:
            return sheets.of_records(name, list(unwrap(list(_values(utf8(data).decode(errors="replace"))))))
        except json.JSONDecodeError as error:
            if 2 * len(records) < len(sample):
                raise limits.UnreadableError(
                    f"{name} is not valid JSON at line {error.lineno:,}, column {error.colno:,}: {error.msg}. "
                    "Mend it there, or export it again."
                ) from error
    if any(_inside(record) is not None for record in records):
        return sheets.of_records(name, *_line_by_line(data, 1))
    columns = list(dict.fromkeys(column for record in records for column in sheets.paths(record)))
    literal = {key for record in records for key in record if "." in key}
    return Sheet(name, columns, lambda wanted: _load_lines(data, wanted, literal), sampled=True)
