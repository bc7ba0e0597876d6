#pragma once

// core/execution runs the implementations of a panel. It knows them only as Launchers, whatever
// transport is behind each.
//
// Say a batch of 500 cases goes to three parsers, and one of them hangs on case 200:
// 1. The Roster, below, lists the members and how each is started.
// 2. An InstanceSet (instance_set.h) has a thread for each instance, and gives the batch to all at
//    once.
// 3. A PanelRunner (panel_runner.h) sees the timeout. A busy machine could have caused it, so it
//    runs that case again, alone and with more time, while load_gauge.h measures how much of a core
//    a process gets. Only a timeout that recurs is kept as an answer.
// 4. The runner has the Judge turn the answers to each case into a signature.
//
// follow_up.h asks members for the values behind answers that differ, such as the state behind a
// hash.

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
  std::size_t batch = 1;      ///< So many cases cost an instance little more than one does.
  bool keeps_state = true;    ///< One process answers case after case.
  std::shared_ptr<Launcher> coverage = {};  ///< The build to ask for coverage. May be null.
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
