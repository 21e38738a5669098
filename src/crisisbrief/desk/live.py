"""An incident's stream, kept in memory and refreshed in the background while pages serve the last report."""

import logging
import threading
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from crisisbrief.api.ask import Questions
from crisisbrief.api.following import Follower, Tailoring
from crisisbrief.api.snapshot import Snapshot
from crisisbrief.desk.records import Incident
from crisisbrief.desk.store import Store
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records import Report, Tally
from crisisbrief.records.posts import Reading

log = logging.getLogger(__name__)

KEPT = 3  # versions, so that a reviewer publishes the one that they read
STEP = 50_000  # posts between two words on progress
RETRY = 30  # seconds, after a refresh has failed


class Version(NamedTuple):
    snapshot: Snapshot
    batch: int  # the last of its stored batches of posts


@dataclass(frozen=True)
class Progress:
    stage: str = ""  # empty while there is nothing to do
    share: float = 1.0  # of the work, roughly
    problem: str | None = None  # why the last refresh failed


class Live:
    def __init__(self, store: Store, incident: int, tailoring: Tailoring) -> None:
        self.store, self.incident = store, incident
        self.versions: deque[Version] = deque(maxlen=KEPT)
        self.read: dict[tuple[int, int], Report] = {}  # recent drafts, by version and revision
        self.questions: Questions | None = None
        self.progress = Progress("Opening the posts", 0.0)
        self.version = -1  # the last that was worked through
        self._stream = Follower(tailoring)
        self._last_batch = 0
        self._woken, self._stopped = threading.Event(), False
        self._thread = threading.Thread(target=self._work, name=f"incident {incident}", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """Returns once the stage in hand has ended."""
        self._stopped = True
        self.wake()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopped:
            self._woken.clear()
            problem = None
            try:
                incident = self.store.incident(self.incident)
                if incident.version != self.version:
                    self._refresh(incident)
                    self.version = incident.version
            except CrisisbriefError as error:
                problem = str(error)
            except Exception as error:
                log.exception("The report of incident %d could not be refreshed.", self.incident)
                problem = f"An unexpected {type(error).__name__}. The desk's terminal has the details."
            self.progress = Progress(problem=problem)
            if not self._stopped:
                self._woken.wait(RETRY if problem else None)

    def _begin(self, stage: str, share: float) -> None:
        if self._stopped:
            raise CrisisbriefError("The refresh was stopped.")
        self.progress = Progress(stage, share)

    def _catch_up(self) -> None:
        """Give the stream the posts that it lacks. The store is the only channel, so a restart is no special case."""
        posts, last = self.store.posts(self.incident, self._last_batch)
        self._stream.withdraw(gone := self.store.withdrawn(self.incident))  # first, or an edit may pass for a repeat
        posts = posts.filter(~pl.col("id").is_in(list(gone)))
        for done in range(0, len(posts), STEP):
            self._begin(f"Reading posts: {done:,} of {len(posts):,}", 0.3 * done / len(posts))
            self._stream.add(Reading(posts.slice(done, STEP), Tally()))
        self._last_batch = last

    def _refresh(self, incident: Incident) -> None:
        self._catch_up()
        if self._stream.pieces.is_empty():  # the only alert may have been withdrawn
            self.versions.clear()
            self.questions = None
            return
        self._begin("Merging copies, and finding groups and urgent posts", 0.3)
        snapshot = self._stream.snapshot(incident.version, incident, *self.store.remarks(self.incident))
        self._begin("Writing the report", 0.5)
        for older in (snapshot.completed(each) for each in self.store.decisions(self.incident) if each.seen is None):
            self.store.update("decisions", older.id, line=older.line, seen=older.seen, said=older.said)
        snapshot.reviewed([each.ruling for each in self.store.decisions(self.incident) if not each.undone])
        self.versions.append(Version(snapshot, self._last_batch))
        self._begin("Indexing for questions", 0.9)
        self.questions = Questions(snapshot.analysis)
