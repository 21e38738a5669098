"""Everything that a user can do. The pages and the JSON API are two interfaces to it."""

import gc
import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from crisisbrief.api.ask import Answer
from crisisbrief.api.decisions import described, done_by
from crisisbrief.api.example import EXAMPLE, EXAMPLE_ZONE
from crisisbrief.api.following import Tailoring
from crisisbrief.api.settings import Settings
from crisisbrief.api.uploads import check_columns
from crisisbrief.desk.draft import Draft
from crisisbrief.desk.errors import ConflictError, MissingError, NotReadyError
from crisisbrief.desk.intake import Intake
from crisisbrief.desk.live import Live, Progress, Version
from crisisbrief.desk.records import File, Incident, Source, Subscription, now
from crisisbrief.desk.sources import poller, subscriptions
from crisisbrief.desk.store import Store
from crisisbrief.desk.unseen import Place, Unseen, unseen
from crisisbrief.errors import CrisisbriefError, check_choice
from crisisbrief.records.lines import Action, Offer
from crisisbrief.records.posts import Columns, Preview, Upload
from crisisbrief.records.review import Decision, Publication, Verdict

EXPORTS = {
    "docx": "Word",
    "html": "Web page",
    "ics209.docx": "ICS 209 draft",
    "md": "Markdown",
    "csv": "CSV",
    "geojson": "GeoJSON",
    "json": "JSON",
}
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


def conflict(decision: Decision) -> ConflictError:
    return ConflictError(
        f"{done_by(decision)} since you opened the report. Nothing was changed: read it again, then decide."
    )


class Desk:
    def __init__(self, path: Path, tailoring: Tailoring | None = None) -> None:
        self.tailoring = tailoring or Tailoring()
        self.tailoring.check()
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
        id = self.store.insert("incidents", created=now(), **asdict(settings.checked()))
        self._rooms[id] = self._open(id)
        return self.store.incident(id)

    def create_example(self) -> Incident:
        incident = self.create(Settings(title="Kestrel Fire", hazard="wildfire", timezone=EXAMPLE_ZONE))
        for file in self.upload(incident.id, [Upload(EXAMPLE.name, EXAMPLE.read_bytes())]):
            self.add_file(incident.id, file.id)
        return self.store.incident(incident.id)

    def change(self, id: int, settings: Settings) -> Incident:
        with self.store.transaction():
            self.store.update("incidents", id, **asdict(settings.checked()))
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

    def latest(self, id: int) -> Version | None:
        return next(reversed(list(self._room(id).live.versions)), None)

    def latest_version(self, id: int) -> int | None:
        """The version that the report has reached."""
        return latest.snapshot.version if (latest := self.latest(id)) else None

    # Posts

    def upload(self, id: int, uploads: list[Upload]) -> list[File]:
        """Keep files until their columns have been checked."""
        if not uploads:
            raise CrisisbriefError("Choose at least one file.")
        return [self.store.file(id, file) for file in self.store.add_files(id, uploads)]

    def set_columns(self, id: int, file: int, how: Columns) -> File:
        """An added file is read again, and its posts are replaced."""
        check_columns(how)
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
        check_columns(how)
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
        if not (versions := list(room.live.versions)):
            raise NotReadyError("There is no report yet. Add posts, or wait until they have been read.")
        found = next((each for each in reversed(versions) if version in (None, each.snapshot.version)), None)
        if found is None:
            raise ConflictError("Many posts have come since you read the report. Read it again, then publish.")
        incident, stalled = self.store.incident(id), [source for source in self.store.sources(id) if source.stalled]
        key = found.snapshot.version, incident.revision, incident.published, *((x.id, x.worked) for x in stalled)
        if draft := room.drafts.get(key):
            return draft
        with room.drafting:
            if key not in room.drafts:
                draft = Draft(self.store, incident, found, stalled, room.offered)
                room.drafts, room.live.read[draft.version, draft.revision] = {key: draft}, draft.report
                _forget(room.live.read, REPORTS_READ)
                _forget(room.offered, LINES_OFFERED)
            return room.drafts[key]

    def export(self, id: int, format: str, *, contacts: bool = False, public: bool = False) -> bytes:
        format = check_choice("format", format, EXPORTS)
        return self.draft(id).report.render(format, contacts=contacts, public=public)

    def export_published(self, id: int, number: int, format: str, *, public: bool = False) -> bytes:
        """The responders' copy as it was stored, or a public copy of the same report."""
        if not public:
            return self.store.export(id, number, format)
        return self.store.published(id, number).render(check_choice("format", format, EXPORTS), public=True)

    def ask(self, id: int, question: str, *, contacts: bool = False) -> list[Answer]:
        draft, questions = self.draft(id), self._room(id).live.questions
        if questions is None:
            raise NotReadyError("The posts are still being indexed. Ask again in a moment.")
        return draft.answer(questions, question, contacts=contacts)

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
            draft, offer = self.draft(id), self.line(id, key)
            line, said = offer.original, draft.snapshot.said(offer.original)
            seen = draft.snapshot.alike(line, said) if said else offer.seen
            checked = [draft.checked(offer, verdict) for verdict in verdicts]
            with self.store.transaction():
                return [self.store.add_decision(id, line.to_json(), each, sorted(seen), said) for each in checked]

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
            self.store.publish(id, publication, report, {format: report.render(format) for format in EXPORTS})
        return publication
