-- The log. Only body is evidence; the other columns are derived from it.
CREATE TABLE records (
  idx     INTEGER PRIMARY KEY,
  time    INTEGER NOT NULL, -- microseconds since 1970
  type    TEXT NOT NULL,
  run     TEXT NOT NULL,
  verdict TEXT NOT NULL,
  hashes  BLOB NOT NULL,    -- the leaf's hash, then each subtree that it completes
  body    TEXT NOT NULL
) STRICT;
CREATE INDEX records_by_run ON records (run);
CREATE INDEX records_by_time ON records (time);
CREATE TRIGGER records_stay BEFORE UPDATE ON records BEGIN SELECT raise(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER records_remain BEFORE DELETE ON records BEGIN SELECT raise(ABORT, 'the ledger is append-only'); END;

-- The rest is present state. It changes only beside the record that says so.
CREATE TABLE runs (
  run       TEXT PRIMARY KEY,
  workspace TEXT NOT NULL
) STRICT;

CREATE TABLE policies (
  workspace TEXT PRIMARY KEY,
  digest    TEXT NOT NULL
) STRICT;

CREATE TABLE trust (
  workspace TEXT PRIMARY KEY,
  digest    TEXT NOT NULL
) STRICT;

CREATE TABLE open_hosts (
  workspace TEXT NOT NULL,
  host      TEXT NOT NULL,
  until     TEXT NOT NULL,
  PRIMARY KEY (workspace, host)
) STRICT;

-- A request is here from when it is made until it is used, withdrawn or expired.
CREATE TABLE requests (
  id          TEXT PRIMARY KEY,
  action_hash TEXT NOT NULL,
  run         TEXT NOT NULL,
  body        TEXT NOT NULL,
  preview     BLOB NOT NULL -- sealed, since it is exact and may hold a secret
) STRICT;
CREATE INDEX requests_by_hash ON requests (action_hash);

-- A call that was put to the agent's own prompt, until Writ learns that it ran.
CREATE TABLE prompts (
  run         TEXT NOT NULL,
  call        TEXT NOT NULL,
  request     TEXT NOT NULL,
  action_hash TEXT NOT NULL,
  time        INTEGER NOT NULL,
  declined    INTEGER NOT NULL DEFAULT FALSE,
  PRIMARY KEY (run, call)
) STRICT;
