#pragma once

#include "core/model/finding.h"

// A ruling on one field of a JSON answer. Say `/id` must be -1, and the answers are
// {"id":255,"gas":9} twice and {"id":-1,"gas":8} once. With the field put right, the vote on the
// rest is 2-1. So the right answer is {"id":-1,"gas":9}, and all three are wrong.

namespace outvote {

/// Throws an Error that gives the cause alone, unless such a ruling makes sense.
void check_field_ruling(const Ruling& ruling);

/// Whether some answer has that field.
bool has_field(const Example& example, const std::string& pointer);

/// The whole answers that `ruling` holds right on `core`, where its own answers are values of its
/// field, and `right` are those whose values are right too. None if nobody has another value there:
/// the ruling then has no say.
std::vector<Answer> whole_answers(const Ruling& ruling, const MemberList& right,
                                  const Finding& core, const Judge& judge);

}  // namespace outvote
