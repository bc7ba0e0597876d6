#pragma once

#include <span>

#include "core/execution/poll.h"
#include "oracle/vectors/vector.h"
#include "reports/vectors.h"

namespace outvote {

/// Runs `vectors` on the whole panel and holds each answer against what is expected, under the
/// comparison of the poll's judge, whose vote also says which vectors are contradicted. With
/// `partial`, fields that an expected answer lacks are not looked at. Throws if interrupted.
std::vector<TestedVector> check_vectors(std::span<const TestVector> vectors, Poll& poll,
                                        bool partial);

}  // namespace outvote
