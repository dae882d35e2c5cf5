-- The only tables that are no tenant's.
CREATE TABLE hub_root (
  sole boolean PRIMARY KEY DEFAULT true CHECK (sole),
  file bytea NOT NULL -- encrypted, if the hub has a passphrase
);

CREATE TABLE hub_replicas (
  id text PRIMARY KEY,
  build text NOT NULL,
  started timestamptz NOT NULL,
  seen timestamptz NOT NULL
);

CREATE TABLE tenants (
  tenant text COLLATE "C" PRIMARY KEY,
  announce_at timestamptz -- when its webhook is next due
);

-- These are what a ledger holds in SQLite. A machine's copy has its id as ledger, and the tenant's own has ''.
CALL isolate('records', true, 'idx', '
  idx bigint, time bigint NOT NULL, type text NOT NULL, run text NOT NULL, verdict text NOT NULL,
  hashes bytea NOT NULL, body text NOT NULL, outcome text');
CALL isolate('commissions', true, 'serial', 'serial bigint, line bytea NOT NULL');
CALL isolate('charter', false, 'idx', 'idx bigint, body text NOT NULL');
CALL isolate('tallies', false, 'name', 'name text, amount text NOT NULL');
CALL isolate('reservations', false, 'id', 'id text, machine text NOT NULL, body text NOT NULL');
CALL isolate('conflicts', false, 'place', 'place text, id text NOT NULL, idx bigint NOT NULL, body text NOT NULL');
CREATE INDEX ON all_reservations (tenant, machine);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE EXCEPTION 'the ledger is append-only'; END $$;
CREATE TRIGGER records_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON all_records EXECUTE FUNCTION refuse_change();
CREATE TRIGGER commissions_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON all_commissions EXECUTE FUNCTION refuse_change();

CALL isolate('people', false, 'person', 'person text, role text NOT NULL');

-- A token is kept as its digest. Once it is used, it names the machine, so that the same machine can ask again.
CALL isolate('invitations', false, 'token', 'token text, owner text NOT NULL, expires timestamptz NOT NULL, machine text');

-- The edge is that of the copy's Merkle tree, and the checkpoint is the last that was witnessed.
CALL isolate('machines', false, 'id', '
  id text COLLATE "C", ledger_id text NOT NULL, owner text NOT NULL, name text NOT NULL, credential text NOT NULL, state text NOT NULL,
  seen timestamptz NOT NULL, size bigint NOT NULL DEFAULT 0, edge bytea NOT NULL DEFAULT '''',
  serial bigint NOT NULL DEFAULT 0, commission text NOT NULL DEFAULT '''',
  checkpoint text, signature bytea, checkpoint_serial bigint, witnessed timestamptz, queue text NOT NULL DEFAULT ''''');
ALTER TABLE all_machines SET (fillfactor = 50), ALTER signature SET STORAGE EXTERNAL, ALTER edge SET STORAGE EXTERNAL;
CREATE INDEX ON all_machines (tenant, ledger_id);

CALL isolate('requests', false, 'machine, id', '
  machine text, id text, asked bigint NOT NULL, action_hash text NOT NULL, heard timestamptz NOT NULL, expires timestamptz NOT NULL,
  body text NOT NULL, preview bytea NOT NULL');
CALL isolate('ballots', false, 'machine, request, time', '
  machine text, request text, time text COLLATE "C", vote text NOT NULL, body text NOT NULL,
  FOREIGN KEY (tenant, machine, request) REFERENCES all_requests ON DELETE CASCADE');

CALL isolate('webhooks', false, 'url', 'url text, secret bytea NOT NULL, fault text NOT NULL DEFAULT ''''');
CALL isolate('announcements', false, 'id', '
  id text, event text NOT NULL, body text NOT NULL, attempts integer NOT NULL DEFAULT 0,
  made timestamptz NOT NULL DEFAULT clock_timestamp(), due timestamptz NOT NULL DEFAULT now()');
