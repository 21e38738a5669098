"""The SQLite file: durable transactions, typed rows, and deletion that leaves no trace."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock, Timeout

from crisisbrief.desk.errors import StorageError
from crisisbrief.desk.migrations import migrate

T = TypeVar("T")

SETTINGS = """
    PRAGMA foreign_keys = ON;
    PRAGMA synchronous = FULL;  -- a commit has reached the disk
    PRAGMA fullfsync = ON;  -- also on macOS
    PRAGMA secure_delete = ON;  -- freed pages are overwritten
    PRAGMA temp_store = MEMORY;
    PRAGMA journal_size_limit = 16000000;
"""
PRIVATE = 0o600  # the file holds callers' details, and the passwords and tokens of sources
JSON_COLUMNS = {"columns", "trusted", "bookmark", "skipped", "notices", "seen", "session", "former"}


def _stored(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    return msgspec.json.encode(value).decode() if isinstance(value, dict | list | tuple) else value


def _loaded(row: sqlite3.Row) -> dict[str, Any]:
    return {name: msgspec.json.decode(value) if name in JSON_COLUMNS else value for name, value in dict(row).items()}


def _make_private(path: Path) -> None:
    """A copy that was restored may be open to others. SQLite gives its logs the mode that the file then has."""
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        with suppress(FileNotFoundError, PermissionError):  # some file systems have no modes
            file.chmod(PRIVATE)


class Database:
    """One process owns the file. Writers take turns; readers never wait for them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._turn = threading.RLock()
        with self._explained(), ExitStack() as held:
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(f"{path}.lock", timeout=0, thread_local=False))
            if not path.exists():
                path.touch(mode=PRIVATE)
            self._writer = held.enter_context(closing(self._connect()))
            self._writer.executescript(SETTINGS)
            migrate(self._writer, path)
            _make_private(path)
            self._writer.execute("PRAGMA journal_mode = WAL")
            self._held = held.pop_all()
        self._empty_log()  # finishes a deletion that a kill cut short

    def close(self) -> None:
        with self._turn:
            self._held.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=30, isolation_level=None, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise StorageError(f"Another desk is using {self.path}. Open that one, or use --data.") from error
        except (OSError, sqlite3.Error) as error:
            raise StorageError(
                f"Cannot use {self.path}: {error}. This change was not saved, and nothing saved earlier is lost. "
                "If the disk is full, free some space and try again."
            ) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside reaches the disk before it ends, or none of it does. An inner one joins it."""
        with self._turn, self._explained():
            if self._writer.in_transaction:
                yield
                return
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                yield

    def write(self, sql: str, *values: Any) -> sqlite3.Cursor:
        with self.transaction():
            return self._writer.execute(sql, [*map(_stored, values)])

    def insert(self, table: str, **values: Any) -> int:
        marks = ", ".join("?" * len(values))
        return (
            self.write(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})", *values.values()).lastrowid or 0
        )

    def update(self, table: str, id: int, **values: Any) -> None:
        self.write(
            f"UPDATE {table} SET {', '.join(f'{name} = ?' for name in values)} WHERE id = ?", *values.values(), id
        )

    def rows(self, sql: str, *values: Any) -> list[dict[str, Any]]:
        """What has been committed."""
        with self._explained(), closing(self._connect()) as reader:
            return [_loaded(row) for row in reader.execute(sql, values).fetchall()]

    def records(self, kind: type[T], sql: str, *values: Any) -> list[T]:
        return [msgspec.convert(row, kind, strict=False) for row in self.rows(sql, *values)]

    @contextmanager
    def erasing(self) -> Iterator[None]:
        """A transaction that leaves no copy in the write-ahead log of what it deletes."""
        with self.transaction():
            yield
        if not self._empty_log():
            raise StorageError(
                f"The deletion is saved, but {self.path}-wal still holds a copy, since the disk is full or another "
                "program is reading the file. Mend that and restart the desk."
            )

    def erase(self, sql: str, *values: Any) -> None:
        with self.erasing():
            self.write(sql, *values)

    def _empty_log(self) -> bool:
        with self._turn:
            try:
                return not self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            except sqlite3.OperationalError:
                return False
