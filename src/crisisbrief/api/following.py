"""Follow a running incident: a stream that takes posts which were read earlier, and gives snapshots of itself."""

import threading
from collections.abc import Callable, Mapping
from os import PathLike
from typing import NamedTuple

from crisisbrief.api.settings import Settings
from crisisbrief.api.snapshot import Snapshot
from crisisbrief.api.stream import Stream
from crisisbrief.claims.reader import Reader
from crisisbrief.claims.tagger import load_tagger
from crisisbrief.retrieve.queries import load_queries


class Tailoring(NamedTuple):
    """The user's own questions, groups and reader."""

    queries: str | PathLike[str] | None = None
    groups: str | PathLike[str] | None = None
    reader: Callable[[], Reader] = Reader  # each incident has its own, which goes with it

    def check(self) -> None:
        """Refuse a wrong file now, and not at each snapshot."""
        load_tagger(self.groups)
        load_queries("general", self.queries)


class Follower(Stream):
    def __init__(self, tailoring: Tailoring) -> None:
        super().__init__(timezone="UTC", groups=tailoring.groups, reader=tailoring.reader())
        self._queries, self._writing = tailoring.queries, threading.Lock()

    def snapshot(
        self, version: int, settings: Settings, skipped: Mapping[str, int], notices: tuple[str, ...]
    ) -> Snapshot:
        """The posts so far. `skipped` and `notices` are from the readings that they came in."""
        self.zone = settings.zone
        analysis = self.analyse(
            title=settings.title, hazard=settings.hazard, queries=self._queries, period=settings.period
        )
        return Snapshot(version, analysis, self.posts, dict(sorted(skipped.items())), notices, self._writing)
