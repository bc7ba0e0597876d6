#include "core/model/topic.h"

#include <algorithm>
#include <array>
#include <set>

namespace outvote {

bool is_inconsistent(const Finding& finding) {
  return finding.flaky() || finding.confirmation.stability == Stability::stateful;
}

std::string_view to_string(Topic topic) {
  static constexpr std::array<std::string_view, 5> words = {"outlier", "question", "dispute",
                                                            "unconfirmed", "settled"};
  return words.at(static_cast<std::size_t>(topic));
}

Topic topic_of(const Finding& finding) {
  const Verdict& verdict = finding.vote.verdict;
  if (!verdict.open()) return Topic::settled;
  if (is_clarified(finding) && finding.implementation) return Topic::charge;
  if (finding.confirmation.stability == Stability::unconfirmed) return Topic::unconfirmed;
  if (finding.implementation) return Topic::charge;
  // A split that comes and goes says nothing about the spec.
  if (is_inconsistent(finding)) return Topic::unconfirmed;
  return verdict.kind == VerdictKind::ambiguous ? Topic::question : Topic::dispute;
}

MemberList accused(const Finding& finding) {
  return finding.implementation ? MemberList{*finding.implementation} : MemberList();
}

MemberList charged(const Finding& finding) {
  return topic_of(finding) == Topic::unconfirmed ? MemberList() : accused(finding);
}

bool is_clarified(const Finding& finding) {
  return finding.ruling &&
         (finding.ruling->kind != Ruling::Kind::known || !finding.ruling->answers.empty());
}

bool is_answered_by_grammar(const Finding& finding) {
  const Vote& vote = finding.vote;
  const auto accepts = [&](const Camp& camp) {
    return vote.example.answers[camp.members.front()].status == Status::ok;
  };
  return topic_of(finding) == Topic::question && vote.verdict.outside_grammar &&
         std::ranges::any_of(vote.verdict.camps, accepts);
}

MemberList regressed_members(const Finding& finding) {
  std::set<std::size_t> members;
  for (const Regression& regression : finding.regressions) members.insert(regression.member);
  for (const Finding& variant : finding.variants) {
    for (const Regression& regression : variant.regressions) members.insert(regression.member);
  }
  // Others that are wrong on the same input have findings of their own.
  if (const std::optional<std::size_t> own = finding.implementation) {
    return members.contains(*own) ? MemberList{*own} : MemberList();
  }
  return {members.begin(), members.end()};
}

bool is_ruled_known(const Finding& finding) {
  return finding.ruling && finding.ruling->kind == Ruling::Kind::known;
}

}  // namespace outvote
