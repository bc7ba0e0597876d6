-- Format version 1, which each upgrade_to_N.sql builds on. Signatures are as described in
-- core/model/signature.h, and statuses and stages are numbered as in core/model/answer.h. Unsigned
-- 64-bit numbers are stored as their signed twins.

CREATE TABLE run (
  id INTEGER PRIMARY KEY,
  panel_name TEXT NOT NULL,
  spec TEXT NOT NULL,
  panel_file TEXT NOT NULL,  -- as the user gave it
  panel_path TEXT NOT NULL,  -- absolute
  whole_panel INTEGER NOT NULL,
  digest TEXT NOT NULL,
  seed INTEGER NOT NULL,
  shard_index INTEGER NOT NULL,
  shard_count INTEGER NOT NULL,
  guided INTEGER NOT NULL,
  started INTEGER NOT NULL,
  case_budget INTEGER,
  time_budget REAL,
  cases INTEGER NOT NULL DEFAULT 0,  -- all before this one are done, and none after it
  seconds REAL NOT NULL DEFAULT 0,
  finished INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE member (
  run INTEGER NOT NULL REFERENCES run,
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  team TEXT NOT NULL,
  family TEXT NOT NULL,
  votes INTEGER NOT NULL,
  version BLOB NOT NULL,
  PRIMARY KEY (run, position)
) WITHOUT ROWID;

CREATE TABLE avoided (
  run INTEGER NOT NULL REFERENCES run,
  name TEXT NOT NULL
);

CREATE TABLE notice (
  run INTEGER NOT NULL REFERENCES run,
  sentence BLOB NOT NULL,
  UNIQUE (run, sentence)
);

CREATE TABLE tally (
  run INTEGER NOT NULL REFERENCES run,
  signature BLOB NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (run, signature)
) WITHOUT ROWID;

CREATE TABLE example (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  signature BLOB NOT NULL,
  step INTEGER NOT NULL,
  is_sequence INTEGER NOT NULL,
  generator INTEGER,
  choices BLOB NOT NULL,
  input BLOB NOT NULL
);

CREATE TABLE answer (
  example INTEGER NOT NULL REFERENCES example ON DELETE CASCADE,
  member INTEGER NOT NULL,
  status INTEGER NOT NULL,
  stage INTEGER NOT NULL,
  same_as INTEGER,  -- an earlier member whose value this one shares, byte for byte
  value BLOB NOT NULL,
  log BLOB NOT NULL,
  PRIMARY KEY (example, member)
);

CREATE TABLE sample (
  example INTEGER PRIMARY KEY REFERENCES example ON DELETE CASCADE,
  run INTEGER NOT NULL REFERENCES run,
  case_index INTEGER NOT NULL,
  seconds REAL NOT NULL
);
CREATE INDEX sample_by_run ON sample (run);

CREATE TABLE cause (
  run INTEGER NOT NULL REFERENCES run,
  id TEXT NOT NULL,
  smallest INTEGER NOT NULL REFERENCES example,
  original INTEGER NOT NULL REFERENCES example,
  stability INTEGER NOT NULL,  -- as in core/model/core_record.h
  tries INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  inconsistent BLOB NOT NULL,  -- a byte for each member's position
  minimal INTEGER NOT NULL,
  rules BLOB NOT NULL,  -- each ends in a line feed
  rendering BLOB NOT NULL,
  first_seen REAL NOT NULL,
  leeway BLOB NOT NULL,  -- not read, and empty from format 2 on
  UNIQUE (run, id)
);
CREATE INDEX cause_by_smallest ON cause (smallest);
CREATE INDEX cause_by_original ON cause (original);

-- What triage made of the cases of each signature. A traced case holds the smallest input of a
-- known cause, and an examined one was reduced.
CREATE TABLE attribution (
  run INTEGER NOT NULL REFERENCES run,
  signature BLOB NOT NULL,
  traced INTEGER NOT NULL,
  examined INTEGER NOT NULL,
  invalid INTEGER NOT NULL,
  not_repeated INTEGER NOT NULL,
  dry REAL NOT NULL,
  PRIMARY KEY (run, signature)
) WITHOUT ROWID;

CREATE TABLE evidence (
  run INTEGER NOT NULL REFERENCES run,
  signature BLOB NOT NULL,
  cause TEXT NOT NULL,
  traced INTEGER NOT NULL,
  examined INTEGER NOT NULL,
  PRIMARY KEY (run, signature, cause)
) WITHOUT ROWID;

-- Divergent cases that triage has yet to examine.
CREATE TABLE lead (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES run,
  signature BLOB NOT NULL,
  seconds REAL NOT NULL,
  in_campaign INTEGER NOT NULL,
  is_sequence INTEGER NOT NULL,
  generator INTEGER,
  choices BLOB NOT NULL,
  input BLOB NOT NULL
);

CREATE TABLE rule_use (
  run INTEGER NOT NULL REFERENCES run,
  name BLOB NOT NULL,
  cases INTEGER NOT NULL,  -- estimated from a sample
  used INTEGER NOT NULL,   -- exact
  PRIMARY KEY (run, name)
) WITHOUT ROWID;

CREATE TABLE repair (
  run INTEGER NOT NULL REFERENCES run,
  member INTEGER NOT NULL,
  cases INTEGER NOT NULL,
  accepted_before INTEGER NOT NULL,
  accepted_after INTEGER NOT NULL,
  PRIMARY KEY (run, member)
) WITHOUT ROWID;

-- Guidance, of the latest run only. Packed numbers are little-endian.

CREATE TABLE traits (
  run INTEGER NOT NULL REFERENCES run,
  packed BLOB NOT NULL  -- some of those met, as in core/model/guidance_record.h
);

CREATE TABLE pool (
  run INTEGER PRIMARY KEY REFERENCES run,
  packed BLOB NOT NULL  -- a record for each parent, as in core/model/guidance_record.h
);

CREATE TABLE parent (
  run INTEGER NOT NULL REFERENCES run,
  position INTEGER NOT NULL,
  is_sequence INTEGER NOT NULL,
  input BLOB NOT NULL,
  choices BLOB NOT NULL,
  generator INTEGER,
  PRIMARY KEY (run, position)
);

-- A member's answer to the follow-up on a finding, less the entries that all members have alike.
CREATE TABLE listing (
  run INTEGER NOT NULL REFERENCES run,
  subject INTEGER NOT NULL,  -- the hash of the input, seeded with the step
  member INTEGER NOT NULL,
  entries BLOB NOT NULL,  -- as described in core/follow_up/listing.h
  PRIMARY KEY (run, subject, member)
);

CREATE TABLE ruled_input (
  example INTEGER PRIMARY KEY REFERENCES example ON DELETE CASCADE,
  run INTEGER NOT NULL REFERENCES run,
  stability INTEGER NOT NULL,
  tries INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  inconsistent BLOB NOT NULL  -- a byte for each member
);

CREATE TABLE sighting (
  run INTEGER NOT NULL REFERENCES run,
  finding TEXT NOT NULL,
  present INTEGER NOT NULL,  -- 0: the run showed it to be fixed
  PRIMARY KEY (run, finding)
) WITHOUT ROWID;

CREATE TABLE replay (
  example INTEGER PRIMARY KEY REFERENCES example ON DELETE CASCADE,
  after_run INTEGER NOT NULL REFERENCES run,
  finding TEXT NOT NULL,
  started INTEGER NOT NULL,
  outcome INTEGER NOT NULL,  -- 0 fixed, 1 still there, 2 changed, 3 unchecked
  tries INTEGER NOT NULL,
  whole INTEGER NOT NULL,
  build BLOB NOT NULL  -- empty for the panel's own builds
);

CREATE TABLE replay_member (
  replay INTEGER NOT NULL REFERENCES replay ON DELETE CASCADE,
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  version BLOB NOT NULL,
  PRIMARY KEY (replay, position)
) WITHOUT ROWID;

-- A merged run keeps a copy of each of its shards. These are rows of `run` that come right after
-- it, and are not listed as runs.
CREATE TABLE part (
  run INTEGER PRIMARY KEY REFERENCES run,
  merged INTEGER NOT NULL REFERENCES run
);

-- The corpus that a part had grown.
CREATE TABLE part_input (
  run INTEGER NOT NULL REFERENCES run,
  input BLOB NOT NULL
);
CREATE INDEX part_input_by_run ON part_input (run);
