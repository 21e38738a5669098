"""The report as it would be published now."""

import threading
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from crisisbrief.api.ask import Answer
from crisisbrief.desk.records import Decision, Incident, Publication, Source
from crisisbrief.desk.review.docket import Docket
from crisisbrief.desk.review.lines import identity, report_lines, ruling_of, section_line
from crisisbrief.desk.review.marks import Marks
from crisisbrief.desk.review.news import News, Told
from crisisbrief.desk.snapshot import Snapshot
from crisisbrief.desk.store import Store
from crisisbrief.records import SECTIONS, Report
from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.privacy import calls_in
from crisisbrief.render.stand_ins import StandIns
from crisisbrief.render.wording import Clock
from crisisbrief.situation.review.rulings import QUOTING, Line

T = TypeVar("T")


class Offer(NamedTuple):
    """A line as someone was shown it. A decision on it covers what they had seen, however late it comes."""

    key: str
    shown: Line
    original: Line  # before any correction
    seen: frozenset[str]


def _stalled_notice(source: Source, clock: Clock) -> str:
    """It names no address, since a report is passed on and an address may hold a key."""
    name = f"The {source.name}" if source.query else f"A watched {source.kind}"
    since = f"has not worked since {clock.dated(source.worked)}" if source.worked else "has never worked in full"
    return f"{name} {since}. What it would have brought is missing here."


class Draft:
    """A snapshot under the review, with what is new since the last publication and which sources are stalled."""

    def __init__(
        self, store: Store, incident: Incident, snapshot: Snapshot, stalled: Sequence[Source], offered: dict[str, Offer]
    ) -> None:
        """`offered` gains each line that is shown to anyone."""
        self.version, self.revision, self.number = snapshot.version, incident.revision, incident.published + 1
        self.snapshot, self._offered = snapshot, offered
        self.decisions = {decision.id: decision for decision in store.decisions(incident.id)}
        rulings = list(map(ruling_of, self.decisions.values()))
        standing = [ruling for ruling in rulings if not self.decisions[ruling.id].undone]
        review, report = snapshot.reviewed(standing)
        self.marks, self._docket = Marks(review, standing, snapshot.lookup), Docket(rulings, review.evidence)
        report = self.marks.report(report)
        self.changes: list[str] = []
        if incident.published:
            publication = next(each for each in store.publications(incident.id) if each.number == incident.published)
            news = self._news(report, store.published(incident.id, publication.number), publication)
            changes = news.changes()
            report, self.changes = news.told(publication, changes), [change.text for change in changes]
        warnings = tuple(dict.fromkeys(_stalled_notice(source, Clock(report)) for source in stalled))
        public = report.public_notices and (*warnings, *report.public_notices)
        self.report = replace(report, notices=(*warnings, *report.notices), public_notices=public)
        self.lines = [*report_lines(self.report), *map(section_line, ("", *SECTIONS))]
        self._offers: dict[Line, Offer] = {}
        self._made: dict[Hashable, Any] = {}
        self._making = threading.Lock()

    def _news(self, report: Report, previous: Report, publication: Publication) -> News:
        """An earlier version read the same posts differently. Against its report, only posts and decisions are news."""
        if previous.overview:
            return News(report, previous, self.marks)
        fresh = set(self.snapshot.posts["id"][publication.posts :] if self.version > publication.version else ())
        before = [
            each.revision for each in self.decisions.values() if each.time <= publication.time and not each.undone
        ]

        def is_real(line: Line) -> bool:
            decided = self.decided(self.marks.originals.get(identity(line), line))
            since = any(each.revision > max(before, default=0) for each in decided)
            return since or not fresh.isdisjoint(line.entry.sources) or not self.snapshot.lookup(line.entry.sources)

        return News(report, previous, self.marks, is_real)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """A page of this draft, made for its first reader only."""
        if key not in self._made:
            with self._making:
                if key not in self._made:
                    self._made[key] = make()
        return self._made[key]

    def offer(self, line: Line) -> Offer:
        if known := self._offers.get(line):
            return self._offered.setdefault(known.key, known)
        original = self.marks.originals.get(identity(line), line)
        told = self.marks.statements(line) if line.value or line.kind == "lead" else ()
        seen = self.marks.review.evidence.seen(told)
        work = line.entry.pinned, getattr(line.entry, "team", ""), getattr(line.entry, "note", "")
        name = msgspec.json.encode([*identity(line), line.entry.mark, *work, sorted(seen)])
        key = blake2b(name, digest_size=8).hexdigest()
        self._offered[key] = self._offers[line] = offer = Offer(key, line, original, seen)
        return offer

    def decided(self, original: Line) -> list[Decision]:
        """The decisions about a line, undone ones too."""
        return [self.decisions[ruling.id] for ruling in self._docket.on(original)]

    def successor(self, offer: Offer) -> Offer | None:
        """The line as it now stands, if it does."""
        was, headings = offer.original, set(self._docket.headings(offer.original))
        alike = (line for line in self.lines if (line.kind, line.role) == (was.kind, was.role))
        for line in sorted(alike, key=lambda line: (line.period != was.period, line.entry.key != was.entry.key)):
            original = self.marks.originals.get(identity(line), line)
            shared = not headings.isdisjoint(self._docket.headings(original))
            if shared and (line.kind not in QUOTING or Told([was]).find(original)):
                return self.offer(line)
        return None

    @cached_property
    def cite(self) -> StandIns:
        return StandIns(self.report.posts.values())

    @cached_property
    def calls(self) -> set[str]:
        """The posts that speak of someone in danger, struck or not. Every number in them is private."""
        cases = self.snapshot.analysis.ledger.under("call").values()
        return {id for statements in cases for each in statements for id in each.passage.sources}

    def is_personal(self, sources: Sequence[str]) -> bool:
        return not self.calls.isdisjoint(sources[:1])

    def hidden(self, line: Line) -> str:
        return hide_contacts(line.entry.text, lead=line.kind == "lead" or self.is_personal(line.entry.sources))

    def reviewed(self, answer: Answer) -> Answer | None:
        """An answer follows the review as a fact does, but for a lead's call, which a wrong figure cannot remove."""
        personal = self.is_personal(answer.sources)
        if answer.key:  # a figure or a status of this draft
            return replace(answer, urgent=answer.urgent or personal)
        is_lead = personal and answer.sources[0] in calls_in(self.report)
        if not (is_lead or self.marks.review.allows(answer.text, answer.sources, answer.time)):
            return None
        shown = self.marks.entry(Line("fact", "", None, answer))
        return replace(shown, urgent=answer.urgent or personal) if isinstance(shown, Answer) else None
