#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/review.h"
#include "reports/terminal/terminal.h"

namespace outvote {

/// What `outvote replay` shows of one finding.
struct ReplayedFinding {
  std::string id;
  bool known = false;           ///< A ruling says that it is tracked elsewhere.
  std::vector<Replay> replays;  ///< One per build. The last one counts.
};

std::string render_replays(std::span<const ReplayedFinding> findings, TerminalStyle style);

std::string render_replays_json(std::span<const ReplayedFinding> findings);

}  // namespace outvote
