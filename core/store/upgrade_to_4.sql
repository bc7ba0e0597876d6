-- From format 3 to format 4, which adds followers, the skipping of known triggers, and where the
-- time went. A signature may now mark a member as unasked.

-- As in Effort, in core/model/scorecard.h.
ALTER TABLE run ADD COLUMN own_seconds REAL NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN skipped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE member ADD COLUMN seconds REAL NOT NULL DEFAULT 0;
ALTER TABLE member ADD COLUMN follows INTEGER NOT NULL DEFAULT 0;

-- So many of the run's first causes came from earlier runs.
ALTER TABLE run ADD COLUMN inherited INTEGER NOT NULL DEFAULT 0;

-- The cases that the followers have yet to be given, as in core/model/waiting_cases.h.
CREATE TABLE owed (
  run INTEGER NOT NULL REFERENCES run,
  number INTEGER NOT NULL,
  reason INTEGER NOT NULL,
  signature BLOB NOT NULL,
  is_sequence INTEGER NOT NULL,
  generator INTEGER,
  choices BLOB NOT NULL,
  input BLOB NOT NULL,
  PRIMARY KEY (run, number)
);

PRAGMA user_version = 4;
