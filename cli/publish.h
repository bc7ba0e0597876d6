#pragma once

#include "cli/flags.h"
#include "core/model/scorecard.h"
#include "core/store/runs.h"
#include "oracle/replay/swap.h"
#include "oracle/spec/spec.h"
#include "reports/wording/gate_wording.h"

namespace outvote {

/// The flags of the commands that end in reports.
struct ReportFlags {
  RankBy rank_by = RankBy::outliers;
  Gate gate;
  std::vector<Swap> baselines;
  std::optional<bool> hide_names;  ///< If not given, as the store remembers or the panel says.

  void declare(Flags& flags);

  /// Throws an Error if they name a team that `panel` lacks. Worth calling before a long run.
  void check(const PanelConfig& panel) const;

  /// Throws an Error if the gate needs a baseline, and a new run would have none.
  void require_baseline() const;
};

/// Writes the run's reports, prints its summary, and returns the exit status. Those of the latest
/// run go to `out`, and those of an earlier one to a folder below it.
int publish(Store& store, RunId run, const Spec& spec, const ReportFlags& flags,
            const std::filesystem::path& out);

}  // namespace outvote
