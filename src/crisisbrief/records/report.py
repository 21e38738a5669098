"""The report that every renderer reads."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, TypeVar

from msgspec import Struct

from crisisbrief.records.core import Entry, Graph, Post, Tally
from crisisbrief.records.people import GroupSection, Language, Lead
from crisisbrief.records.state import County, Figure, Gap, Status

FORMAT = 1
POSTS_AN_ENTRY = 10  # a report names every source, and carries the text of this many
TOPICS = ("cause", "impact", "declaration", "health", "lifeline", "warning", "need", "response", "funding")

SECTIONS = ("summary", "figures", "leads", "statuses", "developments", "groups")  # of the first page


class Fact(Entry, frozen=True, kw_only=True):
    importance: float
    queries: tuple[str, ...] = ()
    generated: bool = False
    groups: tuple[str, ...] = ()
    lifeline: str | None = None
    # Where people read it: "new" or "lifelines". None if it is doubtful, told before, or shown by another section.
    section: str | None = "lifelines"


class Development(Entry, frozen=True, kw_only=True):
    """A whole statement of one thing that has happened."""

    topic: str  # one of `TOPICS`
    importance: float  # what the first page leaves out for lack of room is the least important
    new: bool = False  # first said in the last period


class Overview(Struct, frozen=True, kw_only=True):
    """The whole incident so far. Its figures, leads and statuses are those of the latest period."""

    as_of: datetime | None  # of the last post that is counted
    summary: tuple[Entry, ...] = ()  # sentences composed from claims
    developments: tuple[Development, ...] = ()  # in reading order
    groups: tuple[GroupSection, ...] = ()
    # For "evacuation", "shelter", "road" and "service": the best word on it that names no subject.
    unnamed: dict[str, Entry] = {}
    order: tuple[str, ...] = ()  # of `SECTIONS`, if a reviewer has chosen one
    notes: dict[str, str] = {}  # a reviewer's own, by section

    def entries(self) -> Iterator[Entry]:
        yield from (*self.summary, *self.developments, *self.unnamed.values())
        for group in self.groups:
            yield from group.lines()


class Period(Struct, frozen=True, kw_only=True):
    start: datetime | None  # None for posts without times
    end: datetime | None
    posts: int
    request: str | None = None  # the CrisisFACTS request, where the periods are the track's days
    facts: tuple[Fact, ...]
    further: tuple[Fact, ...] = ()  # facts that people read, beyond the ranking; their importance is on its scale
    leads: tuple[Lead, ...] = ()
    earlier_leads: int = 0  # open leads that only earlier periods list
    figures: tuple[Figure, ...] = ()
    parts: tuple[Figure, ...] = ()  # counts for one place or one kind of people, largest first for each label
    feared: tuple[Figure, ...] = ()  # counts that are feared, forecast or unconfirmed, and above any headline
    statuses: tuple[Status, ...] = ()
    groups: tuple[GroupSection, ...] = ()
    languages: tuple[Language, ...] = ()
    gaps: tuple[Gap, ...] = ()
    notices: tuple[str, ...] = ()
    graph: Graph | None = None

    def shown_facts(self) -> list[Fact]:
        """The facts that people read, most important first."""
        shown = (fact for fact in (*self.facts, *self.further) if fact.section)
        return sorted(shown, key=lambda fact: -fact.importance)

    def entries(self) -> Iterator[Entry]:
        """Every cited line, nested ones included."""
        yield from (*self.facts, *self.further)
        for lead in self.leads:
            yield from (lead, *filter(None, [lead.update]))
        for figure in (*self.figures, *self.parts, *self.feared):
            yield from (figure, *figure.rivals, *figure.history)
        for status in self.statuses:
            yield from (status, *status.others)
        for group in self.groups:
            yield from group.lines()
        for language in self.languages:
            yield from language.shown


class Report(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    title: str
    title_inferred: bool = False
    hazard: str
    method: str
    timezone: str
    number: int | None = None  # set when the desk publishes it
    audience: Literal["responders", "public"] | None = None  # whom this copy is for; None while nothing is hidden
    tally: Tally
    periods: tuple[Period, ...]  # oldest first
    overview: Overview | None = None  # None in reports that version 0.2 stored
    volume: tuple[tuple[datetime, int], ...] = ()  # posts in each hour that has any
    quiet_counties: tuple[County, ...] | None = None  # None if no vulnerability file was given
    notices: tuple[str, ...] = ()
    public_notices: tuple[str, ...] | None = None  # in place of `notices`, where those say whom a lead is about
    posts: dict[str, Post] = {}  # the leading sources of every entry, by id

    def latest_first(self) -> list[int]:
        """The periods' indices as they are read. Posts without times come last."""
        return sorted(range(len(self.periods)), key=lambda index: (self.periods[index].start is None, -index))

    @property
    def latest(self) -> Period:
        return self.periods[self.latest_first()[0]]


AnyReport = TypeVar("AnyReport", bound=Report)
