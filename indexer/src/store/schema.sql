-- Format version 1. SQLite does not notice a changed byte, so every blob ends in a CRC-32 and
-- every row that is shown to users has one.

CREATE TABLE generation (number INTEGER NOT NULL);
INSERT INTO generation VALUES (0);

-- The commit graph, what is indexed of it, and the releases: see state.rs.
CREATE TABLE state (name TEXT PRIMARY KEY, data BLOB NOT NULL);

-- Every commit of the graph, indexed or not.
CREATE TABLE nodes (number INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE);

CREATE TABLE commits (
    number INTEGER PRIMARY KEY,
    subject TEXT NOT NULL,
    author TEXT NOT NULL,
    date INTEGER NOT NULL,
    files INTEGER NOT NULL,
    lines INTEGER NOT NULL,
    hunks INTEGER NOT NULL,
    first_change INTEGER NOT NULL,
    changes INTEGER NOT NULL,
    reverts INTEGER,
    checksum INTEGER NOT NULL
);
CREATE INDEX reverts ON commits (reverts) WHERE reverts IS NOT NULL;

-- Every token of `covered_blob` is posted to some change of this path.
CREATE TABLE paths (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, covered_blob BLOB);

CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    commit_number INTEGER NOT NULL,
    path INTEGER NOT NULL,
    old_path INTEGER,
    old_blob BLOB,
    new_blob BLOB,
    lines_removed INTEGER NOT NULL,
    lines_added INTEGER NOT NULL,
    hunks INTEGER NOT NULL,
    checksum INTEGER NOT NULL
);

-- Two columns of `changes` again, as arrays, for work on many changes at once.
CREATE TABLE change_columns (
    first_change INTEGER PRIMARY KEY,
    paths BLOB NOT NULL,
    commits BLOB NOT NULL
);

-- Postings: each segment is a sorted list of keys, cut into blocks. See segments.rs.
CREATE TABLE segments (id INTEGER PRIMARY KEY, bytes INTEGER NOT NULL);
CREATE TABLE blocks (segment INTEGER NOT NULL, last_key BLOB NOT NULL, data BLOB NOT NULL);
CREATE UNIQUE INDEX block_keys ON blocks (segment, last_key);

-- The rowid is the commit's number.
CREATE VIRTUAL TABLE messages USING fts5(
    subject, body, content='', columnsize=0,
    tokenize="unicode61 remove_diacritics 0 tokenchars '_'"
);
