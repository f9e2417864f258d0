-- The suite's chart finds the runs that have a label without reading the others, which cost this index no write.
CREATE INDEX runs_labelled ON runs (suite, id) WHERE head ->> 'label' IS NOT NULL;
