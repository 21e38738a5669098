"""A report's lines, and when two of them say the same although the ranking or the quoted post has changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from typing import Literal

import msgspec
from msgspec.structs import replace

from crisisbrief.records import Claim, Entry, Fact, Figure, GroupReport, Lead, Period, Report, Status
from crisisbrief.select import likeness
from crisisbrief.text import numbers, words

Kind = Literal["lead", "fact", "figure", "status", "group", "language", "question"]

TYPES = {each.__name__: each for each in (Entry, Fact, Lead, Claim, Figure, Status, GroupReport)}
RELATED = 0.6  # share of the shorter text's words, for lines that have a source in common
COPIED = 0.85  # and for lines that have none


def overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))


def _nested(one: frozenset[str] | set[str], other: frozenset[str] | set[str]) -> bool:
    return one <= other or other <= one


@dataclass(frozen=True)
class Line:
    kind: Kind
    subject: str  # the figure's label, the shelter or road, the group or the language
    period: datetime | None  # its start
    entry: Entry

    @property
    def value(self) -> str:
        """The figure or the status. Other lines have none: they are their words."""
        entry = self.entry
        return entry.display if isinstance(entry, Claim) else entry.status if isinstance(entry, Status) else ""

    @cached_property
    def key(self) -> str:
        parts = self.kind, self.subject, self.period, self.value, self.entry.text, self.entry.sources[:1]
        return blake2b(msgspec.json.encode(parts), digest_size=8).hexdigest()

    @cached_property
    def sources(self) -> frozenset[str]:
        return frozenset(self.entry.sources)

    @cached_property
    def claim(self) -> likeness.Claim:
        return likeness.Claim.of(self.entry.text)

    def same_subject(self, other: "Line") -> bool:
        if self.kind != other.kind:
            return False
        if isinstance(self.entry, Status) and isinstance(other.entry, Status) and self.entry.kind != other.entry.kind:
            return False
        return _nested(set(words(self.subject)), set(words(other.subject)))

    def same_words(self, other: "Line") -> bool:
        """Whether both quote one statement. An article's sentences share their source, and are not one statement."""
        shared = overlap(self.claim.words, other.claim.words)
        if self.sources.isdisjoint(other.sources):  # a repost on a later day, perhaps cut off
            return shared >= COPIED and self.claim.supports(other.claim)
        if shared < RELATED or not _nested(numbers(self.entry.text), numbers(other.entry.text)):
            return False
        return _nested(self.claim.decisive, other.claim.decisive)

    def is_still(self, other: "Line") -> bool:
        """Whether `other` is this line in a later report. A later, different figure or status never is."""
        if not self.same_subject(other):
            return False
        if self.kind == "question":
            return True
        if self.value:
            both = numbers(self.value), numbers(other.value)
            agree = both[0] == both[1] if self.kind == "figure" else self.value == other.value
            return agree and not self.sources.isdisjoint(other.sources)
        if self.kind == "lead" and self.entry.sources[0] != other.entry.sources[0]:  # calls merge whatever their words
            return self.entry.sources[0] in other.sources or other.entry.sources[0] in self.sources
        return self.same_words(other)

    def to_json(self) -> str:
        """The line alone, without the earlier and rival ones that hang from it."""
        nested = {name: () for name in ("history", "rivals", "others") if hasattr(self.entry, name)}
        parts = self.kind, self.subject, self.period, type(self.entry).__name__, replace(self.entry, **nested)
        return msgspec.json.encode(parts).decode()

    @classmethod
    def from_json(cls, stored: str) -> "Line":
        kind, subject, period, name, entry = msgspec.json.decode(
            stored, type=tuple[Kind, str, datetime | None, str, msgspec.Raw]
        )
        return cls(kind, subject, period, msgspec.json.decode(entry, type=TYPES[name]))


def period_lines(period: Period, *, nested: bool = True) -> Iterator[Line]:
    """The lines that people read. `nested` ones are rival figures and other word on a status."""
    start = period.start
    yield from (Line("lead", "", start, lead) for lead in period.leads)
    for figure in period.figures:
        yield from (Line("figure", figure.label, start, claim) for claim in (figure, *figure.rivals * nested))
    for status in period.statuses:
        yield from (Line("status", status.subject, start, word) for word in (status, *status.others * nested))
    yield from (Line("fact", "", start, fact) for fact in period.shown_facts())
    for group in period.groups:
        yield from (Line("group", group.label, start, report) for report in group.reports)
        if group.follow_up:
            yield Line("question", group.label, start, group.follow_up)
    for language in period.languages:
        yield from (Line("language", language.name, start, entry) for entry in language.shown)


def report_lines(report: Report, *, nested: bool = True) -> Iterator[Line]:
    return (line for period in report.periods for line in period_lines(period, nested=nested))
