#pragma once

#include <memory>

#include "core/execution/roster.h"
#include "core/model/judge.h"
#include "oracle/panel/panel_config.h"

namespace outvote {

/// A panel whose implementations have started, with the judge for them.
struct LivePanel {
  /// Throws a LaunchError unless all but the optional ones start; those are warned of.
  explicit LivePanel(const PanelConfig& panel);

  Roster roster;
  std::vector<Member> members;
  std::unique_ptr<Judge> judge;
  std::vector<std::string> notices;  ///< About those left out.
};

}  // namespace outvote
