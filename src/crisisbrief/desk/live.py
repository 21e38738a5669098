"""An incident's stream, kept in memory and refreshed in the background while pages serve the last report."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple

import polars as pl

from crisisbrief.api.ask import Questions
from crisisbrief.api.stream import Stream
from crisisbrief.claims.reader import Reader
from crisisbrief.corpus import time_zone
from crisisbrief.desk.records import Incident
from crisisbrief.desk.review import older
from crisisbrief.desk.review.lines import ruling_of, to_json
from crisisbrief.desk.snapshot import Snapshot
from crisisbrief.desk.store import Store
from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Reading
from crisisbrief.records import Report, Tally

log = logging.getLogger(__name__)

KEPT = 3  # snapshots, so that a reviewer publishes the one that they read
STEP = 50_000  # posts between two words on progress
RETRY = 30  # seconds, after a refresh has failed


class Tailoring(NamedTuple):
    """The user's own questions, groups and reader."""

    queries: str | PathLike[str] | None = None
    groups: str | PathLike[str] | None = None
    reader: Callable[[], Reader] = Reader  # each incident has its own, which goes with it


@dataclass(frozen=True)
class Progress:
    stage: str = ""  # empty while there is nothing to do
    share: float = 1.0  # of the work, roughly
    problem: str | None = None  # why the last refresh failed


class Live:
    def __init__(self, store: Store, incident: int, tailoring: Tailoring) -> None:
        self.store, self.incident, self.tailoring = store, incident, tailoring
        self.snapshots: deque[Snapshot] = deque(maxlen=KEPT)
        self.read: dict[tuple[int, int], Report] = {}  # recent drafts, by version and revision
        self.questions: Questions | None = None
        self.progress = Progress("Opening the posts", 0.0)
        self.version = -1  # the last that was worked through
        self._stream = Stream(timezone="UTC", groups=tailoring.groups, reader=tailoring.reader())
        self._last_batch, self._writing = 0, threading.Lock()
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
        stream = self._stream
        if stream.pieces.is_empty():  # the only alert may have been withdrawn
            self.snapshots.clear()
            self.questions = None
            return
        self._begin("Merging copies, and finding groups and urgent posts", 0.3)
        stream.zone = time_zone(incident.timezone)
        analysis = stream.analyse(
            title=incident.title, hazard=incident.hazard, queries=self.tailoring.queries, period=incident.period
        )
        self._begin("Writing the report", 0.5)
        skipped, notices = self.store.remarks(self.incident)
        snapshot = Snapshot(
            version=incident.version,
            batch=self._last_batch,
            analysis=analysis,
            posts=stream.posts,
            skipped=dict(sorted(skipped.items())),
            notices=notices,
            writing=self._writing,
        )
        self._complete_older_decisions(snapshot)
        snapshot.reviewed([ruling_of(each) for each in self.store.decisions(self.incident) if not each.undone])
        self.snapshots.append(snapshot)
        self._begin("Indexing for questions", 0.9)
        self.questions = Questions(analysis)

    def _complete_older_decisions(self, snapshot: Snapshot) -> None:
        for decision in self.store.decisions(self.incident):
            if decision.seen is None:
                line = older.keyed(ruling_of(decision).line)
                seen = sorted(older.surely_seen(line, snapshot.analysis.evidence))
                self.store.update("decisions", decision.id, line=to_json(line), seen=seen, said=snapshot.said(line))
