#pragma once

#include <optional>
#include <span>
#include <vector>

#include "oracle/vectors/vector.h"
#include "reports/terminal/vectors.h"

namespace outvote {

/// Holds answers against what a vector expects of one step. With `partial`, fields that an expected
/// answer lacks are not looked at. `judge` must outlive it.
class StepChecker {
 public:
  StepChecker(const Judge& judge, bool partial) : judge_(judge), partial_(partial) {}

  VectorResult check(const Expectation& expectation, AnswerView actual) const;
  std::optional<Contradiction> find_contradiction(const Expectation& expectation,
                                                  std::span<const AnswerView> answers) const;

 private:
  /// The part of `actual` that is held against `expected`.
  Answer relevant_part(const Answer& expected, AnswerView actual) const;
  /// Empty if `actual`, which is an answer or a failure, is as expected.
  std::vector<Difference> faults(const Expectation& expectation, AnswerView actual) const;
  /// The vote on as much of the answers as the vector has a view on.
  Verdict vote(const Expectation& expectation, std::span<const AnswerView> answers) const;

  const Judge& judge_;
  bool partial_;
};

}  // namespace outvote
