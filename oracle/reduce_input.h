#pragma once

#include <cstdint>
#include <optional>
#include <outvote/panel.hpp>
#include <vector>

#include "core/model/finding.h"

namespace outvote {

/// The budget for one input. By default it is 20 times the panel's own for a case of a campaign,
/// since somebody is waiting for this one.
struct ReduceLimits {
  std::optional<std::uint64_t> tries;
  std::optional<double> seconds;
};

struct ReducedInput {
  bool diverged = false;
  bool invalid = false;  ///< It fails the panel's validity check.
  /// One for each cause that the input has, with secrets masked. None if it did not diverge again.
  std::vector<Finding> findings;
  Case smallest;  ///< Of the first of those, and never masked.
  /// If time ran out on a cause: the smallest form that the input was cut to.
  std::optional<Case> unfinished;
  std::vector<Member> members;
  std::uint64_t tries = 0;
};

/// Examines one input as triage would. An interrupt settles for the best so far. Throws an Error if
/// an implementation can no longer be reached.
ReducedInput reduce_input(const Panel& given, const Case& subject, const ReduceLimits& limits);

}  // namespace outvote
