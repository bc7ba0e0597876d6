#pragma once

#include "core/model/scorecard.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

enum class Direction : std::uint8_t {
  harmless,  ///< The new answer has at least as much behind it as the old one.
  worse,
  unknown,  ///< It depends on somebody who is absent, which may be either build.
};

/// Weighs the answers of a member's two builds to one case. The first of these that tells them
/// apart decides:
///
/// 1. A ruling that the input is invalid, or that excuses the member. One of kind `known` does not.
/// 2. Any answer is better than a skip, and a skip is better than a crash or a timeout.
/// 3. A ruling on the right answer, a test vector, or a grammar that decides.
/// 4. The reference, a clear majority, and last the votes of the camp that each build is in.
Direction weigh(const BuildChange& change, const Rulebook& rulebook);

/// Gives `card` those of `changes` that may be for the worse, and marks the cores that they are on.
void add_changes(std::vector<BuildChange> changes, const Rulebook& rulebook, Scorecard& card);

}  // namespace outvote
