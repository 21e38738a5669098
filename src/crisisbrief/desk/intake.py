"""From files and pages of feeds to durable posts. Each call is one transaction, and returns once it is on disk."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from hashlib import sha256
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from crisisbrief.api.merging import Arrival, lacking, merge, withdrawn
from crisisbrief.api.uploads import preview_upload, read_upload
from crisisbrief.desk.controls import on_screen
from crisisbrief.desk.errors import ConflictError, MissingError
from crisisbrief.desk.holdings import NOTHING, Bringer, Holdings
from crisisbrief.desk.records import File, Source, now
from crisisbrief.desk.store import Store
from crisisbrief.errors import CrisisbriefError
from crisisbrief.records.posts import GIVEN, Columns, Preview, Reading, Upload


class Kept(NamedTuple):
    added: int
    replaced: int


class Intake:
    """One incident's way in."""

    def __init__(self, store: Store, incident: int) -> None:
        self.store, self.incident = store, incident
        self._holdings = Holdings(store, incident)

    @property
    def zone(self) -> ZoneInfo:
        return self.store.incident(self.incident).zone

    def read(self, upload: Upload, how: Columns, *, followed: bool = False) -> Reading:
        try:
            reading = read_upload(upload, how, self.zone, followed=followed)
        except CrisisbriefError as error:
            error.args = (on_screen(str(error)),)
            raise
        return reading._replace(notices=tuple(map(on_screen, reading.notices)))

    def preview(self, upload: Upload, how: Columns, *, followed: bool = False) -> list[Preview]:
        return [
            each._replace(problem=each.problem and on_screen(each.problem), notices=(*map(on_screen, each.notices),))
            for each in preview_upload(upload, how, self.zone, followed=followed)
        ]

    def add(self, upload: Upload) -> int:
        """Add posts whose columns need no checking, and count the new ones."""
        return self._keep(
            self.read(upload, Columns()), Bringer(), Arrival("request"), sha256(upload.data).hexdigest()
        ).added

    def add_file(self, file: File) -> int:
        """Add a waiting file's posts. They replace what another copy of it gave, if that was read otherwise."""
        if file.added is not None:
            return file.added
        upload = self.store.upload(file)
        reading, file = self.read(upload, file), replace(file, digest=sha256(upload.data).hexdigest())
        with self.store.transaction():
            if (added := self.store.file(self.incident, file.id).added) is None:  # the button may be pressed twice
                added, replaced = self._keep_file(reading, file)
                self.store.update("files", file.id, added=added, replaced=replaced, digest=file.digest)
        return added

    def read_again(self, file: File, how: Columns) -> None:
        """Replace an added file's posts with those that other columns give."""
        reading = self.read(self.store.upload(file), how)
        with self.store.transaction():
            file = self.store.file(self.incident, file.id)
            added, replaced = self._keep_file(reading, file)
            self.store.update("files", file.id, added=max(0, (file.added or 0) + added - replaced), **asdict(how))

    def _keep_file(self, reading: Reading, file: File) -> Kept:
        by, others = Bringer(file.id), [each for each in self.store.files(self.incident) if each.added is not None]
        if copies := [each.id for each in others if each.digest == file.digest]:
            own = self._holdings.posts().filter(pl.col("file").is_in(copies))
            return self._keep(
                reading, by, Arrival("upload", own, lacking(own, reading.posts)), file.digest or "", anew=True
            )
        versions = [NOTHING]
        for other in others:  # an earlier version has the same name, or most of its posts are here again
            held = self._holdings.held(Bringer(other.id))
            if other.name == file.name or 2 * len(held.join(reading.posts, on="text", how="semi")) >= len(held):
                versions.append(held)
        return self._keep(reading, by, Arrival("upload", pl.concat(versions).unique("id")), file.digest or "")

    def remove_file(self, id: int) -> None:
        with self.store.erasing():
            if (file := self.store.file(self.incident, id)).digest is None:
                raise ConflictError(
                    f"{file.name} is still waiting. Discard it."
                    if file.added is None
                    else f"{file.name} was added by an older desk. Its posts go only with the incident."
                )
            if not any(other.digest == file.digest and other.id != id for other in self.store.files(self.incident)):
                self.store.write("DELETE FROM remarks WHERE incident = ? AND origin = ?", self.incident, file.digest)
            self._holdings.remove("file", id)

    def remove_source(self, id: int) -> None:
        with self.store.erasing():
            self.store.source(self.incident, id)
            self.store.write("DELETE FROM remarks WHERE incident = ? AND source = ?", self.incident, id)
            self._holdings.remove("source", id)

    def unchanged(self, source: Source) -> Source:
        """The source as it is now, provided that what a poll began with still holds."""
        if (current := self.store.source(self.incident, source.id)).changes != source.changes or current.stopped:
            raise MissingError(f"Source {source.id} has been changed or stopped.")
        return current

    def add_page(
        self, source: Source, origin: str, reading: Reading | None, bookmark: object, misread: Sequence[Reading] = ()
    ) -> None:
        """`misread` is the same page by the source's former columns.

        A bookmark is never stored ahead of the posts before it, so a kill skips none.
        """
        with self.store.transaction():
            before = self.unchanged(source).posts
            if reading is not None:
                by = Bringer(source=source.id, origin=origin if source.kind == "folder" else "")
                held = NOTHING if reading.posts.is_empty() else self._holdings.held(by)
                outdated = NOTHING
                if misread:
                    others = lacking(held, pl.concat(each.posts for each in misread))
                    outdated = lacking(held.join(others, on="id", how="anti"), reading.posts)
                arrival = Arrival("folder" if by.origin else "feed", held, outdated)
                added, replaced = self._keep(reading, by, arrival, origin, anew=bool(by.origin))
                if added or replaced:
                    self.store.update("sources", source.id, posts=max(0, before + added - replaced), news=now())
            if bookmark is not None:
                self.store.update("sources", source.id, bookmark=bookmark)

    def _keep(self, reading: Reading, by: Bringer, arrival: Arrival, origin: str, *, anew: bool = False) -> Kept:
        """What was skipped is noted by `origin`, with new posts or if it is read `anew`, so that it counts once."""
        store, incident, holdings = self.store, self.incident, self._holdings
        with store.transaction():
            zone, known, replaced = self.zone, holdings.posts(), store.replaced(incident)
            gone = store.withdrawn(incident) - replaced.keys()
            posts = reading.posts.filter(~GIVEN.is_in(list(gone)))
            new, repeats, successors = merge(known, replaced, posts, arrival, zone, holdings.last_batch)
            holdings.add(new, by)
            holdings.repeat(repeats.filter(~repeats.is_in(known.filter(by.brought())["id"].implode())), by)
            holdings.replace(successors)
            holdings.withdraw(withdrawn(known, reading), by)
            noted = (len(new) or anew or reading.posts.is_empty()) and self._note(reading, origin, by)
            if len(new) or len(successors) or set(reading.withdrawn) - gone or noted:
                store.changed(incident, posts=len(new) - len(successors))
        return Kept(len(new), len(successors))

    def _note(self, reading: Reading, origin: str, by: Bringer) -> bool:
        """Whether that changes what is noted."""
        if not (reading.tally.skipped or reading.notices):
            forgotten = self.store.write("DELETE FROM remarks WHERE incident = ? AND origin = ?", self.incident, origin)
            return forgotten.rowcount > 0
        sql = """INSERT INTO remarks VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (incident, origin) DO UPDATE
                 SET skipped = ?3, notices = ?4, source = ?5 WHERE (skipped, notices, source) != (?3, ?4, ?5)"""
        return (
            self.store.write(sql, self.incident, origin, reading.tally.skipped, reading.notices, by.source).rowcount > 0
        )
