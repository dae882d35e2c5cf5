CREATE INDEX records_held ON records (idx) WHERE verdict IN ('review', 'deny');
