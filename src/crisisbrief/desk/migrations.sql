-- The desk's file. `PRAGMA user_version` counts the migrations applied. Append new ones; never edit old ones.

-- Migration: incidents and their posts
PRAGMA application_id = 1129464390;
CREATE TABLE incidents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    hazard TEXT,
    timezone TEXT NOT NULL,
    period TEXT NOT NULL,
    created TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 0,
    posts INTEGER NOT NULL DEFAULT 0
);
-- Posts that arrived together, as JSON Lines: a row for each would make an import ten times slower.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    posts BLOB NOT NULL
);
CREATE INDEX batches_by_incident ON batches (incident, id);
CREATE TABLE withdrawn (
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    post TEXT NOT NULL,
    PRIMARY KEY (incident, post)
);
CREATE TABLE remarks (
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    origin TEXT NOT NULL,
    skipped JSON NOT NULL,
    notices JSON NOT NULL,
    PRIMARY KEY (incident, origin)
);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    time TEXT NOT NULL,
    columns JSON NOT NULL DEFAULT '{}',
    day_first INTEGER,
    added INTEGER
);
CREATE TABLE uploads (
    file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    content BLOB NOT NULL
);

-- Migration: sources that are polled
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    kind TEXT NOT NULL,
    address TEXT NOT NULL,
    query TEXT NOT NULL,
    token TEXT NOT NULL,
    every INTEGER NOT NULL,
    columns JSON NOT NULL,
    day_first INTEGER,
    created TEXT NOT NULL,
    trusted JSON NOT NULL,
    bookmark JSON NOT NULL DEFAULT '{}',
    posts INTEGER NOT NULL DEFAULT 0,
    worked TEXT,
    news TEXT,
    due TEXT,
    held TEXT,
    problem TEXT
);

-- Migration: review decisions
ALTER TABLE incidents ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    action TEXT NOT NULL,
    line TEXT NOT NULL,
    text TEXT NOT NULL,
    value TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL,
    revision INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);

-- Migration: published reports
ALTER TABLE incidents ADD COLUMN published INTEGER NOT NULL DEFAULT 0;
CREATE TABLE publications (
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    number INTEGER NOT NULL,
    time TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    posts INTEGER NOT NULL,
    version INTEGER NOT NULL,
    report BLOB NOT NULL,
    PRIMARY KEY (incident, number)
);
CREATE TABLE exports (
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    number INTEGER NOT NULL,
    format TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (incident, number, format)
);
CREATE TRIGGER publications_update BEFORE UPDATE ON publications
    BEGIN SELECT RAISE(ABORT, 'a published report never changes'); END;
CREATE TRIGGER publications_replace BEFORE INSERT ON publications
    WHEN EXISTS (SELECT 1 FROM publications WHERE incident = NEW.incident AND number = NEW.number)
    BEGIN SELECT RAISE(ABORT, 'a published report never changes'); END;
CREATE TRIGGER publications_delete BEFORE DELETE ON publications
    WHEN EXISTS (SELECT 1 FROM incidents WHERE id = OLD.incident)
    BEGIN SELECT RAISE(ABORT, 'a published report never changes'); END;
CREATE TRIGGER exports_update BEFORE UPDATE ON exports
    BEGIN SELECT RAISE(ABORT, 'a published report never changes'); END;
CREATE TRIGGER exports_replace BEFORE INSERT ON exports
    WHEN EXISTS (SELECT 1 FROM exports WHERE incident = NEW.incident AND number = NEW.number AND format = NEW.format)
    BEGIN SELECT RAISE(ABORT, 'a published report never changes'); END;
CREATE TRIGGER exports_delete BEFORE DELETE ON exports
    WHEN EXISTS (SELECT 1 FROM incidents WHERE id = OLD.incident)
    BEGIN SELECT RAISE(ABORT, 'a published report never changes'); END;

-- Migration: files that can be removed
ALTER TABLE files ADD COLUMN digest TEXT;
ALTER TABLE batches ADD COLUMN file INTEGER REFERENCES files ON DELETE CASCADE;
CREATE INDEX batches_by_file ON batches (file);
ALTER TABLE withdrawn ADD COLUMN file INTEGER REFERENCES files ON DELETE CASCADE;
-- Who brought a stored post again: a file, or 0 for anything else.
CREATE TABLE repeats (
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    post TEXT NOT NULL,
    file INTEGER NOT NULL,
    PRIMARY KEY (incident, post, file)
) WITHOUT ROWID;

-- Migration: what a reviewer had seen
-- Both are filled in for older decisions once the incident's posts have been read.
ALTER TABLE decisions ADD COLUMN seen JSON NOT NULL DEFAULT 'null';
ALTER TABLE decisions ADD COLUMN said TEXT NOT NULL DEFAULT '';

-- Migration: edits, logins, and sources that can be removed
ALTER TABLE files ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN handle TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD COLUMN password TEXT NOT NULL DEFAULT '';
ALTER TABLE sources ADD COLUMN session JSON NOT NULL DEFAULT '[]';
ALTER TABLE sources ADD COLUMN former JSON NOT NULL DEFAULT '[]';
ALTER TABLE sources ADD COLUMN changes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN stopped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sources ADD COLUMN untraced INTEGER NOT NULL DEFAULT 0;
-- Folders are read again, to learn which file holds which post.
UPDATE sources SET untraced = posts, bookmark = CASE kind WHEN 'folder' THEN '{}' ELSE bookmark END;
ALTER TABLE batches ADD COLUMN source INTEGER NOT NULL DEFAULT 0;
ALTER TABLE batches ADD COLUMN origin TEXT NOT NULL DEFAULT '';
ALTER TABLE withdrawn ADD COLUMN source INTEGER NOT NULL DEFAULT 0;
ALTER TABLE remarks ADD COLUMN source INTEGER NOT NULL DEFAULT 0;
ALTER TABLE repeats RENAME TO repeats_by_file;
CREATE TABLE repeats (
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    file INTEGER NOT NULL,
    source INTEGER NOT NULL,
    origin TEXT NOT NULL,
    post TEXT NOT NULL,
    PRIMARY KEY (incident, file, source, origin, post)
) WITHOUT ROWID;
INSERT INTO repeats SELECT incident, file, 0, '', post FROM repeats_by_file;
DROP TABLE repeats_by_file;
CREATE TABLE replaced (
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    post TEXT NOT NULL,
    successor TEXT NOT NULL,
    PRIMARY KEY (incident, post)
);
