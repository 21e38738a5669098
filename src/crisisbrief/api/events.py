"""The events to work on: from files of posts, from `ir_datasets` ids, or from a cases file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

import polars as pl
from msgspec import Meta, Struct

from crisisbrief.api import datasets
from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics.answers import Answers, Event, Reference, chosen, hazard_of
from crisisbrief.metrics.loading import File, parse, stem, text_of
from crisisbrief.records import Tally
from crisisbrief.records.posts import Reading
from crisisbrief.records.track import EVENT_ID, Day, event_of

Read = Callable[[Any], Reading]


@dataclass(frozen=True)
class Case:
    """An event whose posts are read only when its turn comes."""

    name: str  # under which `Answers` knows it
    load: Callable[[], Reading]
    period: str | None = None
    facts: int | None = None
    track: str | None = None  # the track's id for an entry of a cases file


class _Listed(Struct):
    file: str
    title: str | None = None
    hazard: str | None = None
    period: str | None = None
    facts: Annotated[int, Meta(ge=1)] | None = None
    references: list[str] = []


def listed(value: Any) -> list[Any]:
    """One value or several, as a list."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _dataset_ids(inputs: Any) -> list[str]:
    sources = listed(inputs)
    return sources if all(map(datasets.is_dataset, sources)) else []


def events_of(posts: pl.DataFrame) -> pl.Series:
    """The track's event that each post's id names, if any."""
    return posts["id"].str.extract(f"^({EVENT_ID.pattern})")


def track_days(inputs: Any, posts: pl.DataFrame, days: File | None) -> list[Day]:
    """The days of the track's event that the posts belong to, from the user's file or else from the track."""
    if days is not None:
        lists = {event: known for event, known in Answers([days]).days.items() if known}
    elif ids := _dataset_ids(inputs):
        lists = {event: datasets.published_days(event) for event in set(map(datasets.dataset_event, ids))}
    else:
        raise CrisisbriefError(
            "A run file names each day by the track's request id. "
            "Give the event's day list, as in --days CrisisFACTS-001.requests.json."
        )
    events = set(events_of(posts).drop_nulls()) or set(lists)
    if len(events) != 1 or not events <= lists.keys():
        raise CrisisbriefError(
            f"The posts must be of one event, whose days are listed in {days or 'its day list'}. They are of "
            f"{', '.join(sorted(events)) or 'no known event'}; the days are of {', '.join(sorted(lists)) or 'none'}."
        )
    return lists[events.pop()]


def from_cases(path: File, read: Read, answers: Answers, patterns: Sequence[str]) -> Iterator[Case]:
    for case in parse(text_of(path), list[_Listed], path, "a list of cases, each with a `file`"):
        if not chosen(patterns, case.file, case.title):
            continue
        if not (file := Path(path).parent / case.file).exists():
            raise CrisisbriefError(f"{path} lists {case.file}, which is not there. Paths start at the cases file.")
        known = event_of(stem(file)) or answers.identify(case.title, ())
        event = answers.events[case.file] = deepcopy(answers.events[known]) if known else Event()
        event.title, event.hazard = case.title or event.title, case.hazard or event.hazard
        if texts := [text for text in case.references if text.strip()]:
            event.references["reference"] = Reference(texts)
        yield Case(case.file, partial(read, file), case.period, case.facts, known)


def _read_days(ids: Sequence[str], read: Read, event: Event) -> Reading:
    """Read the days in turn. Without a day list, each day runs from its first post to its last."""
    readings = [read(day) for day in ids]
    if not event.days:
        for day, reading in zip(ids, readings, strict=True):
            seconds = reading.posts["time"].dt.epoch("s").drop_nulls().to_list()
            if seconds:
                event.days.append(Day(datasets.dataset_event(day), "", day[-10:], min(seconds), max(seconds)))
    posts = pl.concat(reading.posts for reading in readings).unique("id", keep="first", maintain_order=True)
    skipped = sum((Counter(reading.tally.skipped) for reading in readings), Counter[str]())
    notices = tuple(notice for reading in readings for notice in reading.notices)
    return Reading(posts, Tally(read=len(posts), skipped=dict(skipped)), notices)


def _from_datasets(ids: Sequence[str], read: Read, answers: Answers, requests: bool) -> Iterator[Case]:
    days = defaultdict(set)
    for dataset in ids:
        days[datasets.dataset_event(dataset)].update(datasets.day_ids(dataset))
    for name, own in days.items():
        event = answers.events[name]
        if queries := datasets.queries_of(min(own)):
            event.queries = queries
            event.title = queries[0].get("event_title") or event.title
            event.hazard = hazard_of(queries[0].get("event_type")) or event.hazard
        if requests and not event.days:
            event.days = datasets.published_days(name)
        yield Case(name, partial(_read_days, sorted(own), read, event))


def _split(reading: Reading) -> dict[str | None, Reading]:
    """Posts are of one event, unless all have the track's ids and these name several."""
    events = events_of(reading.posts)
    if events.has_nulls() or events.n_unique() == 1:
        return {None if events.has_nulls() else events[0]: reading}
    parts = {name: reading.posts.filter(events == name) for name in sorted(set(events))}
    return {name: Reading(posts, Tally(read=len(posts)), reading.notices) for name, posts in parts.items()}


def from_inputs(
    inputs: Any, read: Read, answers: Answers, *, title: str | None, patterns: Sequence[str], requests: bool = False
) -> list[Case]:
    """The chosen events among the inputs. `requests` asks for the request ids of `ir_datasets` days."""
    if ids := _dataset_ids(inputs):
        cases = list(_from_datasets(ids, read, answers, requests))
    else:
        first = listed(inputs)[0]
        untracked = (
            answers.identify(title, patterns)
            or title
            or (stem(first) if isinstance(first, str | PathLike) else "posts")
        )
        cases = [Case(name or untracked, partial(_kept, part)) for name, part in _split(read(inputs)).items()]
    return [case for case in cases if chosen(patterns, case.name, answers.events[case.name].title)]


def _kept(reading: Reading) -> Reading:
    return reading
