#pragma once

#include "cli/flags.h"
#include "core/model/scorecard.h"
#include "core/store/runs.h"
#include "oracle/panel/panel.h"
#include "reports/gate.h"

namespace outvote {

/// The flags of the commands that end in reports.
struct ReportFlags {
  RankBy rank_by = RankBy::outliers;
  Gate gate;
  bool hide_names = false;

  void declare(Flags& flags);
  /// Throws an Error if they name a team that `panel` lacks. Worth calling before a long run.
  void check(const Panel& panel) const;
};

/// Writes the run's reports to `out`, prints its summary, and returns the exit status.
int publish(Store& store, RunId run, const Panel& panel, const ReportFlags& flags,
            const std::filesystem::path& out);

}  // namespace outvote
