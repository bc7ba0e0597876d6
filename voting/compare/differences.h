#pragma once

#include <vector>

#include "core/model/judge.h"
#include "voting/compare/normaliser.h"

namespace outvote {

inline constexpr std::size_t most_differences = 24;

/// As `Judge::same`.
bool same_answer(const Normaliser& normaliser, AnswerView a, AnswerView b);

/// As `Judge::differences`. Fields and lines are shown as they were compared, not as they came.
std::vector<Difference> find_differences(const Normaliser& normaliser, AnswerView expected,
                                         AnswerView actual);

}  // namespace outvote
