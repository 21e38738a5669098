"""Everything that a user can do. The pages and the JSON API are two interfaces to it."""

import gc
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from crisisbrief import corpus, render
from crisisbrief.api.ask import Answer, hide_answer
from crisisbrief.claims.tagger import load_tagger
from crisisbrief.desk.draft import Draft, Offer
from crisisbrief.desk.errors import ConflictError, MissingError, NotReadyError
from crisisbrief.desk.intake import Intake
from crisisbrief.desk.live import Live, Progress, Tailoring
from crisisbrief.desk.records import (
    Action,
    Columns,
    Decision,
    File,
    Incident,
    Publication,
    Settings,
    Source,
    Subscription,
    Verdict,
    now,
)
from crisisbrief.desk.review.lines import latest, to_json
from crisisbrief.desk.review.verdicts import checked_verdict, conflict, described
from crisisbrief.desk.snapshot import Snapshot
from crisisbrief.desk.sources import poller, subscriptions
from crisisbrief.desk.store import Store
from crisisbrief.desk.unseen import Place, Unseen, unseen
from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.read import EXAMPLE, EXAMPLE_ZONE, Preview, Upload
from crisisbrief.read.layouts import check_columns
from crisisbrief.records import HAZARDS
from crisisbrief.retrieve.queries import load_queries
from crisisbrief.tables import TIME

EXPORTS = {
    "docx": "Word",
    "html": "Web page",
    "ics209.docx": "ICS 209 draft",
    "md": "Markdown",
    "csv": "CSV",
    "geojson": "GeoJSON",
    "json": "JSON",
}
LONGEST_TITLE = 120
REPORTS_READ, LINES_OFFERED = 12, 50_000  # that are remembered, for those who have an earlier page open


@dataclass
class Room:
    """All that is in memory of one incident."""

    intake: Intake
    live: Live
    drafts: dict[object, Draft] = field(default_factory=dict)  # the latest only
    offered: dict[str, Offer] = field(default_factory=dict)  # each line that was shown, by its key
    drafting: threading.Lock = field(default_factory=threading.Lock)
    deciding: threading.Lock = field(default_factory=threading.Lock)


def _forget(remembered: dict[Any, Any], most: int) -> None:
    """The oldest go first."""
    for key in list(remembered)[:-most]:
        del remembered[key]


def _checked(settings: Settings) -> Settings:
    title = " ".join(settings.title.split())
    if not 0 < len(title) <= LONGEST_TITLE:
        raise CrisisbriefError(f"Name the incident, in at most {LONGEST_TITLE} characters.")
    zone = corpus.time_zone(settings.timezone or None)
    corpus.divide(pl.Series([now()], dtype=TIME), settings.period, zone)  # refuses what is not a period
    hazard = check_choice("hazard", settings.hazard, HAZARDS) if settings.hazard else None
    return Settings(title=title, hazard=hazard, timezone=zone.key, period=settings.period)


class Desk:
    def __init__(self, path: Path, tailoring: Tailoring | None = None) -> None:
        self.tailoring = tailoring or Tailoring()
        load_tagger(self.tailoring.groups)  # a wrong file is refused now, not at each refresh
        load_queries("general", self.tailoring.queries)
        self.store = Store(path)
        self._rooms = {incident.id: self._open(incident.id) for incident in self.store.incidents()}
        self._poller = poller.Poller(self.store, self.poll)

    def close(self) -> None:
        self._poller.stop()
        for room in self._rooms.values():
            room.live.stop()
        self.store.close()

    def _open(self, id: int) -> Room:
        return Room(Intake(self.store, id), Live(self.store, id, self.tailoring))

    def _room(self, id: int) -> Room:
        if room := self._rooms.get(id):
            return room
        raise MissingError(f"There is no incident {id}. Someone may have deleted it.")

    # Incidents

    def create(self, settings: Settings) -> Incident:
        id = self.store.insert("incidents", created=now(), **asdict(_checked(settings)))
        self._rooms[id] = self._open(id)
        return self.store.incident(id)

    def create_example(self) -> Incident:
        incident = self.create(Settings(title="Kestrel Fire", hazard="wildfire", timezone=EXAMPLE_ZONE))
        for file in self.upload(incident.id, [Upload(EXAMPLE.name, EXAMPLE.read_bytes())]):
            self.add_file(incident.id, file.id)
        return self.store.incident(incident.id)

    def change(self, id: int, settings: Settings) -> Incident:
        with self.store.transaction():
            self.store.update("incidents", id, **asdict(_checked(settings)))
            self.store.changed(id)
        self._room(id).live.wake()
        return self.store.incident(id)

    def delete(self, id: int) -> None:
        """Remove the incident with all its posts and reports: from the file, its log, and memory."""
        self._room(id)
        try:
            self.store.erase("DELETE FROM incidents WHERE id = ?", id)
        finally:
            if id not in {incident.id for incident in self.store.incidents()} and id in self._rooms:
                self._rooms.pop(id).live.stop()
                gc.collect()

    def progress(self, incident: Incident) -> Progress:
        live = self._room(incident.id).live
        behind, progress = live.version < incident.version, live.progress
        return Progress("Waiting to start", 0.0) if behind and not (progress.stage or progress.problem) else progress

    def latest(self, id: int) -> Snapshot | None:
        return next(reversed(list(self._room(id).live.snapshots)), None)

    def latest_version(self, id: int) -> int | None:
        """The version that the report has reached."""
        return snapshot.version if (snapshot := self.latest(id)) else None

    # Posts

    def upload(self, id: int, uploads: list[Upload]) -> list[File]:
        """Keep files until their columns have been checked."""
        if not uploads:
            raise CrisisbriefError("Choose at least one file.")
        return [self.store.file(id, file) for file in self.store.add_files(id, uploads)]

    def set_columns(self, id: int, file: int, how: Columns) -> File:
        """An added file is read again, and its posts are replaced."""
        check_columns(how.columns)
        if (found := self.store.file(id, file)).added is None:
            self.store.update("files", file, **asdict(how))
        else:
            self._room(id).intake.read_again(found, how)
            self._room(id).live.wake()
        return self.store.file(id, file)

    def preview(self, id: int, file: File) -> list[Preview]:
        return self._room(id).intake.preview(self.store.upload(file), file)

    def add_file(self, id: int, file: int) -> int:
        room = self._room(id)
        added = room.intake.add_file(self.store.file(id, file))
        room.live.wake()
        return added

    def discard_file(self, id: int, file: int) -> None:
        if self.store.file(id, file).added is not None:
            raise ConflictError("That file's posts have been added. To take them out, remove it under Sources.")
        self.store.erase("DELETE FROM files WHERE id = ? AND added IS NULL", file)

    def remove_file(self, id: int, file: int) -> None:
        self._take_out(id, lambda intake: intake.remove_file(file))

    def _take_out(self, id: int, remove: Callable[[Intake], None]) -> None:
        """Remove posts. The report starts afresh, so that no draft still holds them."""
        room = self._room(id)
        with room.deciding:
            version = self.store.incident(id).version
            try:
                remove(room.intake)
            finally:  # the posts may be gone although the log could not be emptied
                if self.store.incident(id).version != version:
                    room.live.stop()
                    room.live, room.drafts, room.offered = Live(self.store, id, self.tailoring), {}, {}

    def add_posts(self, id: int, upload: Upload) -> int:
        room = self._room(id)
        added = room.intake.add(upload)
        room.live.wake()
        return added

    # Sources

    def subscribe(self, id: int, wanted: Subscription) -> Source:
        return self.store.source(id, subscriptions.follow(self.store, id, wanted))

    def unsubscribe(self, id: int, source: int) -> None:
        subscriptions.stop(self.store, id, source)

    def remove_source(self, id: int, source: int) -> None:
        self._take_out(id, lambda intake: intake.remove_source(source))

    def set_source_columns(self, id: int, source: int, how: Columns) -> Source:
        subscriptions.set_columns(self.store, id, source, how)
        return self.store.source(id, source)

    def preview_source(self, source: Source, how: Columns) -> list[tuple[str, list[Preview]]]:
        check_columns(how.columns)
        return poller.preview(self._room(source.incident).intake, source, how)

    def poll_soon(self, id: int, source: int) -> Source:
        """At once, unless its server has asked for a pause."""
        self.store.update("sources", source, due=self.store.source(id, source).held or now())
        return self.store.source(id, source)

    def poll(self, source: Source) -> None:
        room = self._room(source.incident)
        try:
            poller.poll(room.intake, source)
        finally:
            room.live.wake()

    # The report

    def draft(self, id: int, version: int | None = None) -> Draft:
        """The reviewed report: the latest, or that of a `version` that someone is reading."""
        room = self._room(id)
        if not (snapshots := list(room.live.snapshots)):
            raise NotReadyError("There is no report yet. Add posts, or wait until they have been read.")
        snapshot = next((each for each in reversed(snapshots) if version in (None, each.version)), None)
        if snapshot is None:
            raise ConflictError("Many posts have come since you read the report. Read it again, then publish.")
        incident, stalled = self.store.incident(id), [source for source in self.store.sources(id) if source.stalled]
        key = snapshot.version, incident.revision, incident.published, *((each.id, each.worked) for each in stalled)
        if draft := room.drafts.get(key):
            return draft
        with room.drafting:
            if key not in room.drafts:
                draft = Draft(self.store, incident, snapshot, stalled, room.offered)
                room.drafts, room.live.read[draft.version, draft.revision] = {key: draft}, draft.report
                _forget(room.live.read, REPORTS_READ)
                _forget(room.offered, LINES_OFFERED)
            return room.drafts[key]

    def export(self, id: int, format: str, *, contacts: bool = False, public: bool = False) -> bytes:
        format = check_choice("format", format, EXPORTS)
        return render.render(self.draft(id).report, format, contacts=contacts, public=public)

    def export_published(self, id: int, number: int, format: str, *, public: bool = False) -> bytes:
        """The responders' copy as it was stored, or a public copy of the same report."""
        if not public:
            return self.store.export(id, number, format)
        return render.render(self.store.published(id, number), check_choice("format", format, EXPORTS), public=True)

    def ask(self, id: int, question: str, *, contacts: bool = False) -> list[Answer]:
        draft, questions = self.draft(id), self._room(id).live.questions
        if questions is None:
            raise NotReadyError("The posts are still being indexed. Ask again in a moment.")
        answers = filter(None, map(draft.reviewed, questions.answer(question, reviewed=latest(draft.report))))
        return [answer if contacts else hide_answer(answer) for answer in answers]

    # Review

    def line(self, id: int, key: str) -> Offer:
        """A line as it was shown. It need not be in the latest report."""
        draft, offered = self.draft(id), self._room(id).offered
        if found := offered.get(key) or next((x for x in map(draft.offer, draft.lines) if x.key == key), None):
            return found
        raise MissingError("That line is no longer in the report. Open the report again.")

    def decisions_on(self, id: int, key: str, revision: int) -> list[Decision]:
        """Those about a line. It is a conflict if one is later than the `revision` that the reviewer saw."""
        decisions = self.draft(id).decided(self.line(id, key).original)
        if later := [decision for decision in decisions if decision.revision > revision]:
            raise conflict(max(later, key=lambda each: (each.action in ("strike", "correct"), each.revision)))
        return decisions

    def decide(self, id: int, key: str, verdicts: Sequence[Verdict], revision: int) -> list[int]:
        """Record decisions on a line that the reviewer has seen as it now stands: all of them, or none."""
        with self._room(id).deciding:
            self.decisions_on(id, key, revision)
            draft, (_, shown, line, seen) = self.draft(id), self.line(id, key)
            reader, said = draft.snapshot.analysis.tagger.reader, draft.snapshot.said(line)
            seen = draft.snapshot.alike(line, said) if said else seen
            checked = [checked_verdict(verdict, shown, draft.hidden(shown), reader) for verdict in verdicts]
            with self.store.transaction():
                return [self.store.add_decision(id, to_json(line), each, sorted(seen), said) for each in checked]

    def unmark(self, id: int, key: str, action: Action, revision: int) -> int:
        """Undo every pin of a line, or every mark that it was handled, and count them."""
        with self._room(id).deciding, self.store.transaction():
            made = [each for each in self.decisions_on(id, key, revision) if each.action == action and not each.undone]
            for decision in made:
                self.store.undo(id, decision.id)
        return len(made)

    def undo(self, id: int, decision: int) -> None:
        with self._room(id).deciding:
            if (found := self.store.decision(id, decision)).undone:
                raise conflict(found)
            self.store.undo(id, decision)

    def unseen(self, id: int, draft: Draft, place: Place | None) -> Unseen:
        return unseen(self.store, id, draft, place, self._room(id).live.read.get(place[:2]) if place else None)

    def publish(self, id: int, *, number: int, version: int, revision: int, reviewer: str = "") -> Publication:
        """Publish the very report that the reviewer read, with all its exports."""
        with self._room(id).deciding:
            draft = self.draft(id, version)
            if number != draft.number or any(each.version > version for each in self.store.publications(id)):
                raise ConflictError("Someone has published since you read the report. Read it again first.")
            if revision != draft.revision:
                made = "; ".join(described(each) for each in draft.decisions.values() if each.revision > revision)
                raise ConflictError(f"Lines were reviewed since you read the report. Read it again first. {made}")
            report = msgspec.structs.replace(draft.report, number=number)
            publication = Publication(
                number=number, time=now(), reviewer=reviewer[:80], posts=report.tally.read, version=version
            )
            self.store.publish(id, publication, report, {format: render.render(report, format) for format in EXPORTS})
        return publication
