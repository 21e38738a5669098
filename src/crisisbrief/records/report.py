"""The report that every renderer reads."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from crisisbrief.records.core import Entry, Graph, Post, Tally
from crisisbrief.records.people import GroupSection, Language, Lead
from crisisbrief.records.state import County, Figure, Gap, Status

FORMAT = 1


class Fact(Entry, frozen=True, kw_only=True):
    importance: float
    queries: tuple[str, ...] = ()
    generated: bool = False
    groups: tuple[str, ...] = ()
    lifeline: str | None = None
    # Where people read it: "new" or "lifelines". None if it is doubtful, told before, or shown by another section.
    section: str | None = "lifelines"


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
        for figure in self.figures:
            yield from (figure, *figure.rivals, *figure.history)
        for status in self.statuses:
            yield from (status, *status.others)
        for group in self.groups:
            yield from (*group.reports, *filter(None, [group.follow_up]))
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
    tally: Tally
    periods: tuple[Period, ...]  # oldest first
    volume: tuple[tuple[datetime, int], ...] = ()  # posts in each hour that has any
    quiet_counties: tuple[County, ...] | None = None  # None if no vulnerability file was given
    notices: tuple[str, ...] = ()
    posts: dict[str, Post] = {}  # the leading sources of every entry, by id
