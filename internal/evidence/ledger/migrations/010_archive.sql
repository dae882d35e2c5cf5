-- The package that holds what has been archived, and how many records now have their text only there.
CREATE TABLE archive (
  file    TEXT NOT NULL,
  records INTEGER NOT NULL
) STRICT;
INSERT INTO archive VALUES ('', 0);

-- Where each thousand records are in that file.
CREATE TABLE archive_parts (
  part   INTEGER PRIMARY KEY,
  start  INTEGER NOT NULL,
  digest BLOB NOT NULL -- of their lines
) STRICT;

DROP TRIGGER records_stay;
CREATE TRIGGER records_stay BEFORE UPDATE ON records
WHEN new.type != 'archived' OR new.body != '' OR (new.idx, new.time, new.run, new.hashes) != (old.idx, old.time, old.run, old.hashes)
BEGIN SELECT raise(ABORT, 'the ledger is append-only'); END;
