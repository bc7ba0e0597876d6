#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include "core/execution/panel_runner.h"

namespace outvote {

/// In how many fresh processes a divergence must show before anybody is blamed for it.
inline constexpr std::uint32_t confirming_processes = 3;

/// How to try one case again. A process may owe an answer to what it ran before, or to chance at
/// its start, so only fresh processes can confirm a fault or show that it is gone. For example,
/// `{.processes = 3, .runs_per_process = 2, .fresh = {4}}` makes six tries, and replaces member 4's
/// process before the first, the third and the fifth.
struct Rerun {
  std::uint32_t processes = confirming_processes;
  /// Some answers vary from process to process, and others within one.
  std::size_t runs_per_process = 1;
  MemberList fresh;
  std::optional<MemberList> first_fresh;  ///< In place of `fresh`, for the first process.

  /// Both count from 0.
  struct Try {
    std::uint32_t process = 0;
    std::size_t run = 0;
  };

  enum class Next : std::uint8_t { run, process, stop };
};

/// Calls `try_once`, which asks `runner` and says how to go on, for each try of `plan`. Returns how
/// many processes were used.
std::uint32_t rerun(PanelRunner& runner, const Rerun& plan,
                    const std::function<Rerun::Next(Rerun::Try)>& try_once);

/// Each member's answer to the last step of the case at `index`, which `runner` has just asked. One
/// that died on the way there has failed, and is not merely absent.
std::vector<Answer> last_answers(PanelRunner& runner, std::size_t index, const Case& subject);

}  // namespace outvote
