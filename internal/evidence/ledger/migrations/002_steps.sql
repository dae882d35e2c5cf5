-- A step is an action or an undo, for as long as its snapshots are kept.
CREATE TABLE steps (
  workspace TEXT NOT NULL,
  id        TEXT NOT NULL,
  run       TEXT NOT NULL,
  call      TEXT NOT NULL,
  summary   TEXT NOT NULL,
  scope     TEXT NOT NULL,
  time      INTEGER NOT NULL, -- microseconds since 1970
  began     INTEGER NOT NULL, -- the index of its first record
  before    BLOB NOT NULL,    -- an address in the snapshot store
  paths     BLOB,             -- what a partial snapshot covers, until the step ends
  ended     INTEGER,          -- the index of its last record
  after     BLOB,
  changed   INTEGER NOT NULL DEFAULT 0,
  reverts   TEXT NOT NULL DEFAULT '', -- the steps that it undid in full
  PRIMARY KEY (workspace, id)
) STRICT;
