"""The desk's queries."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TypeVar

import msgspec
import polars as pl

from crisisbrief.api.result import SituationReport
from crisisbrief.desk.database import Database
from crisisbrief.desk.errors import MissingError
from crisisbrief.desk.records import File, Incident, Source, now
from crisisbrief.records import Report
from crisisbrief.records.posts import POSTS, TIME, Upload
from crisisbrief.records.review import Decision, Publication, Verdict

T = TypeVar("T")

BATCH = 2_000  # posts; at the longest that is read, they still fit one of SQLite's values
STORED = pl.Schema({**POSTS, "time": pl.Int64()})  # microseconds since 1970


def _one(found: Sequence[T], what: str) -> T:
    if not found:
        raise MissingError(f"There is no {what}. Someone may have removed it.")
    return found[0]


def posts_in(batches: Sequence[Mapping[str, bytes]]) -> pl.DataFrame:
    if not batches:
        return POSTS.to_frame()
    return pl.read_ndjson(b"".join(batch["posts"] for batch in batches), schema=STORED).cast({"time": TIME})


class Store(Database):
    def incidents(self) -> list[Incident]:
        return self.records(Incident, "SELECT * FROM incidents ORDER BY id DESC")

    def incident(self, id: int) -> Incident:
        return _one(self.records(Incident, "SELECT * FROM incidents WHERE id = ?", id), f"incident {id}")

    def changed(self, incident: int, *, posts: int = 0) -> None:
        """Note that the incident's report is out of date."""
        self.write("UPDATE incidents SET version = version + 1, posts = posts + ? WHERE id = ?", posts, incident)

    def add_posts(
        self, incident: int, posts: pl.DataFrame, file: int | None = None, source: int = 0, origin: str = ""
    ) -> None:
        for batch in posts.cast(STORED).iter_slices(BATCH):
            lines = batch.write_ndjson().encode()
            self.insert("batches", incident=incident, file=file, source=source, origin=origin, posts=lines)

    def posts(self, incident: int, after: int = 0) -> tuple[pl.DataFrame, int]:
        """The posts that came after a batch, and the last batch among them."""
        rows = self.rows("SELECT id, posts FROM batches WHERE incident = ? AND id > ? ORDER BY id", incident, after)
        return posts_in(rows), rows[-1]["id"] if rows else after

    def replaced(self, incident: int) -> dict[str, str]:
        """The posts that an edit has replaced, each with its successor."""
        rows = self.rows("SELECT post, successor FROM replaced WHERE incident = ?", incident)
        return {row["post"]: row["successor"] for row in rows}

    def withdrawn(self, incident: int) -> set[str]:
        """The posts that are out of the report: ended alerts, and the old texts of edits."""
        sql = "SELECT post FROM withdrawn WHERE incident = ?1 UNION ALL SELECT post FROM replaced WHERE incident = ?1"
        return {row["post"] for row in self.rows(sql, incident)}

    def remarks(self, incident: int) -> tuple[Counter[str], tuple[str, ...]]:
        """What was skipped in all that the incident has read, and the readers' notices."""
        rows = self.rows("SELECT skipped, notices FROM remarks WHERE incident = ? ORDER BY rowid", incident)
        notices = dict.fromkeys(notice for row in rows for notice in row["notices"])
        return sum((Counter(row["skipped"]) for row in rows), Counter()), tuple(notices)

    def add_files(self, incident: int, uploads: Sequence[Upload]) -> list[int]:
        with self.transaction():
            self.incident(incident)
            ids = [
                self.insert("files", incident=incident, name=name, size=len(data), time=now()) for name, data in uploads
            ]
            for id, upload in zip(ids, uploads, strict=True):
                self.insert("uploads", file=id, content=upload.data)
        return ids

    def files(self, incident: int) -> list[File]:
        sql = "SELECT *, id IN (SELECT file FROM uploads) AS kept FROM files WHERE incident = ? ORDER BY id"
        return self.records(File, sql, incident)

    def file(self, incident: int, id: int) -> File:
        return _one([file for file in self.files(incident) if file.id == id], f"file {id}")

    def upload(self, file: File) -> Upload:
        found = self.rows("SELECT content FROM uploads WHERE file = ?", file.id)
        if not file.kept:
            raise MissingError(f"An older desk added {file.name} and kept no copy. Upload it again.")
        return Upload(file.name, _one(found, f"file {file.name}")["content"])

    def sources(self, incident: int | None = None, *, stopped: bool = False) -> list[Source]:
        """An incident's, or all; with those that were `stopped`, if asked."""
        sql = "SELECT * FROM sources WHERE incident = coalesce(?, incident) AND stopped <= ? ORDER BY id"
        return self.records(Source, sql, incident, stopped)

    def source(self, incident: int, id: int) -> Source:
        return _one([source for source in self.sources(incident, stopped=True) if source.id == id], f"source {id}")

    def decisions(self, incident: int) -> list[Decision]:
        return self.records(Decision, "SELECT * FROM decisions WHERE incident = ? ORDER BY id", incident)

    def decision(self, incident: int, id: int) -> Decision:
        return _one([decision for decision in self.decisions(incident) if decision.id == id], f"decision {id}")

    def add_decision(self, incident: int, line: str, verdict: Verdict, seen: list[str], said: str) -> int:
        with self.transaction():
            about = {"line": line, "seen": seen, "said": said, "revision": self._revise(incident)}
            return self.insert("decisions", incident=incident, time=now(), **about, **asdict(verdict))

    def undo(self, incident: int, id: int) -> None:
        with self.transaction():
            self.update("decisions", id, undone=True, revision=self._revise(incident))

    def _revise(self, incident: int) -> int:
        sql = "UPDATE incidents SET revision = revision + 1 WHERE id = ? RETURNING revision"
        return _one(self.write(sql, incident).fetchall(), f"incident {incident}")[0]

    def publications(self, incident: int) -> list[Publication]:
        sql = "SELECT number, time, reviewer, posts, version FROM publications WHERE incident = ? ORDER BY number DESC"
        return self.records(Publication, sql, incident)

    def publish(self, incident: int, publication: Publication, report: Report, exports: Mapping[str, bytes]) -> None:
        with self.transaction():
            self.insert("publications", incident=incident, report=msgspec.json.encode(report), **asdict(publication))
            for format, content in exports.items():
                self.insert("exports", incident=incident, number=publication.number, format=format, content=content)
            self.update("incidents", incident, published=publication.number)

    def published(self, incident: int, number: int) -> SituationReport:
        found = self.rows("SELECT report FROM publications WHERE incident = ? AND number = ?", incident, number)
        return msgspec.json.decode(_one(found, f"report no. {number}")["report"], type=SituationReport)

    def export(self, incident: int, number: int, format: str) -> bytes:
        sql = "SELECT content FROM exports WHERE incident = ? AND number = ? AND format = ?"
        return _one(self.rows(sql, incident, number, format), f"report no. {number} as {format}")["content"]
