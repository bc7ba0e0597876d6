#include "voting/scoring/counter.h"

#include <algorithm>
#include <set>

#include "core/findings/grouping.h"
#include "core/model/dissent.h"

namespace outvote {
namespace {

/// A ruled answer that nobody gives says nothing about any other input, so those keep the vote.
Verdict verdict_on_cases(const Finding& finding, const Judge& judge) {
  const Verdict& verdict = finding.vote.verdict;
  if (!verdict.ruled() || !verdict.open() || verdict.winner) return verdict;
  return judge.decide(signature_without(finding.vote.example, finding.set_aside, judge));
}

/// A vote that was never repeated is a suspicion, and counts against nobody.
bool is_blame(const Finding& finding) {
  return finding.confirmation.stability != Stability::unconfirmed || finding.vote.verdict.ruled();
}

}  // namespace

Counter::Counter(Scorecard& card, const Judge& judge,
                 const std::multimap<std::string, std::string>& aliases)
    : card_(card), judge_(judge) {
  const std::size_t members = card.run.members.size();
  for (std::size_t member = 0; member < members; ++member) card.ranking.push_back({member});
  card.agreement.assign(members, std::vector<Agreement>(members));
  for (Finding& finding : card.findings) {
    if (finding.core.empty()) continue;
    finding.cases = 0;
    finding.cases_by_member.assign(members, 0);
    by_cause_.emplace(finding.core, &finding);
    for (const Finding& variant : finding.variants) by_cause_.emplace(variant.core, &finding);
  }
  for (const auto& [alias, cause] : aliases) {
    const auto found = by_cause_.find(cause);
    if (found != by_cause_.end()) by_cause_.emplace(alias, found->second);
  }
}

void Counter::count_votes(const Tally& tally, std::uint64_t dismissed) {
  const Signature& signature = tally.signature;
  Verdict verdict = judge_.decide(signature);
  // The followers could have changed it, so it is neither blame nor a dispute.
  if (verdict.awaits_absent && !unasked_in(signature).empty()) verdict = {};
  const std::uint64_t counted = tally.cases - std::min(tally.cases, dismissed);
  card_.verdicts[static_cast<std::size_t>(VerdictKind::inconclusive)] += tally.cases - counted;
  card_.verdicts[static_cast<std::size_t>(verdict.kind)] += counted;
  for (const std::size_t member : verdict.outliers) {
    card_.ranking[member].outliers += counted;
    if (verdict.confidence == Confidence::strong) card_.ranking[member].strong += counted;
  }
  const auto add_if = [&](bool condition, std::uint64_t& counter) {
    if (condition) counter += tally.cases;
  };
  add_if(participants(signature).empty() && has_status(signature, Status::skip),
         card_.skipped_by_all);
  for (Standing& standing : card_.ranking) {
    const std::size_t member = standing.member;
    const Status status = signature.status(member);
    add_if(answered(status), standing.answered);
    add_if(status == Status::ok, standing.accepted);
    add_if(status == Status::skip, standing.skipped);
    add_if(status == Status::crash, standing.crashes);
    add_if(status == Status::timeout, standing.timeouts);
    add_if(status == Status::absent,
           signature.unasked(member) ? standing.unasked : standing.absent);
    for (std::size_t other = 0; answered(status) && other < signature.size(); ++other) {
      Agreement& agreement = card_.agreement[member][other];
      add_if(answered(signature.status(other)), agreement.both_answered);
      add_if(signature.camp(member) == signature.camp(other), agreement.alike);
    }
  }
}

MemberList Counter::charge(const Share& share) {
  std::map<Finding*, std::set<std::size_t>> traced;
  for (const Charge& charge : share.explanation.charges) {
    const auto [first, end] = by_cause_.equal_range(charge.cause);
    for (auto found = first; found != end; ++found) {
      traced[found->second].insert(charge.members.begin(), charge.members.end());
    }
  }
  std::map<std::size_t, bool> strongly_blamed;
  for (const auto& [finding, members] : traced) {
    const Verdict verdict = verdict_on_cases(*finding, judge_);
    finding->cases += share.cases;
    finding->estimated |= share.estimated;
    for (const std::size_t member : members) {
      finding->cases_by_member[member] += share.cases;
      if (verdict.blames(member) && is_blame(*finding))
        strongly_blamed[member] |= verdict.confidence == Confidence::strong;
    }
  }
  MemberList charged;
  for (const auto& [member, strong] : strongly_blamed) {
    charged.push_back(member);
    charge(member, share.cases, strong);
    card_.ranking[member].charged_estimated |= share.estimated;
  }
  return charged;
}

void Counter::charge(std::size_t member, std::uint64_t cases, bool strong) {
  card_.ranking[member].charged += cases;
  if (strong) card_.ranking[member].charged_strong += cases;
}

void Counter::count_findings() {
  const auto share_of_run = [&](std::uint64_t cases) {
    return static_cast<double>(cases) / static_cast<double>(std::max(card_.run.cases, 1UL));
  };
  for (Finding& finding : card_.findings) {
    const Verdict& verdict = finding.vote.verdict;
    const bool strong = verdict.confidence == Confidence::strong;
    for (const std::size_t member : verdict.outliers) {
      Standing& standing = card_.ranking[member];
      if (is_blame(finding)) ++standing.findings;
      if (is_blame(finding) && finding.stands()) ++standing.open;
      finding.cases = std::min(finding.cases, finding.cases_of(member));
      if (!finding.core.empty()) continue;
      charge(member, finding.cases, strong);
      standing.rate.estimate += share_of_run(finding.cases);
      standing.outliers += finding.cases;
      if (strong) standing.strong += finding.cases;
    }
  }
}

}  // namespace outvote
