-- What the monthly report lists after transcripts are pruned: one row for each defect and day on which it was seen.
CREATE TABLE defects (
  -- The date in the suite's time zone, such as '2027-01-31'.
  day TEXT NOT NULL,
  suite TEXT NOT NULL,
  -- Equal for the same defect of the same case.
  hash TEXT NOT NULL,
  trial_ids TEXT NOT NULL, -- JSON
  body TEXT NOT NULL,
  PRIMARY KEY (day, suite, hash)
) WITHOUT ROWID;
