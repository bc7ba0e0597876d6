#pragma once

// voting/compare decides which answers are equal, and shows where the others differ.
//
// Say the panel compares JSON, and three members return `{"a":1.0,"b":2}`, `{"b":2, "a":1}` and
// `{"a":1,"b":3}`. The first two have one normal form, and so are one camp. The third differs from
// them at `/b`.
// - sign.cpp forms the camps. It compares bytes first, and normalises only if those differ.
// - normaliser.h maps an answer to its form under the policy, with the policy's replacements.
// - json_canonical.h writes the form of a JSON value, with the options that json_paths.h finds for
//   each place in it. toml_tags.h respells the tagged values of toml-test.
// - json_fields.h finds the fields at which values part, for a vote by fields and for
//   differences.cpp, which lists them for the reports.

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
void sign_answers(const Normaliser& normaliser, std::span<const AnswerView> answers, bool any_order,
                  Signature& out);

inline constexpr std::size_t most_differences = 24;

/// As `Judge::same`.
bool same_answer(const Normaliser& normaliser, AnswerView a, AnswerView b);

/// As `Judge::differences`. Fields and lines are shown as they were compared, not as they came.
std::vector<Difference> find_differences(const Normaliser& normaliser, AnswerView expected,
                                         AnswerView actual);

}  // namespace outvote
