-- Times are milliseconds since 1970. Columns named `body`, and those noted, hold JSON.

CREATE TABLE suites (
  name TEXT PRIMARY KEY,
  -- Raised by every write that depends on an earlier read of the suite's runs, baseline or alerts.
  version INTEGER NOT NULL DEFAULT 0,
  baseline TEXT, -- JSON
  -- The cron line and time zone that `due_at` was worked out from.
  schedule TEXT,
  due_at INTEGER
) WITHOUT ROWID;

CREATE TABLE case_baselines (
  suite TEXT NOT NULL,
  case_id TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (suite, case_id)
) WITHOUT ROWID;

-- Scripts, evidence and target traits, each stored once under its content hash.
CREATE TABLE contents (
  hash TEXT PRIMARY KEY,
  -- Days since 1970, so that reuse costs one write a day at most.
  used_on INTEGER NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX contents_used ON contents (used_on);

CREATE TABLE runs (
  id TEXT PRIMARY KEY,
  suite TEXT NOT NULL,
  target TEXT NOT NULL,
  monitor INTEGER NOT NULL,
  status TEXT NOT NULL DEFAULT 'queued',
  -- The due time of a scheduled run, or the caller's Idempotency-Key.
  start_key TEXT,
  -- Of what was asked for, so that a key cannot stand for another request.
  request_hash TEXT,
  head TEXT NOT NULL, -- JSON
  traits_hash TEXT NOT NULL,
  -- Cases in a row that got a target error.
  unanswered INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL,
  finished_at INTEGER,
  summary TEXT, -- JSON
  assessment TEXT -- JSON
) WITHOUT ROWID;
CREATE UNIQUE INDEX runs_start_key ON runs (start_key) WHERE start_key IS NOT NULL;
CREATE INDEX runs_suite ON runs (suite, id);
CREATE INDEX runs_monitor ON runs (suite, id) WHERE monitor = 1;
CREATE INDEX runs_open ON runs (target) WHERE finished_at IS NULL;

-- A trial's id starts with its run's, so a run's trials are one range of the key.
CREATE TABLE trials (
  id TEXT PRIMARY KEY,
  run_id TEXT NOT NULL,
  suite TEXT NOT NULL,
  target TEXT NOT NULL,
  case_id TEXT NOT NULL,
  script_hash TEXT NOT NULL,
  position INTEGER NOT NULL,
  repeat INTEGER NOT NULL,
  extra INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  critical INTEGER NOT NULL,
  page_after INTEGER,
  lease TEXT,
  -- With no lease, the end of a paused trial's wait.
  lease_until INTEGER,
  leases INTEGER NOT NULL DEFAULT 0,
  crashes INTEGER NOT NULL DEFAULT 0,
  -- Whether the lease before this one ended in a crash.
  cut INTEGER NOT NULL DEFAULT 0,
  -- What a trial needs to go on or to be torn down, encrypted: its session may hold credentials.
  sealed TEXT,
  retried TEXT,
  outcome TEXT,
  error_kind TEXT,
  reason TEXT,
  judged INTEGER,
  judge_version TEXT,
  latency_ms INTEGER,
  input_tokens INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  cost_usd REAL NOT NULL DEFAULT 0,
  ended_at INTEGER
) WITHOUT ROWID;
CREATE INDEX trials_case ON trials (suite, case_id, id);
CREATE INDEX trials_waiting ON trials (target, rank, id) WHERE outcome IS NULL;
CREATE INDEX trials_open ON trials (run_id, critical) WHERE outcome IS NULL;
CREATE INDEX trials_abandoned ON trials (target) WHERE outcome IS NOT NULL AND sealed IS NOT NULL;
CREATE INDEX trials_leased ON trials (target, lease_until) WHERE lease_until IS NOT NULL;

CREATE TABLE turns (
  trial_id TEXT NOT NULL,
  position INTEGER NOT NULL,
  evidence_hash TEXT,
  body TEXT NOT NULL,
  PRIMARY KEY (trial_id, position)
);

-- Settled spend by scope: 'run:ID', 'day:2027-01-31' and 'month:2027-01', in UTC.
CREATE TABLE spend (
  scope TEXT PRIMARY KEY,
  usd REAL NOT NULL
) WITHOUT ROWID;

-- One row for each paid call in flight.
CREATE TABLE reservations (
  id TEXT PRIMARY KEY,
  run_scope TEXT NOT NULL,
  day_scope TEXT NOT NULL,
  month_scope TEXT NOT NULL,
  usd REAL NOT NULL,
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE target_calls (
  target TEXT PRIMARY KEY,
  day TEXT NOT NULL,
  calls INTEGER NOT NULL,
  next_at REAL NOT NULL
) WITHOUT ROWID;

-- Single values of the whole monitor, such as the time of the last good tick.
CREATE TABLE marks (
  name TEXT PRIMARY KEY,
  body TEXT NOT NULL
) WITHOUT ROWID;
