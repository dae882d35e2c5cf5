-- The browsers and phones that may use the console.
CREATE TABLE devices (
  id         TEXT PRIMARY KEY,
  name       TEXT NOT NULL,
  kind       TEXT NOT NULL,
  credential TEXT NOT NULL UNIQUE, -- a keyed digest
  admitted   INTEGER NOT NULL,     -- microseconds since 1970
  expires    INTEGER NOT NULL
) STRICT;
