"""The whole report under the reviewers' decisions. Every page and export is made from the result."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TypeVar, cast

from msgspec.structs import asdict, replace

from crisisbrief.api.analysis import POSTS_AN_ENTRY
from crisisbrief.desk.review.lines import Kind, Line, period_lines
from crisisbrief.desk.review.rulings import Ruling, Rulings
from crisisbrief.records import (
    Claim,
    Entry,
    Fact,
    Figure,
    Graph,
    GroupReport,
    GroupSection,
    Lead,
    Period,
    Report,
    Status,
)
from crisisbrief.render.outline import latest_first
from crisisbrief.render.wording import count, nothing_found
from crisisbrief.text import numbers

E = TypeVar("E", bound=Entry)


class Review:
    def __init__(self, rulings: Rulings) -> None:
        self.rulings = rulings
        self.originals: dict[str, Line] = {}  # what a line was before the review, by its key after it
        self._start: datetime | None = None  # of the period in hand
        self._pinned: dict[int, Line] = {}  # each pinned line as it last stood, by decision

    def report(self, report: Report) -> Report:
        if not self.rulings.standing:
            return report
        latest = latest_first(report)[0]
        periods = tuple(self._period(period, index == latest) for index, period in enumerate(report.periods))
        cited = {id for period in periods for entry in period.entries() for id in entry.sources[:POSTS_AN_ENTRY]}
        return replace(report, periods=periods, posts=dict(self.rulings.posts(cited)))

    def _each(self, kind: Kind, subject: str, entries: Iterable[E]) -> tuple[E, ...]:
        kept = []
        for entry in entries:
            line = Line(kind, subject, self._start, entry)
            if shown := self.rulings.apply(line):
                self.originals[Line(kind, subject, self._start, shown).key] = line
                kept.append(cast(E, shown))
        return tuple(kept)

    def _period(self, period: Period, latest: bool) -> Period:
        self._start = period.start
        for ruling in self.rulings.standing:
            if ruling.decision.action == "pin":
                period = self._with_pinned(period, ruling, latest)
        return replace(
            period,
            facts=self._each("fact", "", period.facts),
            further=self._each("fact", "", period.further),
            leads=self._each("lead", "", period.leads),
            figures=tuple(filter(None, map(self._figure, period.figures))),
            statuses=tuple(filter(None, map(self._status, period.statuses))),
            groups=tuple(self._group(group, period.posts) for group in period.groups),
            languages=tuple(
                replace(each, shown=self._each("language", each.name, each.shown)) for each in period.languages
            ),
            graph=period.graph and self._graph(period.graph),
            notices=(*period.notices, *self._notices(period)),
        )

    def _notices(self, period: Period) -> Iterator[str]:
        """What the review hides must not pass for silence."""
        lines = list(period_lines(period))
        if struck := sum(self.rulings.apply(line) is None for line in lines):
            yield f"Review took out {count(struck, 'line')}, struck as wrong or repeating what was struck or corrected."
        if again := dict.fromkeys(line.subject for line in lines if line.value and self.rulings.is_challenged(line)):
            yield f"New posts again report what a reviewer struck or corrected, on: {'; '.join(again)}. Check it anew."

    def _with_pinned(self, period: Period, ruling: Ruling, latest: bool) -> Period:
        """A pinned line stays, unless its alert was withdrawn or there is later word on its figure or subject."""
        lines, pinned = list(period_lines(period)), self._pinned.get(ruling.decision.id, ruling.line)
        if shown := next((line for line in lines if self.rulings.owns(ruling, line)), None):
            self._pinned[ruling.decision.id] = shown
        if shown or not (latest or ruling.line.period == period.start) or self.rulings.apply(pinned) is None:
            return period
        superseded = pinned.value and any(map(pinned.same_subject, lines))
        if superseded or not (present := self.rulings.posts(pinned.entry.sources)):
            return period
        sources = tuple(id for id in pinned.entry.sources if id in present)
        entry = replace(pinned.entry, sources=sources, carried=pinned.entry.carried or pinned.period != period.start)
        if isinstance(entry, Fact):
            facts, further = (
                [fact for fact in each if not pinned.is_still(Line("fact", "", None, fact))]
                for each in (period.facts, period.further)
            )
            entry = replace(entry, section="lifelines" if entry.carried else entry.section)
            return replace(period, facts=(entry, *facts), further=tuple(further))
        if isinstance(entry, Lead):
            return replace(period, leads=(entry, *period.leads))
        if isinstance(entry, Figure):
            return replace(period, figures=(*period.figures, replace(entry, trend=None)))
        if isinstance(entry, Status):
            return replace(period, statuses=(replace(entry, conflicting=False), *period.statuses))
        return _with_pinned_voice(period, pinned.subject, entry)

    def _figure(self, figure: Figure) -> Figure | None:
        """If the headline is struck, the last value before it stands, with its own time."""
        head = self._each("figure", figure.label, [figure])
        history, rivals = (self._each("figure", figure.label, claims) for claims in (figure.history, figure.rivals))
        if not head:
            earlier = history[-1:] if figure.history else tuple(sorted(rivals, key=lambda claim: claim.value)[-1:])
            if not earlier:
                return None
            others = tuple(rival for rival in rivals if rival is not earlier[0])
            return replace(figure, **_claim(earlier[0]) | {"carried": True}, trend=None, history=history, rivals=others)
        shown = replace(head[0], history=history, rivals=rivals)
        if [claim.value for claim in (shown, *history)] != [claim.value for claim in (figure, *figure.history)]:
            shown = replace(shown, trend=None)
        gone = {rival.display for rival in figure.rivals} - {rival.display for rival in rivals}
        if not figure.history and shown.mark != "corrected" and any(numbers(d) < numbers(shown.display) for d in gone):
            line = self.originals[Line("figure", figure.label, self._start, shown).key]
            shown = replace(shown, display=shown.display.partition(" to ")[2])  # the range has lost its lower end
            self.originals[Line("figure", figure.label, self._start, shown).key] = line
        return shown

    def _status(self, status: Status) -> Status | None:
        """If the latest word is struck, the word before it stands."""
        head, others = (self._each("status", status.subject, each) for each in ([status], status.others))
        if not head:
            if not others:
                return None
            *before, last = sorted(others, key=lambda other: other.time.timestamp() if other.time else 0)
            return replace(last, carried=True, others=tuple(before), conflicting=status.conflicting and bool(before))
        return replace(head[0], others=others, conflicting=head[0].conflicting and bool(others))

    def _group(self, group: GroupSection, posts: int) -> GroupSection:
        reports = self._each("group", group.label, group.reports)
        question = self._each("question", group.label, filter(None, [group.follow_up]))
        cited = [id for report in reports for id in report.sources]
        dropped = {id for report in group.reports for id in report.sources} | self.rulings.struck_posts
        sources = tuple(dict.fromkeys([*cited, *(id for id in group.sources if id not in dropped)]))
        group, before = replace(group, reports=reports, follow_up=next(iter(question), None)), group
        if set(sources) == set(before.sources) and all(report.mark != "corrected" for report in reports):
            return group
        # The summary of who and where may rest on what was struck.
        text = f"Reported in {count(len(sources), 'post')}." if sources else nothing_found("reports", posts)
        return replace(group, text=text, sources=sources, posts=len(sources))

    def _graph(self, graph: Graph) -> Graph:
        struck = self.rulings.struck_posts
        nodes = tuple(node for node in graph.nodes if not (node.sources and struck.issuperset(node.sources)))
        ids = {node.id for node in nodes}
        return Graph(nodes, tuple(edge for edge in graph.edges if edge.source in ids and edge.target in ids))


def _claim(claim: Claim) -> dict[str, object]:
    return {name: value for name, value in asdict(claim).items() if name in Claim.__struct_fields__}


def _with_pinned_voice(period: Period, subject: str, entry: Entry) -> Period:
    """With the entry under its group or language."""
    if isinstance(entry, GroupReport):
        groups = (replace(g, reports=(entry, *g.reports)) if g.label == subject else g for g in period.groups)
        return replace(period, groups=tuple(groups))
    languages = (
        replace(each, shown=(entry, *each.shown)) if each.name == subject else each for each in period.languages
    )
    return replace(period, languages=tuple(languages))
