"""From files and pages of feeds to durable posts. Each call is one transaction, and returns once it is on disk."""

from hashlib import sha256

import polars as pl

from crisisbrief.corpus import time_zone
from crisisbrief.desk.errors import ConflictError
from crisisbrief.desk.records import Columns, File, Source, now
from crisisbrief.desk.store import Store
from crisisbrief.read import Preview, Reading, Upload, preview, read, unseen
from crisisbrief.read.alerts import unqualified
from crisisbrief.read.ids import ID, SUFFIX
from crisisbrief.tables import POSTS

GIVEN_ID = ID.str.replace(SUFFIX, "")  # as the post came, before a namesake made the reader rename it
NOTHING = POSTS.to_frame().select("id", "text", "time", "source_type")


class Intake:
    """One incident's way in."""

    def __init__(self, store: Store, incident: int) -> None:
        self.store, self.incident = store, incident
        self._known, self._last_batch = NOTHING, 0

    def read(self, upload: Upload, how: Columns, *, allow_empty: bool = False) -> Reading:
        zone = time_zone(self.store.incident(self.incident).timezone)
        return read(upload, zone=zone, columns=how.columns, day_first=how.day_first, allow_empty=allow_empty)

    def preview(self, file: File) -> list[Preview]:
        zone = time_zone(self.store.incident(self.incident).timezone)
        found = preview(self.store.upload(file), zone=zone, columns=file.columns, day_first=file.day_first)
        return found or [Preview(file.name, problem=f"{file.name} is empty.")]

    def add(self, upload: Upload) -> int:
        """Add posts whose columns need no checking, and count the new ones."""
        return self._keep(self.read(upload, Columns()), sha256(upload.data).hexdigest())

    def add_file(self, file: File) -> int:
        """Add a waiting file's posts, and let go of the file."""
        if file.added is not None:
            return file.added
        upload = self.store.upload(file)
        reading, origin = self.read(upload, file), sha256(upload.data).hexdigest()
        with self.store.transaction():
            if (added := self.store.file(self.incident, file.id).added) is None:  # the button may be pressed twice
                added = self._keep(reading, origin, file.id)
                self.store.update("files", file.id, added=added, digest=origin)
                self.store.write("DELETE FROM uploads WHERE file = ?", file.id)
        return added

    def remove_file(self, id: int) -> None:
        with self.store.erasing():
            if (file := self.store.file(self.incident, id)).digest is None:
                raise ConflictError(
                    f"{file.name} is still waiting. Discard it."
                    if file.added is None
                    else f"{file.name} was added by an older desk. Its posts go only with the incident."
                )
            self.store.remove_file(self.incident, file)
            self._known, self._last_batch = NOTHING, 0

    def add_page(self, source: Source, origin: str, reading: Reading | None, bookmark: object) -> int:
        """A bookmark is never stored ahead of the posts before it, so a kill skips none."""
        with self.store.transaction():
            before = self.store.source(self.incident, source.id).posts
            added = 0 if reading is None else self._keep(reading, origin)
            if added:
                self.store.update("sources", source.id, posts=before + added, news=now())
            if bookmark is not None:
                self.store.update("sources", source.id, bookmark=bookmark)
        return added

    def _keep(self, reading: Reading, origin: str, file: int | None = None) -> int:
        """What was skipped is noted by `origin`, so that reading the same thing again does not count it twice."""
        store, incident = self.store, self.incident
        with store.transaction():
            store.incident(incident)
            stored, self._last_batch = store.posts(incident, self._last_batch)
            self._known = pl.concat([self._known, stored[NOTHING.columns]], rechunk=self._known.n_chunks() > 100)
            gone = store.withdrawn(incident)
            ended = set(reading.withdrawn) - gone
            new = unseen(reading.posts.filter(~GIVEN_ID.is_in(list(gone))), self._known)
            store.add_posts(incident, new, file)
            if len(new) < len(reading.posts):
                again = self._known.join(reading.posts, on=[GIVEN_ID, "text"], how="semi")
                store.add_repeats(incident, again["id"].to_list(), file)
            if reading.withdrawn:
                renamed = self._known.filter(GIVEN_ID.is_in(reading.withdrawn) | unqualified(reading.withdrawn))["id"]
                store.withdraw(incident, {*reading.withdrawn, *renamed}, file)
            noted = self._note(reading, origin) if len(new) or reading.posts.is_empty() else False
            if len(new) or ended or noted:
                store.changed(incident, posts=len(new))
        return len(new)

    def _note(self, reading: Reading, origin: str) -> bool:
        """Whether that changes what is noted."""
        if not (reading.tally.skipped or reading.notices):
            forgotten = self.store.write("DELETE FROM remarks WHERE incident = ? AND origin = ?", self.incident, origin)
            return forgotten.rowcount > 0
        sql = """INSERT INTO remarks VALUES (?1, ?2, ?3, ?4) ON CONFLICT (incident, origin)
                 DO UPDATE SET skipped = ?3, notices = ?4 WHERE skipped != ?3 OR notices != ?4"""
        return self.store.write(sql, self.incident, origin, reading.tally.skipped, reading.notices).rowcount > 0
