#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/model/finding.h"

namespace outvote {

// What a scored finding amounts to. The gate and every report read it from here, so they agree.

/// Pointers into a scorecard.
using FindingList = std::vector<const Finding*>;

enum class Topic : std::uint8_t {
  charge,       ///< Somebody is held to be wrong.
  question,     ///< For the spec's editor.
  dispute,      ///< The vote cannot say who is right.
  unconfirmed,  ///< It was not seen to repeat, so it is neither blame nor a question yet.
  settled,      ///< A ruling has left nobody wrong.
};

std::string_view to_string(Topic topic);
Topic topic_of(const Finding& finding);

/// Its implementation, if it has one.
MemberList accused(const Finding& finding);

/// The same, but nobody while it is unconfirmed.
MemberList charged(const Finding& finding);

/// Whether a ruling says what the spec means for its input, rather than only that it is known.
bool is_clarified(const Finding& finding);

bool is_ruled_known(const Finding& finding);

/// Whether it is a question on an input that the grammar forbids, and that some accept.
bool is_answered_by_grammar(const Finding& finding);

/// Those whose baseline does better on one of its cores.
MemberList regressed_members(const Finding& finding);

/// Whether it is flaky, or needs earlier cases.
bool is_inconsistent(const Finding& finding);

}  // namespace outvote
