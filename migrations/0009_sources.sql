-- The one copy of each page of `agreesWith` that a run's trials share: the page's hash in `contents`, or why it could
-- not be read. A turn holds the hash too, so these rows are needed only while their run is open.
CREATE TABLE run_sources (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  url TEXT NOT NULL,
  hash TEXT,
  error TEXT,
  PRIMARY KEY (run_id, url)
) WITHOUT ROWID;
