#include "reports/wording/parties.h"

#include <algorithm>

namespace outvote {

std::vector<Party> parties(const Vote& vote) {
  std::vector<Party> all;
  all.reserve(vote.verdict.camps.size());
  for (std::size_t camp = 0; camp < vote.verdict.camps.size(); ++camp) {
    all.push_back({vote.verdict.camps[camp].members, camp});
  }
  Party skipped;
  Party absent;
  for (std::size_t member = 0; member < vote.example.answers.size(); ++member) {
    const Status status = vote.example.answers[member].status;
    const auto holds = [&](const Camp& camp) {
      return std::ranges::count(camp.members, member) > 0;
    };
    const bool set_aside = answered(status) && std::ranges::none_of(vote.verdict.camps, holds);
    if (failed(status) || set_aside) all.push_back({{member}, std::nullopt});
    if (status == Status::skip) skipped.members.push_back(member);
    if (status == Status::absent) absent.members.push_back(member);
  }
  if (!skipped.members.empty()) all.push_back(skipped);
  if (!absent.members.empty()) all.push_back(absent);
  return all;
}

bool is_unanimous(const Party& party, const Vote& vote) {
  const std::vector<Answer>& answers = vote.example.answers;
  return std::all_of(party.members.begin(), party.members.end(), [&](std::size_t member) {
    return answers[member].value == answers[party.speaker()].value;
  });
}

std::optional<std::size_t> baseline(const Vote& vote) {
  if (vote.verdict.camps.empty()) return std::nullopt;
  return vote.verdict.camps[vote.verdict.winner.value_or(0)].members.front();
}

}  // namespace outvote
