ALTER TABLE records ADD COLUMN outcome TEXT;
CREATE INDEX records_by_outcome ON records (outcome) WHERE outcome IS NOT NULL;

CREATE TABLE outcomes (
  key       TEXT PRIMARY KEY,
  workspace TEXT NOT NULL,
  state     TEXT NOT NULL,
  governs   INTEGER NOT NULL, -- it has a basis, and is not finished
  changed   INTEGER NOT NULL, -- the index of its last record
  body      TEXT NOT NULL
) STRICT;
CREATE INDEX outcomes_by_workspace ON outcomes (workspace);
CREATE UNIQUE INDEX one_outcome_governs ON outcomes (workspace) WHERE governs;

-- Those of each outcome's present round. Secrets are already removed from them.
CREATE TABLE packets (
  digest  TEXT PRIMARY KEY,
  outcome TEXT NOT NULL,
  body    BLOB NOT NULL
) STRICT;

-- The truth about refs/writ/canonical, which contained code can move.
CREATE TABLE canonical (
  repository TEXT NOT NULL, -- git's common folder
  branch     TEXT NOT NULL,
  workspace  TEXT NOT NULL,
  outcome    TEXT NOT NULL,
  commit_id  TEXT NOT NULL,
  tree       TEXT NOT NULL,
  PRIMARY KEY (repository, branch)
) STRICT;

CREATE TABLE matrices (
  workspace TEXT PRIMARY KEY,
  body      TEXT NOT NULL
) STRICT;
