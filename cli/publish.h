#pragma once

#include <outvote/run.hpp>
#include <vector>

#include "cli/flags.h"

namespace outvote {

/// The flags of the commands that end in reports.
struct ReportFlags {
  ReportSettings settings;
  std::vector<EarlierBuild> baselines;

  void declare(Flags& flags);
};

/// Writes the run's reports, prints its summary, and returns the exit status.
int publish(Results& results, const ReportSettings& settings);

}  // namespace outvote
