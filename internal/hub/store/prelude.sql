SELECT pg_advisory_xact_lock(hashtext('writ/migrations'));

CREATE TABLE IF NOT EXISTS hub_migrations (version integer PRIMARY KEY);

-- isolate makes the table all_NAME, and the view NAME that every query uses. So a tenant is held
-- in twice: the view adds it to each query, and row-level security holds even the table's owner to it.
CREATE OR REPLACE PROCEDURE isolate(name text, by_ledger boolean, key text, columns text) LANGUAGE plpgsql AS $$
DECLARE
  base text := 'all_' || name;
  ours text := $q$tenant = current_setting('writ.tenant', true)$q$;
  scope text := $q$tenant text COLLATE "C" NOT NULL DEFAULT current_setting('writ.tenant') CHECK (tenant <> '')$q$;
  picked text := ours;
BEGIN
  IF by_ledger THEN
    scope := scope || $q$, ledger text COLLATE "C" NOT NULL DEFAULT current_setting('writ.ledger')$q$;
    picked := picked || $q$ AND ledger = current_setting('writ.ledger', true)$q$;
    key := 'ledger, ' || key;
  END IF;
  EXECUTE format('CREATE TABLE %I (%s, %s, PRIMARY KEY (tenant, %s))', base, scope, columns, key);
  EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', base);
  EXECUTE format('CREATE POLICY own_tenant ON %I USING (%s)', base, ours);
  EXECUTE format('CREATE VIEW %I WITH (security_invoker) AS SELECT %s FROM %I WHERE %s', name,
    (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
      WHERE attrelid = base::regclass AND attnum > 0 AND attname NOT IN ('tenant', 'ledger')), base, picked);
END $$;
