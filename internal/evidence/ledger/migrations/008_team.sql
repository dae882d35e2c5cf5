-- Each statement in force, less its signatures, and the last joining or leaving.
CREATE TABLE charter (
  idx  INTEGER PRIMARY KEY, -- of its record
  body TEXT NOT NULL
) STRICT;

CREATE TABLE tallies (
  name   TEXT PRIMARY KEY,
  amount TEXT NOT NULL
) STRICT;

-- Those in flight: neither spent nor released.
CREATE TABLE reservations (
  id      TEXT PRIMARY KEY,
  machine TEXT NOT NULL,
  body    TEXT NOT NULL
) STRICT;

CREATE TABLE conflicts (
  place TEXT PRIMARY KEY, -- a machine and an action hash
  id    TEXT NOT NULL,
  idx   INTEGER NOT NULL,
  body  TEXT NOT NULL
) STRICT;

CREATE INDEX records_of_team ON records (idx) WHERE type IN ('statement', 'join', 'leave', 'reservation', 'conflict', 'settle');

DROP INDEX records_of_context;
CREATE INDEX records_of_context ON records (type) WHERE
  type = 'start' OR type = 'commission' OR type = 'policy' OR type = 'trust' OR
  type = 'request' OR type = 'answer' OR type = 'use' OR type = 'close' OR type = 'vote';
