-- From format 4 to format 5, in which cases are counted by symptom, and a core has one owner.
-- upgrade_to_5.cpp then fills the new tables from the old ones, which it drops. A symptom is packed
-- as in core/store/case_columns.h.

-- As in core/model/core_record.h.
ALTER TABLE cause ADD COLUMN owner INTEGER;
ALTER TABLE cause ADD COLUMN cured_with TEXT NOT NULL DEFAULT '';  -- each id ends in a line feed
ALTER TABLE cause ADD COLUMN shared INTEGER NOT NULL DEFAULT 1;
-- These two are CBOR, or empty.
ALTER TABLE cause ADD COLUMN neighbourhood BLOB NOT NULL DEFAULT x'';
ALTER TABLE cause ADD COLUMN location BLOB NOT NULL DEFAULT x'';
-- The next run finds each pattern anew, in today's form.
UPDATE cause_trigger SET pattern = x'';

-- The cores of each run, in order. One that is as an earlier run left it has no row of its own in
-- `cause`, and `home` is the run that has.
CREATE TABLE run_cause (
  position INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES run,
  id TEXT NOT NULL,
  home INTEGER NOT NULL REFERENCES run,
  location BLOB,  -- found after the core was added; in the place of that in `cause`
  UNIQUE (run, id)
);
CREATE INDEX cause_by_id ON cause (id, run);
INSERT INTO run_cause (run, id, home) SELECT run, id, run FROM cause ORDER BY rowid;
-- It has nothing for the register that the run before it lacks. See oracle/register/history.h.
ALTER TABLE run ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0;

-- The optional members that could not start.
CREATE TABLE left_out (
  run INTEGER NOT NULL REFERENCES run,
  name TEXT NOT NULL
);

-- The rest hold the structs of core/model/record.h and core/model/waiting_cases.h.

CREATE TABLE symptom_tally (
  run INTEGER NOT NULL REFERENCES run,
  symptom BLOB NOT NULL,
  signature BLOB NOT NULL,
  cases INTEGER NOT NULL,
  steered INTEGER NOT NULL,
  PRIMARY KEY (run, symptom, signature)
) WITHOUT ROWID;

CREATE TABLE symptom_sample (
  run INTEGER NOT NULL REFERENCES run,
  symptom BLOB NOT NULL,
  example INTEGER NOT NULL REFERENCES example ON DELETE CASCADE,
  seconds REAL NOT NULL
);
CREATE INDEX symptom_sample_by_run ON symptom_sample (run);
CREATE INDEX symptom_sample_by_example ON symptom_sample (example);

CREATE TABLE symptom_trace (
  run INTEGER NOT NULL REFERENCES run,
  symptom BLOB NOT NULL,
  outcome INTEGER NOT NULL,
  causes TEXT NOT NULL,  -- each id ends in a line feed
  examined INTEGER NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (run, symptom, outcome, causes)
) WITHOUT ROWID;

CREATE TABLE pending (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES run,
  symptom BLOB NOT NULL,
  signature BLOB NOT NULL,
  seconds REAL NOT NULL,
  origin INTEGER NOT NULL,
  aliases TEXT NOT NULL,  -- each starts with "=" if it is kept, or else "~", and ends in a line feed
  is_sequence INTEGER NOT NULL,
  generator INTEGER,
  choices BLOB NOT NULL,
  input BLOB NOT NULL
);

CREATE TABLE refusal (
  run INTEGER NOT NULL REFERENCES run,
  member INTEGER NOT NULL,
  reason BLOB NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (run, member, reason)
) WITHOUT ROWID;

CREATE TABLE alias (
  run INTEGER NOT NULL REFERENCES run,
  cause TEXT NOT NULL,
  id TEXT NOT NULL,
  kept INTEGER NOT NULL,
  PRIMARY KEY (run, cause, id, kept)
) WITHOUT ROWID;
INSERT INTO alias SELECT run, cause, finding, 1 FROM filing;
INSERT INTO alias SELECT run, cause, former, 0 FROM former_id;
DROP TABLE filing;
DROP TABLE former_id;

-- These hold the structs of core/model/evidence.h.

ALTER TABLE baseline ADD COLUMN compared INTEGER NOT NULL DEFAULT 0;
ALTER TABLE baseline ADD COLUMN unexamined INTEGER NOT NULL DEFAULT 0;
ALTER TABLE baseline ADD COLUMN closed INTEGER NOT NULL DEFAULT 0;

CREATE TABLE lapse (
  example INTEGER PRIMARY KEY REFERENCES example ON DELETE CASCADE,
  run INTEGER NOT NULL REFERENCES run,
  kind INTEGER NOT NULL,
  member INTEGER NOT NULL,
  of_baseline INTEGER NOT NULL,
  cases INTEGER NOT NULL,
  number INTEGER
);

CREATE TABLE build_change (
  example INTEGER PRIMARY KEY REFERENCES example ON DELETE CASCADE,
  run INTEGER NOT NULL REFERENCES run,
  member INTEGER NOT NULL,
  status INTEGER NOT NULL,  -- of the baseline's answer, as is the value
  value BLOB NOT NULL,
  signature BLOB NOT NULL,
  confirmed INTEGER NOT NULL
);

CREATE TABLE contested (
  run INTEGER NOT NULL REFERENCES run,
  number INTEGER NOT NULL,
  is_sequence INTEGER NOT NULL,
  generator INTEGER,
  choices BLOB NOT NULL,
  input BLOB NOT NULL,
  PRIMARY KEY (run, number)
);

PRAGMA user_version = 5;
