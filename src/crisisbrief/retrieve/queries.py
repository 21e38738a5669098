"""Query sets: ours for each hazard, or the user's."""

import csv
import io
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.files import utf8
from crisisbrief.records import HAZARDS, Query

Queries = str | PathLike[str] | Sequence[Query | str] | None

MOST_QUERIES = 500
LARGEST_FILE = 10_000_000  # bytes
# Each field's names in lower case: ours, the track's, and the one that ir_datasets gives it.
SPELLINGS = {
    "id": ("id", "queryid", "query_id"),
    "text": ("text", "question", "query"),
    "terms": ("terms", "indicativeterms", "indicative_terms"),
}
REMEDY = "Give text with one question a line, or CSV or JSON in which each query has a `text` or a `query`."


def load_queries(hazard: str, given: Queries = None) -> list[Query]:
    """The given questions or query file, or else our set for the hazard."""
    if given is None:
        return _ours(check_choice("hazard", hazard, HAZARDS))
    if isinstance(given, str | PathLike):
        return _checked(_entries(Path(given), hazard), str(given))
    return _checked(given, "The list of queries")


def _ours(hazard: str) -> list[Query]:
    rows = csv.DictReader(io.StringIO(files(__package__).joinpath("queries.csv").read_text(encoding="utf-8")))
    return [Query(**row) for row in rows if {"all", hazard} & set(row.pop("hazards").split())]


def _entries(path: Path, hazard: str) -> list[Any]:
    """The file's questions or records."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise CrisisbriefError(f"{path} is over {LARGEST_FILE // 10**6} MB, too large for a query file. {REMEDY}")
        content = io.StringIO(utf8(path.read_bytes()).decode(), newline=None).read()
        lines = [line for line in content.split("\n") if line.strip()]
        match path.suffix.lower():
            case ".json":
                return _from_json(json.loads(content), hazard)
            case ".jsonl":
                return [json.loads(line) for line in lines]
            case ".csv" | ".tsv" as suffix:
                rows = csv.DictReader(io.StringIO(content), delimiter="," if suffix == ".csv" else "\t")
                return [row for row in rows if any(row.values())]
            case _:
                return lines
    except OSError as error:
        raise CrisisbriefError(f"Cannot read the query file {path}: {error.strerror}. Check its name.") from error
    except (ValueError, RecursionError, csv.Error) as error:
        raise CrisisbriefError(f"Cannot read the query file {path}: {error}. {REMEDY}") from error


def _from_json(content: Any, hazard: str) -> list[Any]:
    """A list of queries, or the track's events with a list each. Of several events, the hazard picks the queries."""
    items = content if isinstance(content, list) else [content]
    events = [item["queries"] for item in items if isinstance(item, dict) and isinstance(item.get("queries"), list)]
    if len(events) <= 1:
        return events[0] if events else items
    by_id = {_field(entry, "id") or _field(entry, "text"): entry for event in events for entry in event}
    others = tuple(f"CrisisFACTS-{name.title()}-" for name in HAZARDS if name not in ("general", hazard))
    return [entry for name, entry in by_id.items() if not name.startswith(others)]


def _field(entry: Any, name: str) -> str:
    if not isinstance(entry, Mapping):
        return entry.strip() if name == "text" and isinstance(entry, str) else ""
    record = {str(key).strip().lower(): value for key, value in entry.items()}
    return next((str(record[key]).strip() for key in SPELLINGS[name] if record.get(key)), "")


def _checked(entries: Sequence[Any], origin: str) -> list[Query]:
    if not 1 <= len(entries) <= MOST_QUERIES:
        raise CrisisbriefError(f"{origin} holds {len(entries):,} queries. Give between 1 and {MOST_QUERIES}.")
    queries = [
        entry
        if isinstance(entry, Query)
        else Query(_field(entry, "id") or f"q{number}", _field(entry, "text"), _field(entry, "terms"))
        for number, entry in enumerate(entries, 1)
    ]
    uses = Counter(query.id for query in queries)
    for number, query in enumerate(queries, 1):
        if not query.text:
            raise CrisisbriefError(f"{origin}: query {number} has no question. {REMEDY}")
        if uses[query.id] > 1:
            raise CrisisbriefError(f"{origin}: {uses[query.id]} queries have the id {query.id!r}. Give each its own.")
    return queries
