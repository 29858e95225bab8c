-- A file outlives the session that saved it, so session_id is no foreign key.
CREATE TABLE artifacts (
    workspace  TEXT NOT NULL,
    path       TEXT NOT NULL,
    session_id TEXT NOT NULL,
    bytes      INTEGER NOT NULL,
    modified   INTEGER NOT NULL,
    PRIMARY KEY (workspace, path)
) STRICT;
