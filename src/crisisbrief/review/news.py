"""What has changed since an earlier report."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple

from msgspec.structs import replace

from crisisbrief.records import Development, Entry, Fact, Lead, Report
from crisisbrief.records.lines import QUOTING, Line
from crisisbrief.records.report import AnyReport
from crisisbrief.records.review import Publication
from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.wording import Clock, capital, clip, count
from crisisbrief.review.lines import report_lines, rewritten
from crisisbrief.review.marks import Marks
from crisisbrief.review.older import keyed
from crisisbrief.situation.review.reach import is_excerpt

LISTED = 8  # changes of one sort that are spelt out, except withdrawals
QUOTED = 14  # words by which a line is named
OLDER = "That report was written by an earlier version, whose lines may differ."


class Change(NamedTuple):
    text: str
    public: str  # without whom it is about


def _open(text: str) -> Change:
    return Change(text, text)


def _some(changes: Sequence[Change], what: str) -> list[Change]:
    more = len(changes) - LISTED
    return [*changes[:LISTED], *[_open(f"{more:,} more {what}")] * (more > 0)]


class Told:
    """Leads or facts that readers already have."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._by_source: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            self.add(line)

    def add(self, line: Line) -> None:
        for source in line.entry.sources:
            self._by_source[source].append(line)

    def find(self, line: Line) -> Line | None:
        text, citing = line.entry.text, [x for source in line.entry.sources for x in self._by_source.get(source, ())]
        if line.kind == "lead":
            return min(citing, key=lambda each: each.entry.key != line.entry.key, default=None)
        return next((x for x in citing if is_excerpt(text, x.entry.text) or is_excerpt(x.entry.text, text)), None)


def _quoted(line: Line) -> str:
    return f"“{clip(hide_contacts(line.entry.text, lead=True), QUOTED)}”"


def _on_lead(what: str, line: Line) -> Change:
    lead = line.entry
    where = hide_contacts(lead.address, lead=True) if isinstance(lead, Lead) else ""
    return Change(f"lead {what}: {where or _quoted(line)}", f"a lead {what}")


class News(Generic[AnyReport]):
    def __init__(
        self, report: AnyReport, previous: Report, marks: Marks, is_real: Callable[[Line], bool] = bool
    ) -> None:
        """`is_real` says whether a post or a decision can have changed a line, and not only an upgrade."""
        self.report, self.previous, self._marks, self._is_real = report, previous, marks, is_real
        self._now, self._before = report_lines(report), list(map(keyed, report_lines(previous)))
        self._told = Told(line for line in self._before if line.kind in QUOTING)

    def _standing(self, *kinds: str) -> Iterator[list[Line]]:
        """The latest period's lines, before and now."""
        for lines, start in ((self._before, self.previous.latest.start), (self._now, self.report.latest.start)):
            yield [line for line in lines if line.kind in kinds and line.period == start and line.role != "other"]

    def _is_struck(self, line: Line) -> bool:
        rulings = (each for each in self._marks.docket.on(line) if each.action == "strike")
        return any(each.line.value == line.value or line.entry.mark == "corrected" for each in rulings)

    def _values(self) -> tuple[list[Change], list[Change]]:
        """Figures and statuses: those withdrawn, and those that have changed."""

        def name(line: Line) -> str:
            scope = getattr(line.entry, "scope", "") if line.role == "part" else line.role
            return capital(line.subject) + f" ({scope})" * bool(scope)

        before, now = (
            {heading: line for line in lines for heading in self._marks.docket.headings(line)}
            for lines in self._standing("figure", "status")
        )
        withdrawn, changed = [], []
        for heading, was in before.items():
            line = now.get(heading)
            differs = line is None or line.value != was.value
            if differs and self._is_real(was) and (self._is_struck(was) or not (line or was.role)):
                withdrawn.append(_open(f"withdrawn: {name(was)}, {was.value}"))
        for heading, line in now.items():
            earlier = before.get(heading)
            why = {"corrected": ", corrected", "overrode": ", which a reviewer gave"}.get(line.entry.mark or "", "")
            if self._is_real(line) and (earlier is None or earlier.value != line.value):
                changed.append(
                    _open(f"{name(line)}: {line.value} ({f'was {earlier.value}{why}' if earlier else 'new'})")
                )
        return withdrawn, changed

    def _leads(self) -> tuple[list[Change], list[Change], list[Change]]:
        """Those withdrawn; those reopened or new; and those closed."""
        before, now = self._standing("lead")
        told, listed, new, reopened, closed = Told(before), Told(now), 0, [], []
        for line in filter(self._is_real, now):
            lead, was = line.entry, (found := told.find(line)) and found.entry
            assert isinstance(lead, Lead)
            again = lead.mark == "reopened" and not (isinstance(was, Lead) and was.mark == "reopened")
            if lead.is_open and (again or (isinstance(was, Lead) and not was.is_open)):
                reopened.append(_on_lead("reopened", line))
            elif not isinstance(was, Lead):
                new += 1
            elif was.is_open and (not lead.is_open or lead.outcome != was.outcome):
                closed.append(_on_lead("closed as handled" if lead.mark == "handled" else _ending(lead), line))
        gone = [_on_lead("withdrawn", line) for line in before if not listed.find(line) and self._is_real(line)]
        return gone, [*reopened, *[_open(count(new, "new life-safety lead"))] * bool(new)], closed

    def _withdrawn_words(self) -> Iterator[Change]:
        """A fact that has only dropped out of the ranking is not withdrawn."""
        shown = Told(line for line in self._now if line.kind in QUOTING)
        listed = Told(line for line in self._before if line.value and self._is_struck(line))  # named by their values
        absent = [line for line in self._before if line.kind in QUOTING and not shown.find(line)]
        present = self._marks.posts({line.entry.sources[0] for line in absent})
        for line in absent:
            entry = line.entry
            gone = entry.sources[0] not in present or entry.mark == "corrected"
            out = gone or not self._marks.review.allows(entry.text, entry.sources, entry.time)
            if out and self._is_real(line) and not listed.find(line):
                listed.add(line)
                yield Change(f"withdrawn: {_quoted(line)}", "a line withdrawn")

    def _corrected_words(self) -> Iterator[Change]:
        texts = {line.entry.text for line in self._before}
        for line in self._now:
            was = self._marks.originals.get(line.identity, line)
            reworded = line.entry.mark == "corrected" and line.entry.text not in texts and was.value == line.value
            if reworded and (was.entry.text in texts or self._told.find(was)) and self._is_real(line):
                texts.add(line.entry.text)
                yield Change(f"corrected: {_quoted(was)} now reads {_quoted(line)}", "a line corrected")

    def is_new(self, line: Line) -> bool:
        was = self._marks.originals.get(line.identity, line)
        return not (self._told.find(line) or self._told.find(was)) and self._is_real(line)

    def _new_words(self) -> Iterator[Change]:
        listed, fresh = Told(()), {"fact": 0, "group": 0}
        for line in self._now:
            if line.kind in fresh and not listed.find(line) and self.is_new(line):
                listed.add(line)
                fresh[line.kind] += 1
        yield from [_open(count(fresh["fact"], "new fact"))] * bool(fresh["fact"])
        yield from [_open(f"{count(fresh['group'], 'new line')} on vulnerable groups")] * bool(fresh["group"])

    def _layout(self) -> Iterator[Change]:
        before, now = ((each.overview and each.overview.notes) or {} for each in (self.previous, self.report))
        for section in dict.fromkeys((*before, *now)):
            if before.get(section) != now.get(section):
                yield _open(f"the note on {section} {'changed' if section in now else 'withdrawn'}")
        earlier, leads = self._standing("lead")
        told, worked = Told(earlier), 0
        for line in leads:
            was = told.find(line)
            worked += any(getattr(line.entry, x) != getattr(was and was.entry, x, "") for x in ("team", "note"))
        yield from [_open(f"{count(worked, 'lead')} assigned or annotated")] * bool(worked)

    def changes(self) -> list[Change]:
        """In a few words each, the weightiest first."""
        (withdrawn, values), (gone, opened, closed) = self._values(), self._leads()
        more = self.report.tally.read - self.previous.tally.read
        return [
            *opened,
            *withdrawn,
            *gone,
            *self._withdrawn_words(),
            *self._corrected_words(),
            *_some(values, "changed figures or statuses"),
            *_some(closed, "leads closed"),
            *self._new_words(),
            *self._layout(),
            *[_open(f"{count(abs(more), 'more post' if more > 0 else 'post')} {'read' if more > 0 else 'removed'}")]
            * bool(more),
        ]

    def told(self, publication: Publication, changes: Sequence[Change]) -> AnyReport:
        """The report with a notice of the changes, and with only what is untold marked as new."""

        def placed(line: Line) -> Entry:
            entry = line.entry
            if isinstance(entry, Fact) and entry.section:
                return replace(entry, section="new" if self.is_new(line) else "lifelines")
            return replace(entry, new=self.is_new(line)) if isinstance(entry, Development) else entry

        def notices(texts: Iterable[str]) -> tuple[str, ...]:
            since = f"Since report no. {publication.number} ({Clock(self.report).dated(publication.time)})"
            older = f" {OLDER}" * (self.previous.overview is None)
            return f"{since}: {'; '.join(texts) or 'no change'}.{older}", *self.report.notices

        ours, public = notices(each.text for each in changes), notices(each.public for each in changes)
        return replace(rewritten(self.report, placed), notices=ours, public_notices=None if ours == public else public)


def _ending(lead: Lead) -> str:
    return lead.outcome or "called for again" if lead.is_open else f"closed, {lead.outcome}"
