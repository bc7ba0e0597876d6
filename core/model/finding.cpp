#include "core/model/finding.h"

#include <algorithm>
#include <array>

namespace outvote {

std::string_view to_string(JoinedBy evidence) {
  constexpr std::array words = {"repair", "reason", "suspect", "person"};
  return words.at(static_cast<std::size_t>(evidence));
}

Vote make_vote(const Judge& judge, Example example, Verdict verdict) {
  Vote vote{std::move(example), std::move(verdict), {}};
  const std::vector<Answer>& answers = vote.example.answers;
  vote.differences.resize(answers.size());
  if (vote.verdict.camps.empty()) return vote;
  const Camp& baseline = vote.verdict.camps[vote.verdict.winner.value_or(0)];
  const AnswerView expected = answers[baseline.members.front()].view();
  for (std::size_t member = 0; member < answers.size(); ++member) {
    const Answer& actual = answers[member];
    // A partial answer may be `ok` and yet cast no vote.
    const bool abstains = vote.example.signature.size() == answers.size() &&
                          vote.example.signature.status(member) == Status::skip;
    const bool agrees = std::ranges::binary_search(baseline.members, member);
    if (!abstains && !agrees && (answered(actual.status) || failed(actual.status))) {
      vote.differences[member] = judge.differences(expected, actual.view());
    }
  }
  return vote;
}

}  // namespace outvote
