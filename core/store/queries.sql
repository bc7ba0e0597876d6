-- Each statement follows a line that gives the name by which code calls it.

-- name: configure
PRAGMA foreign_keys = ON;
PRAGMA synchronous = NORMAL;

-- name: begin
BEGIN IMMEDIATE;

-- name: begin_reading
BEGIN DEFERRED;

-- name: commit
COMMIT;

-- name: format
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
FROM pragma_application_id, pragma_user_version;

-- name: stamp_format
PRAGMA application_id = 0x4f566f74;
PRAGMA user_version = 1;

-- name: quick_check
PRAGMA quick_check(1);

-- name: add_run
INSERT INTO run (panel_name, spec, panel_file, panel_path, whole_panel, digest, seed, shard_index,
                 shard_count, guided, started, sampled)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: run_ids
SELECT id FROM run WHERE id NOT IN (SELECT run FROM part) ORDER BY id;

-- name: run
SELECT panel_name, spec, panel_file, whole_panel, digest, seed, shard_index, shard_count, guided,
       started, cases, seconds, finished, sampled
FROM run WHERE id = ?;

-- name: panel_path
SELECT panel_path FROM run WHERE id = ?;

-- name: budget
SELECT case_budget, time_budget FROM run WHERE id = ?;

-- name: set_budget
UPDATE run SET case_budget = ?2, time_budget = ?3 WHERE id = ?1;

-- name: set_position
UPDATE run SET cases = ?2, seconds = ?3, finished = ?4 WHERE id = ?1;

-- name: add_member
INSERT INTO member (run, position, name, team, family, votes, version)
VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: members
SELECT name, team, family, votes, version FROM member WHERE run = ? ORDER BY position;

-- name: add_left_out
INSERT INTO left_out VALUES (?, ?);

-- name: left_out
SELECT name FROM left_out WHERE run = ? ORDER BY rowid;

-- name: add_avoided
INSERT INTO avoided VALUES (?, ?);

-- name: avoided
SELECT name FROM avoided WHERE run = ? ORDER BY rowid;

-- name: add_notice
INSERT OR IGNORE INTO notice VALUES (?, ?);

-- name: remove_notice
DELETE FROM notice WHERE run = ? AND sentence = ?;

-- name: notices
SELECT sentence FROM notice WHERE run = ? ORDER BY rowid;

-- name: add_tally
INSERT INTO tally VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET cases = cases + excluded.cases, steered = steered + excluded.steered;

-- name: lower_tally
UPDATE tally SET cases = cases - ?3, steered = steered - ?4 WHERE run = ?1 AND signature = ?2;

-- name: remove_empty_tally
DELETE FROM tally WHERE run = ? AND signature = ? AND cases = 0;

-- name: add_owed
INSERT INTO owed (run, number, reason, signature, is_sequence, generator, choices, input)
VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: remove_owed
DELETE FROM owed WHERE run = ? AND number = ?;

-- name: remove_old_owed
DELETE FROM owed WHERE run < ?;

-- name: owed
SELECT number, reason, signature, is_sequence, generator, choices, input
FROM owed WHERE run = ? AND reason <= ? ORDER BY number;

-- name: add_own_effort
UPDATE run SET own_seconds = own_seconds + ?2, skipped = skipped + ?3 WHERE id = ?1;

-- name: own_effort
SELECT own_seconds, skipped FROM run WHERE id = ?;

-- name: add_member_effort
UPDATE member SET seconds = seconds + ?3, follows = follows OR ?4 WHERE run = ?1 AND position = ?2;

-- name: member_effort
SELECT seconds, follows FROM member WHERE run = ? ORDER BY position;

-- name: mark_inherited_causes
UPDATE run SET inherited = (SELECT count(*) FROM run_cause WHERE run = ?1) WHERE id = ?1;

-- name: inherited_causes
SELECT inherited FROM run WHERE id = ?;

-- name: tallies
SELECT signature, cases, steered FROM tally WHERE run = ? ORDER BY signature;

-- name: add_example
INSERT INTO example (signature, step, is_sequence, generator, choices, input)
VALUES (?, ?, ?, ?, ?, ?) RETURNING id;

-- name: example
SELECT signature, step, is_sequence, generator, choices, input FROM example WHERE id = ?;

-- name: add_answer
INSERT INTO answer VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: answers
SELECT status, stage, same_as, value, log FROM answer WHERE example = ? ORDER BY member;

-- name: add_sample
INSERT INTO symptom_sample VALUES (?, ?, ?, ?);

-- name: samples
SELECT symptom, example, seconds FROM symptom_sample WHERE run = ? ORDER BY rowid;

-- name: add_cause
INSERT INTO cause VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, x'', ?, ?, ?, ?, ?);

-- name: add_run_cause
INSERT INTO run_cause (run, id, home) VALUES (?, ?, ?);

-- name: set_location
UPDATE run_cause SET location = ?3 WHERE run = ?1 AND id = ?2;

-- name: causes
SELECT home, cause.id, smallest, original, stability, tries, failures, inconsistent, minimal, rules,
       rendering, first_seen, owner, cured_with, shared, neighbourhood,
       coalesce(run_cause.location, cause.location)
FROM run_cause JOIN cause ON cause.run = home AND cause.id = run_cause.id
WHERE run_cause.run = ? ORDER BY position;

-- name: earlier_cause
SELECT run, id, smallest, original, stability, tries, failures, inconsistent, minimal, rules,
       rendering, first_seen, owner, cured_with, shared, neighbourhood, location
FROM cause WHERE run < ?1 AND id = ?2 ORDER BY run DESC LIMIT 1;

-- name: add_trigger
INSERT INTO cause_trigger VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: trigger
SELECT text, place, pattern, near_miss, set_aside FROM cause_trigger WHERE run = ? AND cause = ?;

-- name: add_alias
INSERT OR IGNORE INTO alias VALUES (?, ?, ?, ?);

-- name: aliases
SELECT cause, id, kept FROM alias WHERE run = ?;

-- name: add_refusal
INSERT INTO refusal VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET cases = cases + excluded.cases;

-- name: refusals
SELECT member, reason, cases FROM refusal WHERE run = ?;

-- name: add_symptom
INSERT INTO symptom_tally VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET cases = cases + excluded.cases, steered = steered + excluded.steered;

-- name: symptoms
SELECT symptom, signature, cases, steered FROM symptom_tally WHERE run = ?;

-- name: add_trace
INSERT INTO symptom_trace VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET examined = examined + excluded.examined, cases = cases + excluded.cases;

-- name: traces
SELECT symptom, outcome, causes, examined, cases FROM symptom_trace WHERE run = ? AND cases > 0;

-- name: add_pending
INSERT INTO pending
  (run, symptom, signature, seconds, origin, aliases, is_sequence, generator, choices, input)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id;

-- name: pending
SELECT id, symptom, signature, seconds, origin, aliases, is_sequence, generator, choices, input
FROM pending WHERE run = ? ORDER BY id;

-- name: remove_pending
DELETE FROM pending WHERE id = ?;

-- name: add_rule_use
INSERT INTO rule_use VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET cases = cases + excluded.cases, used = max(used, excluded.used);

-- name: rule_use
SELECT name, max(used, min(rule_use.cases, run.cases))
FROM rule_use JOIN run ON run.id = rule_use.run WHERE run.id = ? ORDER BY name;

-- name: add_repairs
INSERT INTO repair VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET cases = cases + excluded.cases,
                          accepted_before = accepted_before + excluded.accepted_before,
                          accepted_after = accepted_after + excluded.accepted_after;

-- name: repairs
SELECT repair.member, cases, accepted_before, accepted_after
FROM repair JOIN member ON member.run = repair.run AND member.position = repair.member
WHERE repair.run = ? ORDER BY repair.member;

-- name: add_traits
INSERT INTO traits VALUES (?, ?);

-- name: traits
SELECT packed FROM traits WHERE run = ?;

-- name: set_pool
INSERT INTO pool VALUES (?, ?) ON CONFLICT DO UPDATE SET packed = excluded.packed;

-- name: pool
SELECT packed FROM pool WHERE run = ?;

-- name: add_parent
INSERT INTO parent VALUES (?, ?, ?, ?, ?, ?);

-- name: parent
SELECT is_sequence, input, choices, generator FROM parent WHERE run = ? AND position = ?;

-- name: remove_parent
DELETE FROM parent WHERE run = ? AND position = ?;

-- name: remove_old_traits
DELETE FROM traits WHERE run < ?;

-- name: remove_old_parents
DELETE FROM parent WHERE run < ?;

-- name: remove_old_pools
DELETE FROM pool WHERE run < ?;

-- name: add_listing
INSERT OR REPLACE INTO listing (run, subject, member, entries) VALUES (?, ?, ?, ?);

-- name: listings
SELECT member, entries FROM listing WHERE run = ? AND subject = ?;

-- name: add_ruled_input
INSERT INTO ruled_input VALUES (?, ?, ?, ?, ?, ?);

-- name: ruled_inputs
SELECT example, stability, tries, failures, inconsistent
FROM ruled_input WHERE run = ? ORDER BY example;

-- name: set_reported
UPDATE run SET reported = 1 WHERE id = ?;

-- name: reported
SELECT reported FROM run WHERE id = ?;

-- name: set_repeats
UPDATE run SET repeats = ?2 WHERE id = ?1;

-- name: clear_repeats
UPDATE run SET repeats = 0 WHERE id >= ? AND repeats;

-- name: repeats
SELECT repeats FROM run WHERE id = ?;

-- name: set_vectors_passed
INSERT OR REPLACE INTO vector_score VALUES (?, ?, ?, ?);

-- name: vectors_passed
SELECT vectors, passed FROM vector_score WHERE run = ? ORDER BY member;

-- name: set_baseline
INSERT OR REPLACE INTO baseline VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: add_compared
UPDATE baseline SET compared = compared + ?3, unexamined = unexamined + ?4
WHERE run = ?1 AND member = ?2;

-- name: baselines
SELECT member, build, version, compared, unexamined, closed
FROM baseline WHERE run = ? ORDER BY member;

-- name: add_change
INSERT INTO build_change VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: changes
SELECT member, example, status, value, signature, confirmed
FROM build_change WHERE run = ? ORDER BY example;

-- name: remove_changes
DELETE FROM example WHERE id IN (SELECT example FROM build_change WHERE run = ? AND member = ?);

-- name: like_lapses
SELECT count(*), max(example) FROM lapse
WHERE run = ? AND kind = ? AND member = ? AND of_baseline = ? AND number IS NULL;

-- name: add_lapse
INSERT INTO lapse VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: add_to_lapse
UPDATE lapse SET cases = cases + ?2 WHERE example = ?1;

-- name: lapses
SELECT kind, member, example, cases, of_baseline, number FROM lapse WHERE run = ? ORDER BY example;

-- name: remove_counted_lapses
DELETE FROM example WHERE id IN (SELECT example FROM lapse WHERE run = ? AND number < ?);

-- name: remove_baseline_lapses
DELETE FROM example
WHERE id IN (SELECT example FROM lapse WHERE run = ? AND member = ? AND of_baseline);

-- name: add_contested
INSERT OR IGNORE INTO contested VALUES (?, ?, ?, ?, ?, ?);

-- name: contested
SELECT number, is_sequence, generator, choices, input FROM contested WHERE run = ? ORDER BY number;

-- name: remove_old_contested
DELETE FROM contested WHERE run < ?;

-- name: set_setting
INSERT OR REPLACE INTO setting VALUES (?, ?);

-- name: setting
SELECT value FROM setting WHERE name = ?;

-- name: add_replay
INSERT INTO replay VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: add_replay_member
INSERT INTO replay_member VALUES (?, ?, ?, ?, ?);

-- name: own_replays
SELECT finding, example, outcome, tries, whole FROM replay
WHERE after_run = ? AND length(build) = 0 ORDER BY example;

-- name: replay_members
SELECT name, version, concerned FROM replay_member WHERE replay = ? ORDER BY position;

-- name: add_part
INSERT INTO part VALUES (?, ?);

-- name: parts
SELECT run FROM part WHERE merged = ? ORDER BY run;

-- name: add_part_input
INSERT INTO part_input VALUES (?, ?);

-- name: part_inputs
SELECT input FROM part_input WHERE run = ? ORDER BY rowid;

-- name: rule_counts
SELECT name, cases, used FROM rule_use WHERE run = ?;

-- name: all_listings
SELECT subject, member, entries FROM listing WHERE run = ?;

-- name: remove_latest_merge
-- Its parts follow it, so the next run gets its id, which replays may refer to.
PRAGMA defer_foreign_keys = ON;
CREATE TEMP TABLE doomed AS SELECT id FROM run WHERE id >= (SELECT max(merged) FROM part);
DELETE FROM example WHERE id IN (
  SELECT example FROM symptom_sample WHERE run IN doomed
  UNION SELECT example FROM ruled_input WHERE run IN doomed
  UNION SELECT example FROM lapse WHERE run IN doomed
  UNION SELECT example FROM build_change WHERE run IN doomed
  UNION SELECT smallest FROM cause WHERE run IN doomed
  UNION SELECT original FROM cause WHERE run IN doomed
  UNION SELECT near_miss FROM cause_trigger WHERE run IN doomed
);
DELETE FROM member WHERE run IN doomed;
DELETE FROM left_out WHERE run IN doomed;
DELETE FROM avoided WHERE run IN doomed;
DELETE FROM notice WHERE run IN doomed;
DELETE FROM tally WHERE run IN doomed;
DELETE FROM run_cause WHERE run IN doomed;
DELETE FROM cause WHERE run IN doomed;
DELETE FROM cause_trigger WHERE run IN doomed;
DELETE FROM alias WHERE run IN doomed;
DELETE FROM refusal WHERE run IN doomed;
DELETE FROM symptom_tally WHERE run IN doomed;
DELETE FROM symptom_trace WHERE run IN doomed;
DELETE FROM pending WHERE run IN doomed;
DELETE FROM rule_use WHERE run IN doomed;
DELETE FROM repair WHERE run IN doomed;
DELETE FROM listing WHERE run IN doomed;
DELETE FROM vector_score WHERE run IN doomed;
DELETE FROM baseline WHERE run IN doomed;
DELETE FROM contested WHERE run IN doomed;
DELETE FROM owed WHERE run IN doomed;
DELETE FROM part_input WHERE run IN doomed;
DELETE FROM part WHERE run IN doomed;
DELETE FROM run WHERE id IN doomed;
DROP TABLE doomed;

-- name: all_run_ids
SELECT id FROM run;

-- name: format_4_traces
-- With those of format 1, which has only sums.
SELECT signature, outcome, charges, examined, cases, '' FROM trace WHERE run = ?1
UNION ALL
SELECT signature, 0, x'', traced + examined, traced + examined, cause FROM evidence WHERE run = ?1
UNION ALL
SELECT signature, 1, x'', invalid, invalid, '' FROM attribution WHERE run = ?1
UNION ALL
SELECT signature, 2, x'', not_repeated, not_repeated, '' FROM attribution WHERE run = ?1;

-- name: format_4_samples
SELECT signature, example, seconds FROM sample JOIN example ON example.id = sample.example
WHERE run = ? ORDER BY length(input), case_index;

-- name: format_4_pending
SELECT signature, seconds, origin, is_sequence, generator, choices, input
FROM lead WHERE run = ? ORDER BY id;

-- name: format_4_baseline_answers
SELECT member, input, status, value FROM baseline_answer WHERE run = ?;

-- name: drop_format_4_tables
DROP TABLE baseline_answer;
DROP TABLE trace;
DROP TABLE waiting;
DROP TABLE evidence;
DROP TABLE attribution;
DROP TABLE sample;
DROP TABLE listed;
DROP TABLE lead;
