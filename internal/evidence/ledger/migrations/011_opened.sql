-- An opening ends if the clock is set back to before it was made.
ALTER TABLE open_hosts ADD COLUMN since TEXT NOT NULL DEFAULT '';
