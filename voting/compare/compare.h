#pragma once

#include <span>
#include <vector>

#include "core/model/answer.h"
#include "core/model/judge.h"
#include "core/model/signature.h"
#include "voting/compare/normaliser.h"

namespace outvote {

/// Sorts at most `max_members` answers into camps, as `Judge::sign` describes.
///
/// Splits are left out when they could decide nothing: if one field alone tells all camps apart,
/// as it must when there are only two, then no vote by fields ends otherwise than the plain one.
void sign_answers(const Normaliser& normaliser, std::span<const AnswerView> answers,
                  Signature& out);

inline constexpr std::size_t most_differences = 24;

/// As `Judge::same`.
bool same_answer(const Normaliser& normaliser, AnswerView a, AnswerView b);

/// As `Judge::differences`. Fields and lines are shown as they were compared, not as they came.
std::vector<Difference> find_differences(const Normaliser& normaliser, AnswerView expected,
                                         AnswerView actual);

}  // namespace outvote
