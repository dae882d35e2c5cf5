CREATE TABLE sittings (
  id          TEXT PRIMARY KEY,
  began       INTEGER NOT NULL, -- the index of its first record
  fingerprint TEXT NOT NULL,    -- of its matter, by which the same question finds it again
  status      TEXT NOT NULL,
  budget      INTEGER NOT NULL,
  matter      TEXT NOT NULL,    -- with the attached files, which no record holds
  result      TEXT              -- once it is final
) STRICT;

-- Where each sitting's reply records are.
CREATE TABLE replies (
  sitting TEXT NOT NULL,
  idx     INTEGER NOT NULL,
  PRIMARY KEY (sitting, idx)
) STRICT, WITHOUT ROWID;
