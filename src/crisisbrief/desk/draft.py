"""The report as it would be published now."""

import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from crisisbrief.api.ask import Answer
from crisisbrief.desk.live import Snapshot
from crisisbrief.desk.records import Incident, Source
from crisisbrief.desk.review import news
from crisisbrief.desk.review.apply import Review
from crisisbrief.desk.review.lines import Line, report_lines
from crisisbrief.desk.review.rulings import Rulings
from crisisbrief.desk.store import Store
from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.stand_ins import StandIns
from crisisbrief.render.wording import Clock

T = TypeVar("T")


def _stalled_notice(source: Source, clock: Clock) -> str:
    """It names no address, since a report is passed on and an address may hold a key."""
    name = f"The {source.name}" if source.query else f"A watched {source.kind}"
    since = f"has not worked since {clock.dated(source.worked)}" if source.worked else "has never worked in full"
    return f"{name} {since}. What it would have brought is missing here."


class Draft:
    """A snapshot under the review, with what is new since the last publication and which sources are stalled."""

    def __init__(self, store: Store, incident: Incident, snapshot: Snapshot, stalled: Sequence[Source]) -> None:
        self.version, self.revision, self.number = snapshot.version, incident.revision, incident.published + 1
        decisions = store.decisions(incident.id)
        self.rulings = Rulings(decisions, snapshot.lookup)
        review = Review(self.rulings)
        report = review.report(snapshot.report)
        self.changes: list[str] = []
        if incident.published:
            previous = store.published(incident.id, incident.published)
            publication = next(each for each in store.publications(incident.id) if each.number == incident.published)
            self.changes = news.changes(report, previous, publication, decisions)
            report = news.with_news(report, previous, publication, self.changes)
        warnings = dict.fromkeys(_stalled_notice(source, Clock(report)) for source in stalled)
        self.report = replace(report, notices=(*warnings, *report.notices))
        self.lines = list(report_lines(self.report))
        self.originals = {line.key: review.originals.get(line.key, line) for line in self.lines}
        self._lead_posts = {id for period in snapshot.report.periods for lead in period.leads for id in lead.sources}
        self.cite = StandIns(self.report.posts.values())
        self._made: dict[Hashable, Any] = {}
        self._making = threading.Lock()

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """A page of this draft, made for its first reader only."""
        if key not in self._made:
            with self._making:
                if key not in self._made:
                    self._made[key] = make()
        return self._made[key]

    def is_personal(self, sources: Sequence[str]) -> bool:
        """Whether these posts speak of someone in danger, so that every number in them is private."""
        return not self._lead_posts.isdisjoint(sources[:1])

    def hidden(self, line: Line) -> str:
        return hide_contacts(line.entry.text, lead=line.kind == "lead" or self.is_personal(line.entry.sources))

    def reviewed(self, answer: Answer) -> Answer | None:
        """An answer follows the review as a fact does, but for a call for help, which a wrong figure cannot remove."""
        line = Line("lead" if answer.urgent else "fact", "", None, answer)
        shown = self.rulings.apply(line)
        if not isinstance(shown, Answer):
            return None
        posts = tuple(post for post in shown.posts if post.id in shown.sources)
        return replace(shown, posts=posts, urgent=answer.urgent or self.is_personal(answer.sources))
