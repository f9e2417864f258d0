-- One row for each recent login attempt that has not succeeded.
CREATE TABLE login_attempts (
  id TEXT NOT NULL UNIQUE,
  client TEXT NOT NULL,
  expires_at INTEGER NOT NULL
);
CREATE INDEX login_attempts_client ON login_attempts (client, expires_at);

-- Finds what went wrong without reading the passes, which cost this index no write.
CREATE INDEX trials_trouble ON trials (suite, id) WHERE outcome IN ('fail', 'error');
