-- `terms` is all that the user approved. `lapse` says why that no longer holds, and `pause` why it rests.
CREATE TABLE schedules (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE,
    terms      TEXT NOT NULL,
    lapse      TEXT,
    pause      TEXT,
    alert      TEXT,
    alerted_at INTEGER,
    -- Each of its times up to this one has its record.
    settled_to INTEGER NOT NULL,
    -- How many runs in turn have failed.
    failures   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- `key` stands for the time or the file, and is null for a run that the user asked for.
-- One skipped record covers every time from `at` to `until`.
CREATE TABLE occurrences (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    schedule INTEGER NOT NULL REFERENCES schedules (id) ON DELETE CASCADE,
    key      TEXT,
    at       INTEGER NOT NULL,
    until    INTEGER NOT NULL,
    file     TEXT,
    state    TEXT NOT NULL,
    summary  TEXT NOT NULL,
    -- It is set before the session's first record, so it is no foreign key.
    session  TEXT,
    -- How a single run of a routine stands. It is marked as running before its first change.
    run      TEXT,
    report   TEXT NOT NULL DEFAULT '{}',
    UNIQUE (schedule, key)
) STRICT;

CREATE INDEX occurrences_in_order ON occurrences (schedule, id);
CREATE INDEX occurrences_by_time ON occurrences (schedule, until);
CREATE INDEX open_occurrences ON occurrences (id) WHERE state IN ('waiting', 'running');
CREATE INDEX occurrences_by_session ON occurrences (session) WHERE session IS NOT NULL;

-- A model's answer goes with its session.
CREATE TRIGGER occurrences_outlive_sessions AFTER DELETE ON sessions
BEGIN
    UPDATE occurrences SET session = NULL, summary = iif(run IS NULL AND file IS NULL, '', summary)
    WHERE session = old.id;
END;

-- The paths of the files that wait to go with a draft, as a JSON list.
ALTER TABLE drafts ADD COLUMN attachments TEXT NOT NULL DEFAULT '[]';
