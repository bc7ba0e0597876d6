#pragma once

#include <deque>
#include <outvote/run.hpp>
#include <vector>

#include "core/campaign/comparer.h"
#include "core/store/runs.h"
#include "oracle/baseline/build.h"

// Telling a regression from an old fault. With `--baseline cjson=./old`, the old build is started
// beside the panel (build.h) and casts no vote. It gets each batch that cjson gets (comparer.h). A
// case on which cjson now does worse is stored as a change, and that fails the gate, whatever
// triage makes of the case. Only then is it reduced, for the report (shorten.h).

namespace outvote {

/// Holds a run against earlier builds of some of its members. `spec` and `live` must outlive it.
class BaselineComparison {
 public:
  /// Starts the builds, so that one that cannot start is an Error before a long run.
  BaselineComparison(const Spec& spec, const LivePanel& live,
                     const std::vector<EarlierBuild>& builds);

  bool empty() const { return builds_.empty(); }

  /// Before the campaign. What `run` has from other baselines of these members no longer counts.
  void open(Store& store, RunId run) const;

  /// For one job of the campaign. Safe to call from several threads.
  std::vector<std::unique_ptr<Comparer>> make_comparers();

  /// After the campaign. Compares the builds on the ruled inputs, the test vectors and the cores,
  /// and on the contested cases if the campaign has not. Then it reduces the regressions.
  void close(const Generators& generators, Store& store, RunId run);

  /// Both of those for a run that has ended, with all that it has kept asked again.
  void compare_anew(Store& store, RunId run);

 private:
  const Spec& spec_;
  std::deque<BaselineBuild> builds_;
};

/// Starts the implementations that took part in `run`, for comparing it after it has ended. Throws
/// an Error if they cannot start, or are not the builds that it had.
LivePanel start_members_of(const RunInfo& run, PanelConfig panel);

}  // namespace outvote
