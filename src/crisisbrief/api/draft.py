"""The report as it would be published now, and its lines as reviewers see them and decide on them."""

import dataclasses
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from crisisbrief.api.ask import Answer, Questions, hide_answer
from crisisbrief.api.result import SituationReport
from crisisbrief.api.snapshot import Snapshot
from crisisbrief.records import SECTIONS, Lead, Report
from crisisbrief.records.lines import QUOTING, Line, Offer, section_line
from crisisbrief.records.review import CitedLine, Decision, Publication, ShownLine, Verdict
from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.lines import places_of
from crisisbrief.render.privacy import ForResponders, calls_in, hide_post
from crisisbrief.render.stand_ins import StandIns
from crisisbrief.render.wording import Clock
from crisisbrief.review.docket import Docket
from crisisbrief.review.lines import report_lines
from crisisbrief.review.marks import Marks
from crisisbrief.review.news import News, Told
from crisisbrief.review.verdicts import checked_verdict, longest_wording
from crisisbrief.situation.review.corrections import states_of

POSTS_A_LINE = 50


class Stalled(NamedTuple):
    """A source that no longer brings posts."""

    name: str
    worked: datetime | None

    def notice(self, clock: Clock) -> str:
        since = f"has not worked since {clock.dated(self.worked)}" if self.worked else "has never worked in full"
        return f"{self.name} {since}. What it would have brought is missing here."


class Draft:
    """A snapshot under the review, with what is new since the last publication and which sources are stalled."""

    def __init__(
        self,
        snapshot: Snapshot,
        decisions: Sequence[Decision],
        published: tuple[Publication, Report] | None,
        stalled: Sequence[Stalled],
        offered: dict[str, Offer],
    ) -> None:
        """`offered` gains each line that is shown to anyone."""
        self.snapshot, self._offered = snapshot, offered
        self.decisions = {decision.id: decision for decision in decisions}
        rulings = [decision.ruling for decision in decisions]
        standing = [ruling for ruling in rulings if not self.decisions[ruling.id].undone]
        review, report = snapshot.reviewed(standing)
        self.marks, self._docket = Marks(review, standing, snapshot.lookup), Docket(rulings, review.evidence)
        report = self.marks.report(report)
        self.changes: list[str] = []
        if published:
            news = self._news(report, *published)
            changes = news.changes()
            report, self.changes = news.told(published[0], changes), [change.text for change in changes]
        warnings = tuple(dict.fromkeys(source.notice(Clock(report)) for source in stalled))
        public = report.public_notices and (*warnings, *report.public_notices)
        self.report = replace(report, notices=(*warnings, *report.notices), public_notices=public)
        self.lines = [*report_lines(self.report), *map(section_line, ("", *SECTIONS))]
        self._offers: dict[Line, Offer] = {}

    def _news(self, report: SituationReport, publication: Publication, previous: Report) -> News[SituationReport]:
        """An earlier version read the same posts differently. Against its report, only posts and decisions are news."""
        if previous.overview:
            return News(report, previous, self.marks)
        fresh = set(
            self.snapshot.posts["id"][publication.posts :] if self.snapshot.version > publication.version else ()
        )
        before = [
            each.revision for each in self.decisions.values() if each.time <= publication.time and not each.undone
        ]

        def is_real(line: Line) -> bool:
            decided = self.decided(self.marks.originals.get(line.identity, line))
            since = any(each.revision > max(before, default=0) for each in decided)
            return since or not fresh.isdisjoint(line.entry.sources) or not self.snapshot.lookup(line.entry.sources)

        return News(report, previous, self.marks, is_real)

    def changes_since(self, read: Report) -> list[str]:
        return [change.text for change in News(self.report, read, self.marks).changes()]

    def period_names(self) -> dict[int, str]:
        """By index, the latest first."""
        clock = Clock(self.report)
        return {index: clock.span(self.report.periods[index]) for index in self.report.latest_first()}

    # Deciding

    def offer(self, line: Line) -> Offer:
        if known := self._offers.get(line):
            return self._offered.setdefault(known.key, known)
        original = self.marks.originals.get(line.identity, line)
        told = self.marks.statements(line) if line.value or line.kind == "lead" else ()
        seen = self.marks.review.evidence.seen(told)
        work = line.entry.pinned, getattr(line.entry, "team", ""), getattr(line.entry, "note", "")
        name = msgspec.json.encode([*line.identity, line.entry.mark, *work, sorted(seen)])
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
            original = self.marks.originals.get(line.identity, line)
            shared = not headings.isdisjoint(self._docket.headings(original))
            if shared and (line.kind not in QUOTING or Told([was]).find(original)):
                return self.offer(line)
        return None

    def choices(self, line: Line) -> tuple[list[str], int]:
        """For a correction: the words that a status may take, and the most characters of the wording."""
        return list(states_of(line)) if line.kind == "status" else [], longest_wording(line)

    def checked(self, offer: Offer, verdict: Verdict) -> Verdict:
        """The verdict as it is to be kept, or an error that says why it cannot be granted."""
        return checked_verdict(verdict, offer.shown, self.hidden(offer.shown), self.snapshot.analysis.tagger.reader)

    # Showing, without private contact details

    @cached_property
    def _cite(self) -> StandIns:
        return StandIns(self.report.posts.values())

    @cached_property
    def _calls(self) -> set[str]:
        """The posts that speak of someone in danger, struck or not. Every number in them is private."""
        cases = self.snapshot.analysis.ledger.under("call").values()
        return {id for statements in cases for each in statements for id in each.passage.sources}

    def _is_personal(self, sources: Sequence[str]) -> bool:
        return not self._calls.isdisjoint(sources[:1])

    def hidden(self, line: Line) -> str:
        return hide_contacts(line.entry.text, lead=line.kind == "lead" or self._is_personal(line.entry.sources))

    def shown(self, offer: Offer) -> ShownLine:
        line, entry = offer.shown, offer.shown.entry
        return ShownLine(
            key=offer.key,
            pinned=entry.is_pinned,
            role=line.role,
            team=hide_contacts(getattr(entry, "team", "")),
            note=hide_contacts(getattr(entry, "note", ""), lead=True),
            kind=line.kind,
            period=line.period,
            subject=hide_contacts(line.subject),
            value=line.value,
            text=self.hidden(line),
            mark=entry.mark,
            sources=list(self._cite(entry.sources[:POSTS_A_LINE])),
            actions=list(line.actions),
        )

    def cited(self, offer: Offer, *, contacts: bool) -> CitedLine:
        """The line with its posts."""
        shown, entry = self.shown(offer), offer.shown.entry
        ids = list(entry.sources[:POSTS_A_LINE])
        found = self.snapshot.lookup(ids)
        posts = [
            post if contacts else replace(hide_post(post, lead=id in self._calls), id=cited_as)
            for id, cited_as in zip(ids, shown.sources, strict=True)
            if (post := found.get(id))
        ]
        if contacts:
            shown = dataclasses.replace(shown, text=entry.text, note=getattr(entry, "note", ""), sources=ids)
        return CitedLine(**vars(shown), posts=msgspec.to_builtins(posts))

    def leads(self) -> list[tuple[Offer, Lead]]:
        """The latest period's, most urgent first. Handling a lead does not move it."""
        start, hide = self.report.latest.start, ForResponders(self.report.posts.values(), self._calls)
        offers = [self.offer(line) for line in self.lines if line.kind == "lead" and line.period == start]
        offers.sort(key=lambda offer: not offer.shown.entry.is_pinned)
        hidden = (hide(offer.shown.entry) for offer in offers)
        return list(zip(offers, (replace(lead, places=tuple(places_of(lead))) for lead in hidden), strict=True))

    def answer(self, questions: Questions, question: str, *, contacts: bool = False) -> list[Answer]:
        answers = filter(None, map(self._reviewed, questions.answer(question, reviewed=self.report.latest)))
        return [answer if contacts else hide_answer(answer) for answer in answers]

    def _reviewed(self, answer: Answer) -> Answer | None:
        """An answer follows the review as a fact does, but for a lead's call, which a wrong figure cannot remove."""
        personal = self._is_personal(answer.sources)
        if answer.key:  # a figure or a status of this draft
            return replace(answer, urgent=answer.urgent or personal)
        is_lead = personal and answer.sources[0] in calls_in(self.report)
        if not (is_lead or self.marks.review.allows(answer.text, answer.sources, answer.time)):
            return None
        shown = self.marks.entry(Line("fact", "", None, answer))
        return replace(shown, urgent=answer.urgent or personal) if isinstance(shown, Answer) else None
