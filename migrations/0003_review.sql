-- A label outlives its trial, so it holds all that it needs.
CREATE TABLE labels (
  id TEXT PRIMARY KEY,
  trial_id TEXT NOT NULL,
  suite TEXT NOT NULL,
  case_id TEXT NOT NULL,
  -- 0 once the same trial has been labelled again.
  latest INTEGER NOT NULL DEFAULT 1,
  body TEXT NOT NULL,
  finding TEXT, -- JSON: what the trial failed for, and on what grounds
  example TEXT -- JSON: the frozen conversation; null where it is too large to judge
);
CREATE INDEX labels_trial ON labels (trial_id, id);
CREATE INDEX labels_suite ON labels (suite, id);
CREATE INDEX labels_findings ON labels (suite, case_id, id) WHERE latest = 1 AND finding IS NOT NULL;
CREATE INDEX labels_examples ON labels (id) WHERE latest = 1 AND example IS NOT NULL;

-- One row for each case and kind of failure, pointing at its latest trial.
CREATE TABLE review_queue (
  kind TEXT PRIMARY KEY,
  trial_id TEXT NOT NULL,
  position INTEGER NOT NULL DEFAULT 0,
  suite TEXT NOT NULL,
  -- The priority, then the trial's id: the queue is read in falling order.
  rank TEXT NOT NULL,
  runs INTEGER NOT NULL DEFAULT 1,
  body TEXT NOT NULL,
  -- It leaves with the transcript, without which there is nothing to label.
  FOREIGN KEY (trial_id, position) REFERENCES turns (trial_id, position) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX review_queue_rank ON review_queue (rank);
CREATE INDEX review_queue_suite ON review_queue (suite, rank);
CREATE INDEX review_queue_trial ON review_queue (trial_id, position);

-- A judging puts stored replies before the judge: a calibration, or a run judged again.
CREATE TABLE judgings (
  id TEXT PRIMARY KEY,
  -- 'calibration', or the id of the run.
  subject TEXT NOT NULL,
  start_key TEXT NOT NULL UNIQUE,
  lease TEXT,
  lease_until INTEGER NOT NULL DEFAULT 0,
  crashes INTEGER NOT NULL DEFAULT 0,
  finished_at INTEGER,
  head TEXT NOT NULL, -- JSON
  report TEXT -- JSON
);
CREATE INDEX judgings_subject ON judgings (subject, id);
CREATE UNIQUE INDEX judgings_open ON judgings (subject) WHERE finished_at IS NULL;

-- Present only while their judging is open.
CREATE TABLE judging_items (
  judging_id TEXT NOT NULL,
  position INTEGER NOT NULL,
  -- The id of an example or a trial.
  ref TEXT NOT NULL,
  done INTEGER NOT NULL DEFAULT 0,
  body TEXT, -- JSON: what the judge has said so far
  PRIMARY KEY (judging_id, position)
) WITHOUT ROWID;
CREATE INDEX judging_items_waiting ON judging_items (judging_id, position) WHERE done = 0;
