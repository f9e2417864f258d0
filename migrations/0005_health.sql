-- Why a monitor run added this trial, or set it aside. Null for a planned trial and for the detector's extra trials.
ALTER TABLE trials ADD COLUMN role TEXT;
-- JSON: what the health model reads of an ended trial, so that it needs no transcript.
ALTER TABLE trials ADD COLUMN signals TEXT;
-- JSON: which stored reply a control trial checks. A control trial has an empty `suite`, and an id outside its run's range.
ALTER TABLE trials ADD COLUMN control TEXT;

-- JSON: the circuit breaker's state. It replaces `unanswered`.
ALTER TABLE runs ADD COLUMN breaker TEXT;

ALTER TABLE suites ADD COLUMN state TEXT; -- JSON

-- Only a case with a recent failure, an open fault or an acceptance has a row.
CREATE TABLE case_states (
  suite TEXT NOT NULL,
  case_id TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (suite, case_id)
) WITHOUT ROWID;
