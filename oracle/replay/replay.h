#pragma once

#include <filesystem>
#include <optional>
#include <outvote/results.hpp>
#include <string>
#include <vector>

#include "oracle/replay/swap.h"
#include "reports/terminal/replay.h"

namespace outvote {

// Checking whether a finding is still there. `outvote replay 4c1f --swap cjson=./new-build` puts
// the other build in the place of the panel's own (swap.h), runs the finding's cores on fresh
// processes of each build (replayer.h), and stores "still there" for the one and "fixed" for the
// other. For a team that has no outvote, reproducer.h writes a script that makes the same check.

struct ReplayRequest {
  std::vector<std::string> ids;  ///< None means all of the latest run.
  bool all = false;              ///< Every open finding of any run.
  std::vector<std::string> only;
  std::vector<Swap> swaps;             ///< They are made together.
  std::optional<std::uint32_t> tries;  ///< By default they follow from the rate seen.

  std::filesystem::path out;
  PanelChooser panel;  ///< Gives the whole panel, whatever `only` is.
};

struct ReplayResult {
  /// Undecided if a finding could not be checked, and none is still there.
  Conclusion conclusion = Conclusion::passed;
  /// Nothing if the build under test cannot start.
  std::optional<std::vector<ReplayedFinding>> findings;
};

/// Runs stored findings again, and stores what has become of each.
ReplayResult replay_findings(const ReplayRequest& request);

}  // namespace outvote
