"""Replies and spending, in one SQLite file that threads and processes share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from crisisbrief.errors import CrisisbriefError
from crisisbrief.models.llm import Reply

TABLES = """
create table if not exists replies (key text primary key, model text, prompt text, reply text, cut int, seconds real);
create table if not exists calls (run text, key text, outcome text, prompt_tokens int, reply_tokens int);
create index if not exists calls_of_run on calls (run, key);
"""
USAGE = """
select total(outcome != 'cached'), total(outcome = 'cached'), total(outcome = 'failed'),
       total(prompt_tokens), total(reply_tokens)
from calls where run = ?
"""


class Usage(NamedTuple):
    calls: int  # made, or in a dry run planned
    cached: int  # answered without a call
    failed: int
    prompt_tokens: int
    reply_tokens: int


@dataclass(frozen=True)
class CallLog:
    """One run's view of the file. Pickled copies keep the run's id, so they spend under one cap."""

    path: Path
    call_cap: int | None = None
    token_cap: int | None = None
    run: str = field(default_factory=lambda: uuid4().hex)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)  # prompts hold posts
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.executescript(f"begin immediate; {TABLES}")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise CrisisbriefError(
                f"Cannot use the reply cache {self.path}: {error}. Delete it, or name another file with --llm-cache."
            ) from error

    def recall(self, key: str) -> Reply | None:
        with self._transaction() as database:
            if (row := database.execute("select reply, cut from replies where key = ?", [key]).fetchone()) is None:
                return None
            database.execute("insert into calls values (?, ?, 'cached', 0, 0)", [self.run, key])
        return Reply(row[0], cut=bool(row[1]))

    def remember(self, key: str, model: str, prompt: str, reply: Reply, seconds: float) -> None:
        with self._transaction() as database:
            row = [key, model, prompt, reply.text, reply.cut, seconds]
            database.execute("insert or replace into replies values (?, ?, ?, ?, ?, ?)", row)

    def plan(self, key: str, prompt_tokens: int, reply_tokens: int) -> None:
        """Count a call of a dry run. A real run would find a repeat in the cache."""
        with self._transaction() as database:
            repeat = database.execute("select 1 from calls where run = ? and key = ?", [self.run, key]).fetchone()
            cost = ("cached", 0, 0) if repeat else ("planned", prompt_tokens, reply_tokens)
            database.execute("insert into calls values (?, ?, ?, ?, ?)", [self.run, key, *cost])

    def reserve(self, key: str, prompt_tokens: int, reply_tokens: int) -> int | None:
        """Book the most that a call can cost, or stop the run if that would pass a cap."""
        with self._transaction() as database:
            used = self._usage(database)
            spent = used.prompt_tokens + used.reply_tokens
            for unit, cap, needed in (
                ("calls", self.call_cap, used.calls + 1),
                ("tokens", self.token_cap, spent + prompt_tokens + reply_tokens),
            ):
                if cap is not None and needed > cap:
                    raise CrisisbriefError(
                        f"Stopped at the cap of {cap:,} {unit}. The replies so far are cached: "
                        "run the command again, with a higher cap if need be, to go on from here."
                    )
            row = [self.run, key, prompt_tokens, reply_tokens]
            return database.execute("insert into calls values (?, ?, 'sent', ?, ?)", row).lastrowid

    def release(self, booking: int | None) -> None:
        with self._transaction() as database:
            database.execute("delete from calls where rowid = ?", [booking])

    def settle(self, booking: int | None, failed: bool, prompt_tokens: int, reply_tokens: int) -> None:
        with self._transaction() as database:
            database.execute(
                "update calls set outcome = ?, prompt_tokens = ?, reply_tokens = ? where rowid = ?",
                ["failed" if failed else "answered", prompt_tokens, reply_tokens, booking],
            )

    def usage(self) -> Usage:
        with self._transaction() as database:
            return self._usage(database)

    def _usage(self, database: sqlite3.Connection) -> Usage:
        return Usage(*map(int, database.execute(USAGE, [self.run]).fetchone()))
