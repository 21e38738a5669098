"""Bring the file to the format that `migrations.sql` gives."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path

from crisisbrief.desk.errors import StorageError

APPLICATION = 0x43524246  # "CRBF"
SCRIPT = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
MIGRATIONS = dict(part.split("\n", 1) for part in SCRIPT.split("-- Migration: ")[1:])


def migrate(connection: sqlite3.Connection, path: Path, migrations: Mapping[str, str] = MIGRATIONS) -> None:
    """Bring the file up to date, each step whole or not at all. A file that is not ours to change stays untouched."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    if application != APPLICATION and (version or connection.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise StorageError(f"{path} is another program's database. Name a different file with --data.")
    if version > len(migrations):
        raise StorageError(
            f"{path} has format {version}, and this version of crisisbrief reads up to format {len(migrations)}. "
            "Upgrade crisisbrief, or name a different file with --data."
        )
    for number, script in list(enumerate(migrations.values(), 1))[version:]:
        with connection:
            connection.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number};")
