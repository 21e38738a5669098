"""Pins, wordings and the work on leads, put on a report that was made from the reviewed ledger."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from crisisbrief.claims.linking import UNDATED, Statement
from crisisbrief.records import Claim, Entry, Lead, Period, Post, Status
from crisisbrief.records.lines import QUOTING, Line, Ruling
from crisisbrief.records.report import POSTS_AN_ENTRY, AnyReport
from crisisbrief.render.wording import count
from crisisbrief.review.docket import Docket
from crisisbrief.review.kept import with_kept
from crisisbrief.review.lines import rewritten
from crisisbrief.situation.assemble import earlier_notice
from crisisbrief.situation.review.corrections import REVIEWER, restated
from crisisbrief.situation.review.ledger import Review, in_force
from crisisbrief.situation.review.reach import is_excerpt
from crisisbrief.text import quote

Lookup = Callable[[Collection[str]], Mapping[str, Post]]

WITHHELD = "The quotation is withheld: it also makes a claim that a reviewer struck or corrected."
SPANS = ("address", "people", "who")  # fields that repeat words of the text


def _reworded(entry: Entry, text: str) -> Entry:
    """Without the details that the new wording no longer has."""
    lost: dict[str, Any] = {name: "" for name in SPANS if getattr(entry, name, "").lower() not in text.lower()}
    places = tuple(place for place in entry.places if place.name.lower() in text.lower())
    return replace(
        entry, text=text, mark="corrected", places=entry.places if isinstance(entry, Status) else places, **lost
    )


def _gave(ruling: Ruling, line: Line) -> bool:
    """Whether the ledger made this line of the correction."""
    return line.entry.mark == "corrected" and (ruling.value, ruling.text) == (line.value, line.entry.text)


def _is_unchanged(ruling: Ruling, line: Line) -> bool:
    """Whether it is still the line that was corrected. Only a figure or a status can have become another."""
    was, now = ruling.line.entry, line.entry
    if isinstance(was, Claim) and isinstance(now, Claim):
        return was.value == now.value and not (ruling.overrules and not line.role)
    return not line.value or (ruling.line.value, was.time) == (line.value, now.time)


class Marks:
    def __init__(self, review: Review, rulings: Sequence[Ruling], posts: Lookup) -> None:
        self.review, self.posts = review, posts
        overruling = {each.id for each in in_force(rulings)}
        self.rulings = [each for each in rulings if each.id in overruling or each.action not in ("strike", "correct")]
        self.docket = Docket(self.rulings, review.evidence)
        self.originals: dict[object, Line] = {}  # what a line was before its correction, by its identity after it
        self._spans = {span.start: span for span in review.scene.spans}
        self._unquotable: dict[str, list[str]] = defaultdict(list)
        for passage in review.unquotable:
            for source in passage.sources:
                self._unquotable[source].append(passage.text)

    def report(self, report: AnyReport) -> AnyReport:
        if not self.rulings:
            return report
        for ruling in self.rulings:
            if ruling.line.kind in QUOTING and ruling.action != "strike":
                present = self.posts(ruling.line.entry.sources)
                if sources := tuple(id for id in ruling.line.entry.sources if id in present):
                    report = with_kept(report, self.review, ruling, sources)
        report = rewritten(report, self.entry)
        periods, whole = tuple(map(self._counted, report.periods)), report.overview
        layout = {each.line.subject: each for each in self.rulings if each.line.kind == "section"}
        if whole:
            order = tuple(layout.pop("").value.split()) if "" in layout else ()
            whole = replace(whole, order=order, notes={key: each.text for key, each in layout.items() if each.text})
        entries = [*(entry for period in periods for entry in period.entries()), *(whole.entries() if whole else ())]
        posts = dict(self.posts({id for entry in entries for id in entry.sources[:POSTS_AN_ENTRY]}))
        notices = (*self._notices(), *report.notices)
        return replace(report, periods=periods, overview=whole, posts=posts, notices=notices)

    def _notices(self) -> Iterator[str]:
        """What the review hides must not pass for silence."""
        if listed := [f"{subject} ({count(len(ids), 'post')})" for subject, ids in self.review.challenged().items()]:
            yield f"New posts again give what a reviewer struck or corrected, on: {'; '.join(listed)}. Check it anew."
        if struck := sum(each.action == "strike" for each in self.rulings):
            yield f"A reviewer has struck {count(struck, 'line')} as wrong."

    def statements(self, line: Line) -> Sequence[Statement]:
        """All that had been said on its subject by the end of its period."""
        span = self._spans.get(line.period)
        last = span is None or span is self.review.scene.spans[-1]
        found = self.review.evidence.statements(line, None if last or not span else span.end)
        return [each for each in found if last or line.period or each.passage.order == UNDATED]

    def entry(self, line: Line) -> Entry | None:
        """The line as it is to be shown, or None if it is not to be."""
        rulings = self.docket.on(line)
        if line.kind in ("question", "summary") and any(each.action == "strike" for each in rulings):
            return None
        entry, original = self._worded(line, rulings)
        if any(each.action == "pin" for each in rulings):
            entry = replace(entry, pinned=True, mark=entry.mark or "pinned")
        shown = self._worked(line, entry, rulings) if isinstance(entry, Lead) else entry
        if shown and (shown is not line.entry or original is not line):
            self.originals[replace(line, entry=shown).identity] = original
        return shown

    def _worded(self, line: Line, rulings: Sequence[Ruling]) -> tuple[Entry, Line]:
        """The line in a reviewer's words if there are any, and the line that those replaced."""
        entry = line.entry
        for ruling in reversed([each for each in rulings if each.action == "correct"]):
            if _gave(ruling, line):
                return entry, ruling.line
            if line.kind not in QUOTING and _is_unchanged(ruling, line):
                if ruling.overrules and isinstance(entry, Claim):
                    entry = restated(entry, ruling)
                elif ruling.overrules and isinstance(entry, Status):
                    entry = replace(entry, status=ruling.value)
                return _reworded(entry, ruling.text), ruling.line
        if not (line.value or line.kind in QUOTING) or getattr(entry, "speaker", "") == REVIEWER:
            return entry, line
        if line.value and any(is_excerpt(entry.text, text) for text in self._unquotable.get(entry.sources[0], ())):
            return replace(entry, text=WITHHELD), line
        for reach in reversed(self.review.words):
            if reach.ruling.action == "correct" and reach.is_copy(entry.text, entry.sources):
                return _reworded(entry, reach.ruling.text), line if line.value else reach.ruling.line
        return entry, line

    def _unseen(self, statements: Sequence[Statement], rulings: Sequence[Ruling]) -> list[Statement]:
        fingerprint = self.review.evidence.fingerprint
        return [each for each in statements if not any(fingerprint(each.passage) in ruling.seen for ruling in rulings)]

    def _worked(self, line: Line, lead: Lead, rulings: Sequence[Ruling]) -> Lead | None:
        """A lead stays closed only while all the word on it is what a reviewer had seen."""
        if not rulings:
            return lead
        last = {each.action: each for each in rulings}
        lead = replace(lead, team=last["assign"].value if "assign" in last else "")
        lead = replace(lead, note=last["note"].text if "note" in last else "")
        closing = [each for each in rulings if each.action in ("handle", "strike")]
        deciding = closing or [each for each in rulings if each.action == "correct"][-1:]
        if deciding and lead.is_open and (unseen := self._unseen(self.statements(line), deciding)):
            word = unseen[-1].passage
            update = Entry(text=quote(word.text), sources=word.sources, time=word.time)
            return replace(lead, update=update, mark="reopened" if closing else lead.mark)
        return replace(lead, mark="handled") if "handle" in last else None if closing and lead.is_open else lead

    def _counted(self, period: Period) -> Period:
        """Without the handled leads in its count of those that only earlier periods list."""
        handling = [each for each in self.rulings if each.action == "handle"]
        if not (period.earlier_leads and handling and period.end):
            return period
        listed, seen = {lead.key for lead in period.leads}, frozenset().union(*(each.seen for each in handling))
        cases = (statements for key, statements in self.review.ledger.under("call").items() if key not in listed)
        known = ([each for each in statements if each.passage.order < period.end] for statements in cases)
        handled = sum(bool(x) and x[-1].claim.kind == "call" and self.review.evidence.seen(x) <= seen for x in known)
        left, stale = period.earlier_leads - handled, earlier_notice(period.earlier_leads)
        notices = (*(notice for notice in period.notices if notice not in stale), *earlier_notice(left))
        return replace(period, earlier_leads=left, notices=notices)
