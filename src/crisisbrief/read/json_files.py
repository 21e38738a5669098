"""JSON and JSON Lines, with the envelopes that APIs put around their posts."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import polars as pl

from crisisbrief.errors import UnreadableError
from crisisbrief.files import utf8
from crisisbrief.read import chats, sheets
from crisisbrief.read.layouts import TEXT_NAMES, key
from crisisbrief.read.prose import labelled
from crisisbrief.read.sheets import Cells, Sheet

# A page of results keeps its posts under one of these names, and some APIs wrap each post once more.
PAGES = set("data posts statuses tweets feed items results messages children features incidents hits".split())
WRAPPERS = set("data post tweet properties payload incident hits _source result".split())
OWN_WORDS = {"text", "full_text", "body", "content", "selftext"}  # a record with one of these is a post itself
IN_THE_POST = ("title", "description", "media", "tags")  # types of an Ushahidi field that are no further answer
BLOCK = 1 << 23  # bytes that Polars parses at a time; a block with a broken line is read again line by line
DECODER = json.JSONDecoder(strict=False)
OPENS_A_DOCUMENT = re.compile(rb"\s*(?:\[|[^\n]{0,1000}[\[{]\s*\n)")  # an array, or a first line that is left open
LINE = re.compile(rb"[^\s\[\]].*")
SPACE = re.compile(r"\s*")


def unwrap(value: Any) -> Iterator[Mapping[str, Any]]:
    """The posts in a value: itself, its items, or what its envelope holds."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from (item,) if type(item) is dict and "text" in item else unwrap(item)  # the first is only faster
    elif not isinstance(value, dict | Mapping):
        yield {"text": value if isinstance(value, str) else None}
    elif thread := _thread(value):
        yield from unwrap(thread)
    elif (inside := _inside(value)) is None:
        yield _with_survey(value) if "post_date" in value else value
    elif isinstance(value.get("includes"), dict):
        yield from _expanded(list(unwrap(inside)), value["includes"])
    elif isinstance(inside, dict) and _is_point(value):
        yield inside | {"geometry": value["geometry"]}
    else:
        yield from unwrap(inside)


def _thread(record: Mapping[str, Any]) -> list[Any]:
    """A YouTube comment with its replies, or any post with the comments that it holds."""
    if isinstance(snippet := record.get("snippet"), dict) and "topLevelComment" in snippet:
        replies = record.get("replies")
        return [snippet["topLevelComment"], replies.get("comments", []) if isinstance(replies, dict) else []]
    comments = record.get("comments")
    if isinstance(comments, list) and any(isinstance(each, dict) and _has_words(each) for each in comments[:1]):
        return [{**record, "comments": None}, comments] if _has_words(record) else comments
    return []


def _with_survey(post: Mapping[str, Any]) -> Mapping[str, Any]:
    """Ushahidi nests a survey's answers: under their labels, or in its older API under keys that say nothing."""
    try:
        fields = [field for task in post.get("post_content") or () for field in task["fields"]]
        asked = [(x["label"], (x.get("value") or {}).get("value")) for x in fields if x["type"] not in IN_THE_POST]
        asked += [("", value) for values in (post.get("values") or {}).values() for value in values]
    except (AttributeError, KeyError, TypeError):
        return post
    told = [labelled(str(label), str(value)) for label, value in asked if isinstance(value, str | int | float)]
    points = [f"{value.get('lat')} {value.get('lon')}" for _, value in asked if isinstance(value, dict)]
    return {**post, "survey_answers": " ".join(told) or None, "survey_point": next(iter(points), None)}


def _is_point(feature: Mapping[str, Any]) -> bool:
    return isinstance(feature.get("geometry"), dict) and feature["geometry"].get("type") == "Point"


def _inside(record: Mapping[str, Any]) -> Any:
    """What the record holds if it is only an envelope."""
    if not OWN_WORDS.isdisjoint(record):
        return None
    for name, value in record.items():
        if name in WRAPPERS and isinstance(value, dict) and not _has_words(record):
            return value
        if isinstance(value, list) and all(isinstance(item, dict) for item in value[:1]):
            has_posts = any(map(_has_words, value[:1])) and not _has_words(record) and "id" not in record
            if name in PAGES or has_posts:
                return value
    return [] if record.keys() == {"meta"} else None  # Twitter's page of no results


def _has_words(record: Mapping[str, Any]) -> bool:
    return any(isinstance(value, str) and key(str(name)) in TEXT_NAMES for name, value in record.items())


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
        value = DECODER.decode(line.decode().strip("\ufeff[], \r\n"))  # the line may be one of an array
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _line_by_line(block: bytes, first: int) -> tuple[list[Mapping[str, Any]], list[int]]:
    """The block's posts, and the numbers of its broken lines."""
    lines = {number: line for number, line in enumerate(block.split(b"\n"), first) if line.strip(b"[] \t\r")}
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
    while line := LINE.search(data, start):
        found.append(_record(line[0].decode(errors="replace").encode()))
        leap = len(data) // sheets.SAMPLE if len(found) > sheets.SAMPLE else 0
        start = data.find(b"\n", line.end() + leap) + 1 or len(data)
    return found


def _values(text: str) -> Iterator[Any]:
    """One JSON value, or several in a row as `jq` and paged downloads write them."""
    end = 0
    while (start := SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        value, end = DECODER.raw_decode(text, start)
        yield value


def _of_lines(name: str, data: bytes, records: list[dict[str, Any]]) -> Sheet:
    if any(_inside(record) is not None or _thread(record) or "post_date" in record for record in records):
        return sheets.of_records(name, *_line_by_line(data, 1))
    columns = list(dict.fromkeys(column for record in records for column in sheets.paths(record)))
    literal = {column for record in records for column in record if "." in column}
    return Sheet(
        name, columns, lambda wanted: _load_lines(data, wanted, literal), partial(sheets.pick, records), sampled=True
    )


def _of_document(name: str, data: bytes) -> Sheet:
    try:
        values = list(_values(utf8(data).decode(errors="replace")))
    except json.JSONDecodeError as error:
        raise UnreadableError(
            f"{name} is not valid JSON at line {error.lineno:,}, column {error.colno:,}: {error.msg}. "
            "Mend it there, or export it again."
        ) from error
    return (chats.may_be_json(data) and chats.of_json(name, values)) or sheets.of_records(name, list(unwrap(values)))


def open_json(name: str, data: bytes) -> Sheet:
    """As lines if most hold a record, so that a broken one costs only itself. Otherwise as one document."""
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = data.decode(encoding, errors="replace").encode()
    if OPENS_A_DOCUMENT.match(data) or chats.may_be_json(data):
        try:
            return _of_document(name, data)
        except UnreadableError:
            if not _are_lines(sample := _sample(data)):
                raise
    elif not _are_lines(sample := _sample(data)):
        return _of_document(name, data)
    return _of_lines(name, data, list(filter(None, sample)))


def _are_lines(sample: list[dict[str, Any] | None]) -> bool:
    return any(sample[:1]) or (any(sample) and 2 * sample.count(None) <= len(sample))
