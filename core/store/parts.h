#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/review.h"
#include "core/model/scorecard.h"
#include "core/model/waiting_cases.h"
#include "core/store/runs.h"

namespace outvote {

/// All that merging takes from one run. A plain value.
struct Part : RunRecord {
  struct RuleCount {
    std::uint64_t cases = 0;  ///< Estimated from a sample.
    bool used = false;
  };
  /// Each member's answer to one follow-up, as stored.
  using StoredListings = std::map<std::size_t, Bytes>;

  Budget budget;
  std::vector<PendingCase> pending;
  VectorScores vector_scores;
  std::map<std::string, RuleCount> rule_use;
  std::vector<RepairRate> repairs;
  std::vector<RuledInput> ruled_inputs;
  std::map<std::int64_t, StoredListings> listings;  ///< By the key of their subject.
  std::vector<Bytes> corpus;
  Effort effort;
  std::vector<OwedCase> owed;  ///< Those that a gate needs the followers to have had.
  std::vector<Baseline> baselines;
  Evidence evidence;
  std::vector<ContestedCase> contested;
};

/// Whether `outvote merge` made the run.
bool is_merged(Store& store, RunId run);

/// How many shards of a merged run are missing, or did not get to the end that they were given.
std::uint64_t count_lacking_shards(Store& store, RunId run);

/// The run as it stands, which for a merged one is more than its shards add up to.
Part load_part(Store& store, RunId run);

/// The shards that a merged run was made of, or else the run itself. They are read as of one
/// moment, even beside a writer. The store must have no open transaction.
std::vector<Part> load_parts(Store& store, RunId run);

/// Adds `whole` as the latest run. Its parts are kept too, so that a later merge can tell which
/// shards it holds and exchange any of them; they are not listed as runs.
RunId add_merged_run(Store& store, const Part& whole, const std::vector<Part>& parts);

/// The latest run must be a merged one, and another must be added before the next commit. That
/// one inherits its replays.
void remove_latest_merge(Store& store);

}  // namespace outvote
