#pragma once

#include <optional>

#include "oracle/vectors/vector_suite.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

/// What the first vector on the example's input says of its answers. With `partial`, fields that
/// the expected answer lacks are not looked at.
std::optional<VectorWord> word_of(const VectorSuite& vectors, bool partial, const Example& example,
                                  const Judge& judge);

}  // namespace outvote
