#pragma once

#include <memory>

#include "core/execution/follow_up.h"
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
  std::vector<std::string> left_out;  ///< The optional ones that could not start.
  std::unique_ptr<Judge> judge;
  std::vector<std::string> notices;  ///< About those left out.
};

/// Whether the preset of any member offers follow-ups.
bool has_follow_ups(const PanelConfig& panel, const LivePanel& live);

/// Asks for the follow-ups that presets offer. Both arguments must outlive the result.
FollowUps follow_ups_of(const PanelConfig& panel, const LivePanel& live);

/// What `[reduce]` says, with its validity command attached, and the form of the panel's cases.
TriageSettings triage_settings(const PanelConfig& panel);

}  // namespace outvote
