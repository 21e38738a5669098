"""The whole incident as a report holds it: the latest period's lists, and the overview if it has one."""

import re
from collections.abc import Iterator

from crisisbrief.records import Development, Entry, Fact, Overview, Period, Report
from crisisbrief.render.lines import Liner
from crisisbrief.render.wording import Clock

STATUS_KINDS = {"evacuation": "Evacuations", "shelter": "Shelters", "road": "Roads", "service": "Services"}
# These words never make a claim. They only keep "none found" off a page that speaks of the thing.
SPOKEN_OF = {
    "evacuation": r"\bevacu",
    "shelter": r"\bshelter|\b(?:relief|evacuation|reception|welfare) (?:camp|cent)",
    "road": r"\b(?:road|bridge|highway|hwy|motorway|freeway)s?\b",
    "service": r"\b(?:power|electricity|outages?|blackouts?|water supply|boil|phone lines?|telecom\w*|internet)\b",
    "dead": r"\b(?:dead|deaths?|died|kill(?:s|ed)|fatalit\w+)\b",
    "injured": r"\b(?:injur\w+|wounded|hurt)\b",
    "missing": r"\b(?:missing|unaccounted)\b",
}


def parts_of(report: Report) -> list[Period | Overview]:
    """All that holds entries."""
    return [*report.periods, report.overview] if report.overview else [*report.periods]


class Incident:
    def __init__(self, report: Report) -> None:
        self.report, self.clock = report, Clock(report)
        self.index = report.latest_first()[0]
        self.period = report.periods[self.index]
        self.liner = Liner(self.period, self.clock)
        self.posts = sum(period.posts for period in report.periods)
        overview = report.overview or Overview(as_of=None, groups=self.period.groups)
        self.summary, self.developments = overview.summary, overview.developments
        self.groups, self._unnamed = overview.groups, overview.unnamed
        self.order, self.notes = overview.order, overview.notes

    def told(self) -> Iterator[tuple[Fact | Development, float, bool]]:
        """What may be a main development, in reading order, with its importance and whether it is new.

        Without an overview, these are each period's new facts, and a busy period's count for more.
        """
        if self.report.overview:
            yield from ((fact, 0, not fact.carried) for fact in self.period.shown_facts() if fact.is_pinned)
            yield from ((each, each.importance, each.new) for each in self.developments)
            return
        for period in self.report.periods:
            for fact in period.shown_facts():
                if fact.section == "new" or fact.is_pinned:
                    yield fact, fact.importance * period.posts**0.5, period is self.period

    def word_on(self, kind: str) -> Entry | None:
        """The best word on a kind of status or figure that names no subject, or gives no total."""
        told = sorted(self.told(), key=lambda each: -each[1])
        entries = (*(entry for entry, _, _ in told), *self.summary, *self.period.shown_facts())
        return self._unnamed.get(kind) or next((e for e in entries if re.search(SPOKEN_OF[kind], e.text, re.I)), None)
