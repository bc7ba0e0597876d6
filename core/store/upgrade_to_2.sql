-- From format 1 to format 2, which adds what experiments showed. A new store gets this right after
-- schema.sql. Causes of format 1 have no row in `cause_trigger`, and are counted by `attribution`
-- and `evidence`.

CREATE TABLE cause_trigger (
  run INTEGER NOT NULL REFERENCES run,
  cause TEXT NOT NULL,
  text BLOB NOT NULL,
  place BLOB NOT NULL,
  pattern BLOB NOT NULL,  -- as in core/findings/pattern.h
  near_miss INTEGER REFERENCES example,
  set_aside BLOB NOT NULL,  -- a byte for each member's position
  PRIMARY KEY (run, cause)
);
CREATE INDEX trigger_by_near_miss ON cause_trigger (near_miss);

-- What the examined cases of each signature showed, and how many cases wait.
CREATE TABLE trace (
  run INTEGER NOT NULL REFERENCES run,
  signature BLOB NOT NULL,
  fit INTEGER NOT NULL,  -- a Match
  outcome INTEGER NOT NULL,
  charges BLOB NOT NULL,  -- for each: the cause's id, a space, a count, and as many positions
  examined INTEGER NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (run, signature, fit, outcome, charges)
) WITHOUT ROWID;

CREATE TABLE waiting (
  run INTEGER NOT NULL REFERENCES run,
  signature BLOB NOT NULL,
  fit INTEGER NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (run, signature, fit)
) WITHOUT ROWID;

ALTER TABLE lead RENAME COLUMN in_campaign TO origin;  -- as in core/model/waiting_cases.h
ALTER TABLE lead ADD COLUMN fit INTEGER NOT NULL DEFAULT 0;
INSERT INTO waiting
SELECT run, signature, 0, count(*) FROM lead WHERE origin = 1 GROUP BY run, signature;

-- The input of an earlier finding or of a ruling was traced to a cause of this run.
CREATE TABLE former_id (
  run INTEGER NOT NULL REFERENCES run,
  cause TEXT NOT NULL,
  former TEXT NOT NULL,
  PRIMARY KEY (run, cause, former)
) WITHOUT ROWID;

-- What the reports of format 1 listed. Some of those findings had no cause, only a sample.
CREATE TABLE listed (
  run INTEGER NOT NULL REFERENCES run,
  finding TEXT NOT NULL,
  PRIMARY KEY (run, finding)
) WITHOUT ROWID;
INSERT INTO listed SELECT run, finding FROM sighting WHERE present;

PRAGMA user_version = 2;
