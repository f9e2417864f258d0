-- The start of the interval in which the suite's last probe started.
ALTER TABLE suites ADD COLUMN probed_at INTEGER;
ALTER TABLE suites ADD COLUMN probe_state TEXT; -- JSON

-- A probe is a run with an empty `suite`, deleted once it has passed. Its result is one item of its day's `body`.
CREATE TABLE probe_days (
  suite TEXT NOT NULL,
  -- Days since 1970, in UTC.
  day INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (suite, day)
) WITHOUT ROWID;
