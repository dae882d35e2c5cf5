-- How many records are indexed, and a digest of the ledger's tree at that size.
CREATE TABLE reached (size INTEGER NOT NULL, tree TEXT NOT NULL) STRICT;
INSERT INTO reached VALUES (0, '');

CREATE TABLE runs (
  id        INTEGER PRIMARY KEY,
  run       TEXT NOT NULL UNIQUE,
  agent     TEXT NOT NULL,
  workspace TEXT NOT NULL,
  began     INTEGER NOT NULL, -- microseconds since 1970
  latest    INTEGER NOT NULL,
  last      INTEGER NOT NULL, -- the index of its last record
  allow     INTEGER NOT NULL, contain INTEGER NOT NULL, review INTEGER NOT NULL, deny INTEGER NOT NULL
) STRICT;
CREATE INDEX runs_by_last ON runs (last);

-- An entry is the records of one call, or a record that belongs to none.
CREATE TABLE entries (
  idx   INTEGER PRIMARY KEY, -- of its first record
  run   INTEGER NOT NULL,
  later TEXT NOT NULL        -- how far after that each other one is
) STRICT;
CREATE INDEX entries_by_run ON entries (run);

-- How a later record finds its entry: by a hash of its call's id, or its request's.
CREATE TABLE threads (
  run INTEGER NOT NULL, key INTEGER NOT NULL, entry INTEGER NOT NULL,
  PRIMARY KEY (run, key)
) STRICT, WITHOUT ROWID;

-- The tokens of each action, with neither text nor positions.
CREATE VIRTUAL TABLE actions USING fts5 (tokens, content = '', columnsize = 0, detail = none, tokenize = ascii);
-- A search seeks in each segment, and going backwards it decodes a whole page at each seek. So they are few, and small.
INSERT INTO actions (actions, rank) VALUES ('automerge', 2);
INSERT INTO actions (actions, rank) VALUES ('pgsz', 250);

CREATE TABLE hours (
  hour  INTEGER PRIMARY KEY, -- since 1970
  first INTEGER NOT NULL,    -- the index of its first action
  allow INTEGER NOT NULL, contain INTEGER NOT NULL, review INTEGER NOT NULL, deny INTEGER NOT NULL
) STRICT;

-- How often a person was asked about each kind of action.
CREATE TABLE asks (
  kind INTEGER NOT NULL, hour INTEGER NOT NULL, times INTEGER NOT NULL, last INTEGER NOT NULL,
  UNIQUE (kind, hour)
) STRICT;
CREATE INDEX asks_by_hour ON asks (hour, times);

CREATE TABLE places (agent TEXT NOT NULL, workspace TEXT NOT NULL, PRIMARY KEY (agent, workspace)) STRICT, WITHOUT ROWID;
