"""All that summaries are scored against: the track's files, plain texts, reference reports and judgments."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from crisisbrief.errors import CrisisbriefError
from crisisbrief.metrics.loading import File, lines_of, parse, stem, text_of
from crisisbrief.metrics.matching import USEFUL, Judgment
from crisisbrief.metrics.outputs import Ranking, joined, ranking_of, track_event
from crisisbrief.records import HAZARDS, Report
from crisisbrief.records.track import Day, event_of

Source = File | Report | Mapping[str, str]
OUTSIDE_NUMBER = r"(?:(?<!\d)|(?!\d))"
TRACK_FILE = "one of the track's files (topics, summaries, facts, days or queries) or a crisisbrief report"


@dataclass
class Reference:
    texts: list[str] = field(default_factory=list)  # of the whole event; scores are averaged over several
    days: dict[str, str] = field(default_factory=dict)  # by date or request id

    def of_day(self, day: Ranking) -> list[str]:
        return [self.days[key] for key in day.keys if key in self.days][:1]

    @classmethod
    def written(cls, rankings: Sequence[Ranking]) -> "Reference":
        """A method's facts as a reference."""
        texts = [joined((fact.text for fact in ranking.facts), "2023") for ranking in rankings]
        days = {key: text for ranking, text in zip(rankings, texts, strict=True) for key in ranking.keys if text}
        return cls([joined(filter(None, texts), "2023")] if any(texts) else [], days)


@dataclass
class Event:
    tracked: bool = False  # whether it is one of the track's
    title: str | None = None
    hazard: str | None = None
    queries: list[Any] | None = None
    days: list[Day] = field(default_factory=list)
    references: dict[str, Reference] = field(default_factory=lambda: defaultdict(Reference))
    depth: dict[str, int] = field(default_factory=dict)  # the number of NIST's facts in 2022, by date or request id
    judgments: dict[str, list[Judgment]] = field(default_factory=dict)  # by date or request id

    def is_track_day(self, ranking: Ranking) -> bool:
        return bool(ranking.request or (ranking.date and self.tracked))


class _NistFact(Struct):
    fact: str


class _Topic(Struct):
    """An event in any of the track's files. Each file fills other fields."""

    eventID: str
    title: str | None = None
    type: str | None = None
    queries: list[dict[str, Any]] | None = None
    summaryRequests: list[Day] = []
    factsByRequest: dict[str, list[_NistFact]] = {}
    nist: str | None = msgspec.field(default=None, name="nist.summary")
    ics: str | None = msgspec.field(default=None, name="ics.summary")
    wiki: str | None = msgspec.field(default=None, name="wiki.summary")


class _Judged(Struct):
    requestID: str
    fact: str
    label: str | None = None
    matches: tuple[str, ...] = ()


class _Pooled(Struct):
    """A pooled fact kept as a post, whose id begins with its request's."""

    id: str
    text: str
    time: str
    label_useful: bool


def hazard_of(event_type: str | None) -> str | None:
    return event_type.lower() if event_type and event_type.lower() in HAZARDS else None


def chosen(patterns: Sequence[str], *names: str | None) -> bool:
    """Whether one of the names holds one of the patterns, in any case and with whole numbers. None chooses all."""
    unanchored = (re.sub(r"\\[Zz]$", "", fnmatch.translate(pattern)) for pattern in patterns)
    found = (re.search(f"{OUTSIDE_NUMBER}{part}{OUTSIDE_NUMBER}", n, re.I) for part in unanchored for n in names if n)
    return not patterns or any(found)


class Answers:
    def __init__(self, sources: Iterable[Source] = (), judgments: Iterable[File] = ()) -> None:
        self.events: dict[str, Event] = defaultdict(Event)
        self.texts: dict[str, Reference] = {}  # these name no event
        self.years: set[str] = set()
        self._reports: list[tuple[str, Report]] = []
        for source in sources:
            self._add(source)
        for path in judgments:
            self._add_judgments(path)
        for event in self.events.values():
            _add_useful_facts(event)

    @property
    def days(self) -> dict[str, list[Day]]:
        return {name: event.days for name, event in self.events.items()}

    def identify(self, title: str | None, patterns: Sequence[str]) -> str | None:
        """The track's event that has this title, or else the only one that the patterns choose."""
        titles = {name: event.title or name for name, event in self.events.items() if event.tracked}
        found = [name for name, known in titles.items() if title and known.lower() == title.lower()]
        found = found or [name for name, known in titles.items() if patterns and chosen(patterns, name, known)]
        return found[0] if len(found) == 1 else None

    def assign(self, events: Sequence[str]) -> None:
        """Hand the plain texts and reference reports to the events that are being scored."""
        if not events:
            raise CrisisbriefError(
                "No event is left to score. --event must be part of an id, title or file name, with its numbers whole."
            )
        if self.texts and len(events) > 1:
            raise CrisisbriefError(
                f"The reference {next(iter(self.texts))} names no event, and there are {len(events)}. "
                "Choose one with --event, or list each event with its references in a cases file."
            )
        self.events[events[0]].references.update(self.texts)
        for place, report in self._reports:
            name = track_event(report) or self.identify(report.title, ()) or report.title
            if name not in events and len(events) > 1:
                raise CrisisbriefError(f"The reference {place} is about {name}, which is not among the events scored.")
            event = self.events[name if name in events else events[0]]
            written = Reference.written([ranking_of(period, event.days) for period in report.periods])
            event.references[report.method if report.method not in event.references else place] = written

    def _add(self, source: Source) -> None:
        if isinstance(source, Report):
            self._reports.append((source.title, source))
        elif isinstance(source, Mapping):
            for name, text in source.items():
                self._add_text(name, text)
        elif (path := Path(source)).is_dir():
            if not (files := sorted([*path.glob("*.json"), *path.glob("*.json.gz"), *path.glob("*.txt")])):
                raise CrisisbriefError(f"The folder {path} holds no .json, .json.gz or .txt file to score against.")
            for file in files:
                self._add(file)
        elif ".json" in path.suffixes:
            self._add_json(parse(text_of(path), object, path, "JSON"), path)
        else:
            self._add_text(str(path) if stem(path) in self.texts else stem(path), text_of(path))

    def _add_text(self, name: str, text: str) -> None:
        if not text.strip():
            raise CrisisbriefError(f"The reference {name} is empty, so nothing can be scored against it.")
        self.texts[name] = Reference([text])

    def _add_json(self, content: Any, path: Path) -> None:
        match content:
            case {"periods": _}:
                self._reports.append((str(path), parse(content, Report, path, "a crisisbrief report")))
            case [{"requestID": _}, *_]:
                self._add_days(parse(content, list[Day], path, "one of the track's day lists"))
            case {"title": dict(titles)}:  # 2023: column, then event, then value
                columns = parse(content, dict[str, dict[str, Any]], path, TRACK_FILE)
                rows = [
                    {key: values.get(name) for key, values in columns.items()} | {"eventID": name} for name in titles
                ]
                self._add_topics(parse(rows, list[_Topic], path, TRACK_FILE), "2023")
            case _:
                self._add_topics(parse(content, list[_Topic], path, TRACK_FILE), "2022")

    def _add_days(self, days: Iterable[Day]) -> None:
        for day in days:
            if all(known.request != day.request for known in self.events[day.event].days):
                self.events[day.event].days.append(day)

    def _add_topics(self, topics: Iterable[_Topic], year: str) -> None:
        for topic in topics:
            event = self.events[topic.eventID]
            event.tracked = True
            event.title = topic.title or event.title
            event.hazard = hazard_of(topic.type) or event.hazard
            event.queries = topic.queries or event.queries
            self._add_days(topic.summaryRequests)
            self._add_nist_facts(event, topic)
            for name, text in {f"nist-{year}": topic.nist, "ics-209": topic.ics, f"wiki-{year}": topic.wiki}.items():
                if text and text.strip():
                    event.references[name].texts = [text]
                    self.years.add(year)

    def _add_nist_facts(self, event: Event, topic: _Topic) -> None:
        daily = []
        for day in topic.summaryRequests:
            if facts := topic.factsByRequest.get(day.request):
                daily.append(joined((fact.fact for fact in facts), "2022"))
                event.references["nist-2022"].days |= dict.fromkeys((day.date, day.request), daily[-1])
                event.depth |= dict.fromkeys((day.date, day.request), len(facts))
        if daily and not event.references["nist-2022"].texts:
            event.references["nist-2022"].texts = [joined(daily, "2022")]

    def _add_judgments(self, path: File) -> None:
        for number, line in enumerate(lines_of(path), 1):
            if line.strip():
                request, date, judgment = _judgment(line, f"{path}, line {number},")
                if (name := event_of(request)) is None:
                    raise CrisisbriefError(f"{path}, line {number}: {request!r} is not one of the track's request ids.")
                event = self.events[name]
                day = event.judgments.setdefault(request, [])
                day.append(judgment)
                if date := date or next((known.date for known in event.days if known.request == request), None):
                    event.judgments[date] = day


def _add_useful_facts(event: Event) -> None:
    """NIST's 2023 reference for a day is the facts that its assessors found useful."""
    useful = {key: [each.fact for each in day if each.label == USEFUL] for key, day in event.judgments.items()}
    if days := {key: joined(dict.fromkeys(facts), "2023") for key, facts in useful.items() if facts}:
        reference = event.references["nist-2023"]
        reference.days = days
        reference.texts = reference.texts or [joined((text for key, text in days.items() if event_of(key)), "2023")]


def _judgment(line: str, place: str) -> tuple[str, str | None, Judgment]:
    """A line's request, its date if it gives one, and what was judged."""
    expected = "a judgment with requestID, fact, and label or matches"
    record = parse(line, dict[str, Any], place, expected)
    if "label_useful" in record:
        post = parse(record, _Pooled, place, expected)
        label = USEFUL if post.label_useful else "NOT_USEFUL"
        return "-".join(post.id.split("-")[:3]), post.time[:10], Judgment(post.text, label, (post.id,))
    judged = parse(record, _Judged, place, expected)
    return judged.requestID, None, Judgment(judged.fact, judged.label, judged.matches)
