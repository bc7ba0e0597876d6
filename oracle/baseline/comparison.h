#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <outvote/run.hpp>
#include <vector>

#include "core/store/runs.h"
#include "core/triage/experiments.h"
#include "oracle/baseline/build.h"
#include "oracle/spec/spec.h"

// Telling a regression from an old fault. With `--baseline cjson=./old`, the old build is started
// beside the panel (build.h) and casts no vote. After the campaign it is asked about each core. If
// it gets right one that cjson now gets wrong, scoring marks that finding as a regression.

namespace outvote {

/// Holds a run against earlier builds of some of its members. `spec` must outlive it.
class BaselineComparison {
 public:
  /// Starts the builds, so that one that cannot start is an Error before a long run.
  BaselineComparison(const Spec& spec, const std::vector<EarlierBuild>& builds);

  bool empty() const { return builds_.empty(); }

  /// Keeps some of the divergent cases of a campaign. Safe to call from several threads.
  void observe(const Case& subject, const Signature& signature);

  /// Looks among those cases for a step back that no finding shows, as when an old fault and a new
  /// one look alike, and stores it with `run` as a core of its own.
  void find_hidden(const LivePanel& live, const Generators& generators,
                   const TriageSettings& settings, Store& store, RunId run);

  /// Asks the builds about each core of `run`, and stores their answers with it.
  void store_answers(Store& store, RunId run);

 private:
  const Spec& spec_;
  std::deque<BaselineBuild> builds_;
  std::mutex mutex_;
  std::map<std::uint64_t, Case> kept_;  ///< By a hash, of which it keeps the lowest.
  std::size_t kept_bytes_ = 0;
};

}  // namespace outvote
