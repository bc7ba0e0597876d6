#pragma once

#include <string>

#include "core/execution/panel_runner.h"
#include "core/model/finding.h"
#include "oracle/panel/live_panel.h"
#include "oracle/replay/swap.h"

namespace outvote {

/// An earlier build of one of a panel's implementations, which runs by itself and casts no vote.
class BaselineBuild {
 public:
  /// Throws an Error for an unknown name, or if the build cannot start.
  BaselineBuild(const PanelConfig& panel, const Swap& swap);

  const Swap& swap() const { return swap_; }
  const std::string& version() const { return live_.members.front().version; }

  /// Its answer to the last step of each. Throws an Error if interrupted.
  std::vector<Answer> ask(std::span<const Case> cases);

  /// Its answer to a core, if `tries` fresh processes all give that one. Otherwise it is absent:
  /// a build that is right only at times had the fault already.
  Answer ask_repeatedly(const Case& subject, std::uint32_t tries);

 private:
  Swap swap_;
  LivePanel live_;
  PanelRunner runner_;
};

}  // namespace outvote
