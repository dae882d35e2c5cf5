-- Each way in which an MCP server of some name has been reached.
CREATE TABLE servers (
  name    TEXT NOT NULL,
  origin  TEXT NOT NULL, -- a keyed digest of its command line or address
  source  TEXT NOT NULL, -- the same in words, less secrets
  trusted INTEGER NOT NULL DEFAULT FALSE,
  PRIMARY KEY (name, origin)
) STRICT;

CREATE TABLE pins (
  server  TEXT NOT NULL,
  tool    TEXT NOT NULL,
  run     TEXT NOT NULL, -- that first listed it
  pinned  TEXT NOT NULL, -- its definition; empty for a new tool that is held
  offered TEXT NOT NULL, -- another, which is held; or empty
  PRIMARY KEY (server, tool)
) STRICT;
