CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    parent_id  TEXT REFERENCES sessions (id) ON DELETE CASCADE,
    title      TEXT NOT NULL,
    status     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- These and the passages are derived from the records, and are filled in when they are needed.
    digest     TEXT,
    records_indexed INTEGER NOT NULL DEFAULT 0,
    index_is_behind INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE TABLE records (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    sequence   INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    body       TEXT NOT NULL,
    UNIQUE (session_id, sequence)
) STRICT;

CREATE TRIGGER records_are_append_only BEFORE UPDATE ON records
BEGIN
    SELECT RAISE(ABORT, 'records are append-only');
END;

CREATE TABLE grants (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    kind       TEXT NOT NULL,
    place      TEXT NOT NULL,
    scope      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (kind, place, scope)
) STRICT;

-- A file outlives the session that saved it, so session_id is no foreign key.
CREATE TABLE artifacts (
    workspace  TEXT NOT NULL,
    path       TEXT NOT NULL,
    session_id TEXT NOT NULL,
    bytes      INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    PRIMARY KEY (workspace, path)
) STRICT;

CREATE INDEX sessions_by_parent ON sessions (parent_id);
CREATE INDEX sessions_to_index ON sessions (updated_at) WHERE index_is_behind;

CREATE TABLE passages (
    id         INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    is_title   INTEGER NOT NULL
) STRICT;

CREATE INDEX passages_by_session ON passages (session_id, is_title);

CREATE VIRTUAL TABLE passage_text USING fts5 (
    text, tokenize = 'unicode61 remove_diacritics 2', prefix = '2 3 4'
);

-- Otherwise the words of a deleted session would stay in the index.
INSERT INTO passage_text (passage_text, rank) VALUES ('secure-delete', 1);

CREATE TRIGGER passages_take_their_text AFTER DELETE ON passages
BEGIN
    DELETE FROM passage_text WHERE rowid = old.id;
END;

-- A call that a script could not have approved. `taken_by` is the session that has its intent.
CREATE TABLE pending (
    id         TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    workspace  TEXT NOT NULL,
    call       TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    taken_by   TEXT
) STRICT;

-- Every row that a routine has been run for. `key` stands for its values, whichever file has them.
CREATE TABLE batch_rows (
    routine TEXT NOT NULL,
    key     TEXT NOT NULL,
    batch   INTEGER NOT NULL,
    line    INTEGER NOT NULL,
    cells   TEXT NOT NULL,
    result  TEXT NOT NULL,
    PRIMARY KEY (routine, key)
) STRICT;

CREATE INDEX batch_rows_in_order ON batch_rows (routine, batch, line);

-- A routine's latest batch. `given` holds the values that were the same for every row.
CREATE TABLE batches (
    routine TEXT PRIMARY KEY,
    batch   INTEGER NOT NULL,
    source  TEXT NOT NULL,
    given   TEXT NOT NULL
) STRICT;

-- What was typed and not yet sent. The one with no session is that of a session not yet begun.
CREATE TABLE drafts (
    session_id TEXT REFERENCES sessions (id) ON DELETE CASCADE,
    text       TEXT NOT NULL
) STRICT;

CREATE UNIQUE INDEX one_draft_each ON drafts (ifnull(session_id, ''));
