"""What people read, in order. The terminal, Markdown, Word and the page all follow this outline."""

from msgspec import Struct

from crisisbrief.records import Report
from crisisbrief.render import wording
from crisisbrief.render.front import Front, first_page
from crisisbrief.render.incident import Incident
from crisisbrief.render.lines import Liner, Section
from crisisbrief.render.sections import period_sections, whole_sections
from crisisbrief.render.wording import count


class Chapter(Struct, frozen=True, kw_only=True):
    """The full lists, or one period."""

    index: int  # in `Report.periods`; the full lists are the latest period's
    heading: str
    count: str = ""
    notices: tuple[str, ...] = ()
    sections: tuple[Section, ...]


class Outline(Struct, frozen=True, kw_only=True):
    kicker: str
    title: str
    about: tuple[str, ...]
    notices: tuple[str, ...]  # of the whole report
    front: Front | None  # None, like `lists`, where only an earlier period is asked for
    lists: Chapter | None
    days: tuple[Chapter, ...]  # latest first
    footnotes: tuple[str, ...]

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        return (self.lists, *self.days) if self.lists else self.days


def _day(incident: Incident, index: int) -> Chapter:
    period = incident.report.periods[index]
    return Chapter(
        index=index,
        heading=incident.clock.span(period),
        count=count(period.posts, "post"),
        notices=period.notices,
        sections=period_sections(Liner(period, incident.clock), incident if index == incident.index else None),
    )


def outline(report: Report, period: int | None = None) -> Outline:
    """All of the report, or only the period at index `period`."""
    timed = any(each.start for each in report.periods)
    about = (
        wording.READERS[report.audience],
        "Title inferred from the posts" if report.title_inferred else "",
        wording.tally(report.tally),
        f"Times in {report.timezone}" if timed else "No post has a time, so the latest word cannot be told",
    )
    number = "" if report.number is None else f" no. {report.number}"
    notices = ((wording.CONTACTS_SHOWN,) if report.audience is None else ()) + report.notices
    front, lists, days = None, None, []
    if report.periods:
        incident = Incident(report)
        days = [_day(incident, index) for index in (report.latest_first() if period is None else [period])]
        if period in (None, incident.index):
            front = first_page(incident, notices + incident.period.notices)
            lists = Chapter(index=incident.index, heading="Full lists", sections=whole_sections(incident))
    return Outline(
        kicker=f"Situation report{number}" + (f" · {report.hazard}" if report.hazard != "general" else ""),
        title=report.title,
        about=tuple(filter(None, about)),
        notices=notices,
        front=front,
        lists=lists,
        days=tuple(days),
        footnotes=(
            f"{wording.CAUTION} Method: {report.method}.",
            *([wording.AUDIENCES[report.audience]] if report.audience else []),
        ),
    )
