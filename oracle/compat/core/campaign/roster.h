#pragma once

#include "core/execution/roster.h"

namespace outvote {

using Seat = RosterEntry;

inline std::vector<std::string> muster(Roster& roster, const std::atomic<bool>* stop = nullptr) {
  return start_members(roster, stop);
}

}  // namespace outvote
