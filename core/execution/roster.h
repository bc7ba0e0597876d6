#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "core/model/implementation.h"
#include "core/model/member.h"

namespace outvote {

/// An implementation's place in the panel.
struct RosterEntry {
  Member member;
  std::shared_ptr<Launcher> launcher;
  bool optional = false;      ///< The panel may do without it if it cannot start.
  std::size_t instances = 1;  ///< How many share each of its batches.
  bool follows = false;       ///< A campaign gives it only some cases, and does not wait for it.
};

using Roster = std::vector<RosterEntry>;

std::vector<Member> members_of(const Roster& roster);

/// 0 to `size` - 1.
MemberList all_members(std::size_t size);

/// Those that follow. None if all would, since then there is nobody to go ahead.
MemberList followers_of(const Roster& roster);

/// Starts every implementation, all at once, and notes its version. The instances are kept for
/// the next launch, so starting up is paid for once.
///
/// An optional one that cannot start is removed, and a sentence about it is returned. For any
/// other, its LaunchError is thrown.
std::vector<std::string> start_members(Roster& roster, const std::atomic<bool>* stop = nullptr);

}  // namespace outvote
