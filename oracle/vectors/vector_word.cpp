#include "oracle/vectors/vector_word.h"

#include <algorithm>

#include "core/model/dissent.h"
#include "core/secrets/answers.h"
#include "oracle/vectors/step_checker.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

using Kind = Expectation::Kind;

/// Those that a vector shows to be right if it does not spell out the whole value: any refusal that
/// it allows, and the value of those that pass. None if these differ, for that is left to the vote.
std::vector<Answer> right_among(const Expectation& expectation, const std::vector<Answer>& values,
                                const Judge& judge) {
  const auto is_like_first = [&](const Answer& value) {
    return same_but_for_masks(judge, values.front().view(), value.view());
  };
  if (!std::ranges::all_of(values, is_like_first)) return {};
  std::vector<Answer> right = expectation.answers;
  if (expectation.kind == Kind::either) right.push_back({Status::error});
  if (values.empty()) return right;
  std::erase_if(right, [](const Answer& answer) { return answer.status == Status::ok; });
  right.insert(right.begin(), values.front());
  return right;
}

}  // namespace

std::optional<VectorWord> word_of(const VectorSuite& vectors, bool partial, const Example& example,
                                  const Judge& judge) {
  const VectorSuite::Step found = vectors.find(deciding_part(example));
  if (!found.vector || holds_unknown_mask(example.answers)) return std::nullopt;
  const std::vector<Answer> answers = revealed(example.answers);
  const TestVector& vector = *found.vector;
  const Expectation& expectation = vector.steps[found.index];
  const StepChecker checker(judge, partial);

  VectorWord word{.name = vector.name, .expected = expectation.answers};
  std::vector<Answer> values;
  for (std::size_t member = 0; member < example.answers.size(); ++member) {
    const Answer& answer = example.answers[member];
    const VectorResult::Outcome outcome =
        checker.check(expectation, answers[member].view()).outcome;
    if (outcome == VectorResult::Outcome::failed) word.failed.push_back(member);
    if (outcome == VectorResult::Outcome::passed && answer.status == Status::ok) {
      values.push_back({Status::ok, answer.value});
    }
  }
  word.right = expectation.kind == Kind::answers && !partial
                   ? expectation.answers
                   : right_among(expectation, values, judge);
  word.contradicted =
      !word.failed.empty() && checker.find_contradiction(expectation, views_of(answers));
  return word;
}

}  // namespace outvote
