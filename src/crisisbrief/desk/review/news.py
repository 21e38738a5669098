"""What a report says that the last published one did not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from crisisbrief.desk.records import Decision, Publication
from crisisbrief.desk.review.lines import Line, period_lines, report_lines
from crisisbrief.records import Fact, Period, Report
from crisisbrief.render.outline import latest_first
from crisisbrief.render.wording import Clock, capital, count

LISTED = 8  # changed figures and statuses that the notice spells out
NOUNS = {"lead": "new life-safety lead", "fact": "new fact", "group": "new line on vulnerable groups"}


class Told:
    """Lines that readers already have."""

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self._by_source: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            self.add(line)

    def add(self, line: Line) -> None:
        for source in line.sources:
            self._by_source[source].append(line)

    def holds(self, line: Line) -> bool:
        earlier = (told for source in line.sources for told in self._by_source.get(source, ()))
        if line.entry.mark == "corrected":
            return any(told.entry.text == line.entry.text for told in earlier)
        return any(told.is_still(line) or (line.kind != "lead" and told.same_words(line)) for told in earlier)


def _latest(report: Report) -> Period:
    return report.periods[latest_first(report)[0]]


def _changed_values(report: Report, previous: Report) -> Iterator[str]:
    before, after = (
        [line for line in period_lines(_latest(r), nested=False) if line.value] for r in (previous, report)
    )
    for line in after:
        was = [other.value for other in before if other.same_subject(line)]
        if line.value not in was:
            yield f"{capital(line.subject)}: {line.value} " + (f"(was {was[0]})" if was else "(new)")


def _new_lines(report: Report, previous: Report) -> Iterator[str]:
    told, latest = Told(report_lines(previous)), _latest(report).start
    fresh: dict[str, list[Line]] = defaultdict(list)
    for period in (report.periods[index] for index in latest_first(report)):
        for line in period_lines(period):
            if line.kind in NOUNS and not told.holds(line):
                fresh[line.kind].append(line)
                told.add(line)
    for kind, noun in NOUNS.items():
        if lines := fresh[kind]:
            earlier = sum(line.period != latest for line in lines)
            plural = noun.replace("line", "lines") if kind == "group" else ""
            yield count(len(lines), noun, plural) + f" ({earlier:,} under earlier periods)" * bool(earlier)


def _retractions(previous: Report, decisions: Sequence[Decision]) -> Iterator[str]:
    told = Told(report_lines(previous))
    for action, done in (("strike", "struck as wrong"), ("correct", "corrected"), ("handle", "marked as handled")):
        if lines := sum(each.action == action and told.holds(Line.from_json(each.line)) for each in decisions):
            yield f"{count(lines, 'line')} of that report {done}"


def changes(report: Report, previous: Report, publication: Publication, decisions: Sequence[Decision]) -> list[str]:
    """In a few words each, the weightiest first."""
    since = [decision for decision in decisions if decision.time > publication.time and not decision.undone]
    values, more = list(_changed_values(report, previous)), report.tally.read - previous.tally.read
    return [
        *_new_lines(report, previous),
        *values[:LISTED],
        *[count(len(values) - LISTED, "more changed figure or status", "more changed figures or statuses")]
        * (len(values) > LISTED),
        *_retractions(previous, since),
        *[f"{count(more, 'more post')} read"] * (more > 0),
    ]


def with_news(report: Report, previous: Report, publication: Publication, changed: Sequence[str]) -> Report:
    """The report with only untold facts under "What is new", and a notice of all that has changed."""
    told, clock = Told(report_lines(previous)), Clock(report)

    def placed(fact: Fact) -> Fact:
        if fact.section is None:
            return fact
        return replace(fact, section="lifelines" if told.holds(Line("fact", "", None, fact)) else "new")

    periods = tuple(
        replace(period, facts=tuple(map(placed, period.facts)), further=tuple(map(placed, period.further)))
        for period in report.periods
    )
    notice = f"Since report no. {publication.number} ({clock.dated(publication.time)}): "
    return replace(report, periods=periods, notices=(f"{notice}{'; '.join(changed) or 'no change'}.", *report.notices))
