"""The file's format. `PRAGMA user_version` counts the migrations applied. Append new ones; never edit old ones."""

import sqlite3
from collections.abc import Mapping
from pathlib import Path

from crisisbrief.desk.errors import StorageError

APPLICATION = 0x43524246  # "CRBF"
OWNER = "incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE"


def _unchangeable(table: str, same_key: str) -> str:
    """Triggers that let a row go only with its incident."""
    refuse = "BEGIN SELECT RAISE(ABORT, 'a published report never changes'); END"
    return f"""
        CREATE TRIGGER {table}_update BEFORE UPDATE ON {table} {refuse};
        CREATE TRIGGER {table}_replace BEFORE INSERT ON {table}
            WHEN EXISTS (SELECT 1 FROM {table} WHERE incident = NEW.incident AND {same_key}) {refuse};
        CREATE TRIGGER {table}_delete BEFORE DELETE ON {table}
            WHEN EXISTS (SELECT 1 FROM incidents WHERE id = OLD.incident) {refuse};
    """


MIGRATIONS = {
    "incidents and their posts": f"""
        PRAGMA application_id = {APPLICATION};
        CREATE TABLE incidents (
            id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, hazard TEXT, timezone TEXT NOT NULL,
            period TEXT NOT NULL, created TEXT NOT NULL, version INTEGER NOT NULL DEFAULT 0,
            posts INTEGER NOT NULL DEFAULT 0);
        -- Posts that arrived together, as JSON Lines: a row for each would make an import ten times slower.
        CREATE TABLE batches (id INTEGER PRIMARY KEY AUTOINCREMENT, {OWNER}, posts BLOB NOT NULL);
        CREATE INDEX batches_by_incident ON batches (incident, id);
        CREATE TABLE withdrawn ({OWNER}, post TEXT NOT NULL, PRIMARY KEY (incident, post));
        CREATE TABLE remarks (
            {OWNER}, origin TEXT NOT NULL, skipped JSON NOT NULL, notices JSON NOT NULL,
            PRIMARY KEY (incident, origin));
        CREATE TABLE files (
            id INTEGER PRIMARY KEY AUTOINCREMENT, {OWNER}, name TEXT NOT NULL, size INTEGER NOT NULL,
            time TEXT NOT NULL, columns JSON NOT NULL DEFAULT '{{}}', day_first INTEGER, added INTEGER);
        CREATE TABLE uploads (file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, content BLOB NOT NULL);
    """,
    "sources that are polled": f"""
        CREATE TABLE sources (
            id INTEGER PRIMARY KEY AUTOINCREMENT, {OWNER}, kind TEXT NOT NULL, address TEXT NOT NULL,
            query TEXT NOT NULL, token TEXT NOT NULL, every INTEGER NOT NULL, columns JSON NOT NULL,
            day_first INTEGER, created TEXT NOT NULL, trusted JSON NOT NULL, bookmark JSON NOT NULL DEFAULT '{{}}',
            posts INTEGER NOT NULL DEFAULT 0, worked TEXT, news TEXT, due TEXT, held TEXT, problem TEXT);
    """,
    "review decisions": f"""
        ALTER TABLE incidents ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
        CREATE TABLE decisions (
            id INTEGER PRIMARY KEY AUTOINCREMENT, {OWNER}, action TEXT NOT NULL, line TEXT NOT NULL,
            text TEXT NOT NULL, value TEXT NOT NULL, reviewer TEXT NOT NULL, time TEXT NOT NULL,
            revision INTEGER NOT NULL, undone INTEGER NOT NULL DEFAULT 0);
    """,
    "published reports": f"""
        ALTER TABLE incidents ADD COLUMN published INTEGER NOT NULL DEFAULT 0;
        CREATE TABLE publications (
            {OWNER}, number INTEGER NOT NULL, time TEXT NOT NULL, reviewer TEXT NOT NULL, posts INTEGER NOT NULL,
            version INTEGER NOT NULL, report BLOB NOT NULL, PRIMARY KEY (incident, number));
        CREATE TABLE exports (
            {OWNER}, number INTEGER NOT NULL, format TEXT NOT NULL, content BLOB NOT NULL,
            PRIMARY KEY (incident, number, format));
        {_unchangeable("publications", "number = NEW.number")}
        {_unchangeable("exports", "number = NEW.number AND format = NEW.format")}
    """,
    "files that can be removed": f"""
        ALTER TABLE files ADD COLUMN digest TEXT;
        ALTER TABLE batches ADD COLUMN file INTEGER REFERENCES files ON DELETE CASCADE;
        CREATE INDEX batches_by_file ON batches (file);
        ALTER TABLE withdrawn ADD COLUMN file INTEGER REFERENCES files ON DELETE CASCADE;
        -- Who brought a stored post again: a file, or 0 for anything else.
        CREATE TABLE repeats (
            {OWNER}, post TEXT NOT NULL, file INTEGER NOT NULL, PRIMARY KEY (incident, post, file)) WITHOUT ROWID;
    """,
    "what a reviewer had seen": """
        -- Both are filled in for older decisions once the incident's posts have been read.
        ALTER TABLE decisions ADD COLUMN seen JSON NOT NULL DEFAULT 'null';
        ALTER TABLE decisions ADD COLUMN said TEXT NOT NULL DEFAULT '';
    """,
    "edits, logins, and sources that can be removed": f"""
        ALTER TABLE files ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE sources ADD COLUMN handle TEXT NOT NULL DEFAULT '';
        ALTER TABLE sources ADD COLUMN password TEXT NOT NULL DEFAULT '';
        ALTER TABLE sources ADD COLUMN session JSON NOT NULL DEFAULT '[]';
        ALTER TABLE sources ADD COLUMN former JSON NOT NULL DEFAULT '[]';
        ALTER TABLE sources ADD COLUMN changes INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE sources ADD COLUMN stopped INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE sources ADD COLUMN untraced INTEGER NOT NULL DEFAULT 0;
        -- Folders are read again, to learn which file holds which post.
        UPDATE sources SET untraced = posts, bookmark = CASE kind WHEN 'folder' THEN '{{}}' ELSE bookmark END;
        ALTER TABLE batches ADD COLUMN source INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE batches ADD COLUMN origin TEXT NOT NULL DEFAULT '';
        ALTER TABLE withdrawn ADD COLUMN source INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE remarks ADD COLUMN source INTEGER NOT NULL DEFAULT 0;
        ALTER TABLE repeats RENAME TO repeats_by_file;
        CREATE TABLE repeats (
            {OWNER}, file INTEGER NOT NULL, source INTEGER NOT NULL, origin TEXT NOT NULL, post TEXT NOT NULL,
            PRIMARY KEY (incident, file, source, origin, post)) WITHOUT ROWID;
        INSERT INTO repeats SELECT incident, file, 0, '', post FROM repeats_by_file;
        DROP TABLE repeats_by_file;
        CREATE TABLE replaced ({OWNER}, post TEXT NOT NULL, successor TEXT NOT NULL, PRIMARY KEY (incident, post));
    """,
}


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
