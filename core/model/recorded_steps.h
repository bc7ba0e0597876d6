#pragma once

#include <optional>

#include "core/model/case.h"
#include "core/model/listing.h"

namespace outvote {

/// What a preset knows of sequences that were recorded elsewhere, such as the blocks of a chain.
/// Their steps cannot be changed, and each builds on a state that a member can list.
struct RecordedSteps {
  /// The step to send after `step` of `subject` for the state that it left. The answer is a
  /// listing, and is never voted on.
  std::optional<Step> (*ask_for_state)(const Case& subject, std::size_t step);

  /// The earlier step on whose state `step` builds.
  std::optional<std::size_t> (*base_of)(const Case& subject, std::size_t step);

  /// The step that sets `state`, which is what `base` left.
  std::optional<Step> (*set_state)(const Case& subject, std::size_t base, const Listing& state);
};

}  // namespace outvote
