-- From format 2 to format 3, which adds what a programme of many runs needs. The register is no
-- table: it is worked out from the causes and the asked inputs of each run, under today's rulings.

ALTER TABLE run ADD COLUMN sampled INTEGER NOT NULL DEFAULT 0;  -- as in core/model/run_info.h
ALTER TABLE tally ADD COLUMN steered INTEGER NOT NULL DEFAULT 0;

ALTER TABLE lead ADD COLUMN steered INTEGER NOT NULL DEFAULT 0;

ALTER TABLE trace RENAME TO trace_2;
CREATE TABLE trace (
  run INTEGER NOT NULL REFERENCES run,
  signature BLOB NOT NULL,
  fit INTEGER NOT NULL,  -- a Match
  steered INTEGER NOT NULL,
  outcome INTEGER NOT NULL,
  charges BLOB NOT NULL,  -- for each: the cause's id, a space, a count, and as many positions
  examined INTEGER NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (run, signature, fit, steered, outcome, charges)
) WITHOUT ROWID;
INSERT INTO trace SELECT run, signature, fit, 0, outcome, charges, examined, cases FROM trace_2;
DROP TABLE trace_2;

ALTER TABLE waiting RENAME TO waiting_2;
CREATE TABLE waiting (
  run INTEGER NOT NULL REFERENCES run,
  signature BLOB NOT NULL,
  fit INTEGER NOT NULL,
  steered INTEGER NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (run, signature, fit, steered)
) WITHOUT ROWID;
INSERT INTO waiting SELECT run, signature, fit, 0, cases FROM waiting_2;
DROP TABLE waiting_2;

-- A finding stays new until a run that has it gets as far as its reports.
ALTER TABLE run ADD COLUMN reported INTEGER NOT NULL DEFAULT 0;
UPDATE run SET reported = finished OR id IN (SELECT run FROM sighting);
DROP TABLE sighting;

-- Whether the member's answer decided the outcome. Earlier formats do not say.
ALTER TABLE replay_member ADD COLUMN concerned INTEGER NOT NULL DEFAULT 0;
UPDATE replay_member SET concerned = 1 WHERE replay IN (SELECT example FROM replay WHERE whole);

-- The finding had this cause, or its input, before the run.
CREATE TABLE filing (
  run INTEGER NOT NULL REFERENCES run,
  cause TEXT NOT NULL,
  finding TEXT NOT NULL,
  PRIMARY KEY (run, cause, finding)
) WITHOUT ROWID;

CREATE TABLE vector_score (
  run INTEGER NOT NULL REFERENCES run,
  member INTEGER NOT NULL,
  vectors INTEGER NOT NULL,
  passed INTEGER NOT NULL,
  PRIMARY KEY (run, member)
) WITHOUT ROWID;

-- An earlier build of a member, and what it answered to the inputs of the run's findings.
CREATE TABLE baseline (
  run INTEGER NOT NULL REFERENCES run,
  member INTEGER NOT NULL,
  build BLOB NOT NULL,
  version BLOB NOT NULL,
  PRIMARY KEY (run, member)
) WITHOUT ROWID;

CREATE TABLE baseline_answer (
  run INTEGER NOT NULL REFERENCES run,
  member INTEGER NOT NULL,
  input TEXT NOT NULL,  -- a hash, as `id_of_input` gives it
  status INTEGER NOT NULL,
  value BLOB NOT NULL,
  PRIMARY KEY (run, member, input)
);

CREATE TABLE setting (
  name TEXT PRIMARY KEY,
  value INTEGER NOT NULL
) WITHOUT ROWID;

PRAGMA user_version = 3;
