"""What gets scored: one method's ranked facts for each period of an event."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta

from msgspec import Struct

from crisisbrief.records import Fact, GroupSection, Period, Report
from crisisbrief.records.scores import Seen
from crisisbrief.records.track import Day, event_of


class Ranking(Struct, frozen=True, kw_only=True):
    facts: tuple[Fact, ...] = ()  # most important first
    request: str | None = None
    date: str | None = None  # set only if the period is one whole day
    start: datetime | None = None
    end: datetime | None = None
    sections: tuple[GroupSection, ...] = ()
    notices: tuple[str, ...] = ()
    cost: dict[str, float] = {}

    @property
    def keys(self) -> list[str]:
        """The names that references and judgments may know this day by."""
        return [key for key in (self.date, self.request) if key]

    @property
    def label(self) -> str:
        return self.keys[0] if self.keys else self.start.isoformat(" ", "minutes") if self.start else "undated"


class Output(Struct, frozen=True, kw_only=True):
    method: str
    event: str
    rankings: tuple[Ranking, ...] = ()  # oldest first
    failure: str | None = None
    seen: tuple[Seen, ...] = ()
    held_out: bool = False  # ranked by weights that were fitted without this event, unlike those of `report`


def _date(period: Period, days: Sequence[Day]) -> str | None:
    if period.start is None or period.end is None:
        return None
    if day := next((day for day in days if (day.start, day.end) == (period.start, period.end)), None):
        return day.date
    whole_day = period.start.time() == period.end.time() == time() and period.end - period.start < timedelta(hours=26)
    return period.start.date().isoformat() if whole_day else None


def ranking_of(period: Period, days: Sequence[Day] = ()) -> Ranking:
    return Ranking(
        facts=period.facts,
        request=period.request,
        date=_date(period, days),
        start=period.start,
        end=period.end,
        sections=period.groups,
        notices=period.notices,
    )


def blank(day: Day) -> Ranking:
    return Ranking(request=day.request, date=day.date, start=day.start, end=day.end)


def track_event(report: Report) -> str | None:
    """The track's event that a report is about, if its requests or sources name exactly one."""
    ids = [period.request or "" for period in report.periods]
    ids += [source for period in report.periods for fact in period.facts for source in fact.sources[:1]]
    events = set(filter(None, map(event_of, ids)))
    return events.pop() if len(events) == 1 else None


def joined(texts: Iterable[str], protocol: str) -> str:
    """Facts as one text, as that year's scoring joined them."""
    return " ".join(texts) if protocol == "2022" else ". ".join(texts).replace("..", ".")
