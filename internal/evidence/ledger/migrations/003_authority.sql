-- Each commission, as the line that a package holds. Its record has only the id.
CREATE TABLE commissions (
  serial INTEGER PRIMARY KEY,
  line   BLOB NOT NULL
) STRICT;

-- The checkpoints that were handed out, which a revocation must spare.
CREATE TABLE issued (
  size   INTEGER PRIMARY KEY,
  id     TEXT NOT NULL,
  serial INTEGER NOT NULL -- of the commission that signed
) STRICT;

-- A verifier forgets old policies, so each one's place among them is kept.
DROP TABLE policies;
CREATE TABLE policies (
  workspace TEXT PRIMARY KEY,
  digest    TEXT NOT NULL,
  begins    INTEGER NOT NULL, -- the weight of all the policy records before its own
  ends      INTEGER NOT NULL
) STRICT;

-- The rare records that give a run its context. SQLite matches terms joined by OR, and not a list.
CREATE INDEX records_of_context ON records (type) WHERE
  type = 'start' OR type = 'commission' OR type = 'policy' OR type = 'trust' OR
  type = 'request' OR type = 'answer' OR type = 'use' OR type = 'close';
