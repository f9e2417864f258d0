CREATE TABLE alerts (
  id TEXT PRIMARY KEY,
  -- Empty for an alert of the whole monitor.
  suite TEXT NOT NULL,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  resolved_at INTEGER,
  body TEXT NOT NULL
);
CREATE UNIQUE INDEX alerts_firing ON alerts (suite, kind) WHERE state = 'firing';
CREATE INDEX alerts_suite ON alerts (suite, id);
CREATE INDEX alerts_resolved ON alerts (resolved_at) WHERE resolved_at IS NOT NULL;

CREATE TABLE silences (
  id TEXT PRIMARY KEY,
  expires_at INTEGER NOT NULL,
  body TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX silences_expiry ON silences (expires_at);

-- The outbox. A notifier's pending rows go out in the order of `position`; only a new alert may pass a stuck one.
CREATE TABLE deliveries (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  notifier TEXT NOT NULL,
  suite TEXT,
  about TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'pending',
  attempts INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  -- The end of a wait before a retry, or of a sender's lease.
  due_at INTEGER NOT NULL,
  lease TEXT,
  error TEXT,
  body TEXT NOT NULL
);
CREATE INDEX deliveries_pending ON deliveries (notifier, position) WHERE state = 'pending';
CREATE INDEX deliveries_state ON deliveries (state, id);
