#include "core/store/parts.h"

#include "core/store/cores.h"
#include "core/store/evidence.h"
#include "core/store/examples.h"
#include "core/store/guidance.h"
#include "core/store/queues.h"
#include "core/store/reviews.h"
#include "core/store/runs.h"

namespace outvote {

Part load_part(Store& store, RunId run) {
  Part part{load_record(store, run)};
  part.budget = load_budget(store, run);
  part.vector_scores = load_vector_scores(store, run);
  part.repairs = load_repairs(store, run);
  part.ruled_inputs = load_ruled_inputs(store, run);
  part.corpus = load_grown_corpus(store, run);
  part.effort = load_effort(store, run);
  part.owed = load_owed(store, run, OwedCase::Reason::divergence);
  part.baselines = load_baselines(store, run);
  part.evidence = {load_lapses(store, run), load_changes(store, run)};
  part.contested = load_contested(store, run);
  for (auto& [row, pending] : load_pending(store, run)) part.pending.push_back(std::move(pending));
  Database& database = store.read();
  if (part.run.shard.index >= part.run.shard.count) {
    database.fail_as_damaged("a shard's number is out of range");
  }
  for (Rows row = database.query("rule_counts", run); row.next();) {
    Part::RuleCount& count = part.rule_use[row.bytes()];
    count = {row.integer<std::uint64_t>(), row.integer<bool>()};
  }
  for (Rows row = database.query("all_listings", run); row.next();) {
    Part::StoredListings& listings = part.listings[row.integer()];
    const auto member = row.integer<std::size_t>();
    listings[member] = row.bytes();
  }
  for (Rows row = database.query("part_inputs", run); row.next();) {
    part.corpus.push_back(row.bytes());
  }
  return part;
}

namespace {

/// Stores all but the corpus.
RunId add_as_run(Store& store, const Part& part) {
  const RunId run = add_run(store, part.run);
  save_budget(store, run, part.budget);
  save_position(store, run, part.run.cases, part.run.seconds, part.run.finished);
  for (const std::string& notice : part.notices) add_notice(store, run, notice);
  for (const Tally& tally : part.tallies) add_tally(store, run, tally);
  for (const Sample& sample : part.samples) add_sample(store, run, sample);
  for (const CoreRecord& core_record : part.cores) add_core(store, run, core_record);
  for (const Trace& trace : part.traces) add_trace(store, run, trace);
  for (const SymptomTally& counted : part.symptoms) add_symptom(store, run, counted);
  for (const PendingCase& pending : part.pending) add_pending(store, run, pending);
  for (const Alias& alias : part.aliases) add_alias(store, run, alias);
  add_refusals(store, run, part.refusals);
  add_effort(store, run, part.effort);
  for (const OwedCase& owed : part.owed) add_owed(store, run, owed);
  for (const Baseline& baseline : part.baselines) save_baseline(store, run, baseline);
  add_evidence(store, run, part.evidence);
  for (const ContestedCase& contested : part.contested) add_contested(store, run, contested);
  save_vector_scores(store, run, part.vector_scores);
  for (const auto& [rule, count] : part.rule_use) {
    add_rule_use(store, run, rule, count.cases, count.used);
  }
  for (const RepairRate& rate : part.repairs) add_repairs(store, run, rate);
  for (const RuledInput& input : part.ruled_inputs) add_ruled_input(store, run, input);
  for (const auto& [subject, listings] : part.listings) {
    for (const auto& [member, entries] : listings) {
      store.write().execute("add_listing", run, subject, member, Blob{entries});
    }
  }
  return run;
}

}  // namespace

bool is_merged(Store& store, RunId run) {
  return store.read().query("parts", run).next();
}

std::uint64_t count_lacking_shards(Store& store, RunId run) {
  std::uint64_t shards = 0;
  std::uint64_t whole = 0;
  for (Rows row = store.read().query("parts", run); row.next();) {
    const RunId part = row.integer();
    const RunInfo info = load_run(store, part);
    const Budget budget = load_budget(store, part);
    shards = info.shard.count;
    const bool has_no_end = info.sampled && !budget.cases && !budget.seconds;
    if (info.finished || has_no_end) ++whole;
  }
  return shards - whole;
}

std::vector<Part> load_parts(Store& store, RunId run) {
  Database& database = store.read();
  database.execute("begin_reading");
  std::vector<Part> parts;
  for (Rows row = database.query("parts", run); row.next();) {
    parts.push_back(load_part(store, row.integer()));
  }
  if (parts.empty()) parts.push_back(load_part(store, run));
  database.execute("commit");
  return parts;
}

RunId add_merged_run(Store& store, const Part& whole, const std::vector<Part>& parts) {
  const RunId merged = add_as_run(store, whole);
  for (const Part& part : parts) {
    const RunId run = add_as_run(store, part);
    store.write().execute("add_part", run, merged);
    for (const Bytes& input : part.corpus) {
      store.write().execute("add_part_input", run, Blob{input});
    }
  }
  remove_guidance_before(store, merged);
  remove_contested_before(store, merged);
  return merged;
}

void remove_latest_merge(Store& store) {
  store.write().execute_script(Database::sql("remove_latest_merge"));
}

}  // namespace outvote
