#include "voting/scoring/counter.h"

#include <algorithm>
#include <cmath>

#include "core/model/dissent.h"
#include "core/model/topic.h"

namespace outvote {
namespace {

/// Wilson's 95% interval for `count` of `total`.
ChargeRate rate_of(double count, double total) {
  constexpr double z_95 = 1.96;
  const double squared = z_95 * z_95;
  const double centre = (count + squared / 2) / (total + squared);
  const double spread = std::max(0.0, count * (total - count) / total) + squared / 4;
  const double half = z_95 * std::sqrt(spread) / (total + squared);
  return {count / total, count == 0 ? 0 : centre - half, std::min(1.0, centre + half)};
}

/// A ruled answer that nobody gives says nothing about any other input, so those keep the vote.
Verdict verdict_on_cases(const Finding& finding, const Judge& judge) {
  const Verdict& verdict = finding.vote.verdict;
  if (!verdict.ruled() || !verdict.open() || verdict.winner) return verdict;
  return judge.decide(signature_without(finding.vote.example, finding.set_aside));
}

bool has_absentee(const Signature& signature) {
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (signature.status(member) == Status::absent && !signature.unasked(member)) return true;
  }
  return false;
}

/// One that alone gave an answer, or all whom the absent could have had blamed.
MemberList unjudged_in(const Verdict& verdict) {
  const std::vector<Camp>& camps = verdict.camps;
  if (camps.size() == 1 && !verdict.winner) return camps[0].members;
  MemberList members;
  for (const Camp& camp : verdict.awaits_absent&& camps.size() > 1 ? camps : std::vector<Camp>()) {
    if (camp.votes <= camps[1].votes) members = united(members, camp.members);
  }
  return members;
}

/// The fewest and the most cases that any one dissenter has in such shares.
template <typename Predicate>
std::pair<std::uint64_t, std::uint64_t> cases_where(const Shares& shares, Predicate holds) {
  std::pair<std::uint64_t, std::uint64_t> ends{shares.empty() ? 0 : UINT64_MAX, 0};
  for (const auto& [member, own] : shares) {
    std::uint64_t cases = 0;
    for (const Share& share : own) cases += holds(share.explanation) ? share.cases : 0;
    ends = {std::min(ends.first, cases), std::max(ends.second, cases)};
  }
  return ends;
}

}  // namespace

Counter::Counter(Scorecard& card, const Judge& judge)
    : card_(card), judge_(judge), unsteered_charges_(card.run.members.size()) {
  const std::size_t members = card.run.members.size();
  for (std::size_t member = 0; member < members; ++member) card.ranking.push_back({member});
  card.agreement.assign(members, std::vector<Agreement>(members));
  for (Finding& finding : card.findings) {
    for (const std::size_t member : charged(finding)) {
      ++card.ranking[member].findings;
      if (finding.stands()) ++card.ranking[member].open;
    }
    const std::optional<std::size_t> member = finding.implementation;
    if (member && !verdict_on_cases(finding, judge).blames(*member)) continue;
    by_core_.emplace(finding.core, &finding);
    for (const Finding& variant : finding.variants) by_core_.emplace(variant.core, &finding);
  }
}

void Counter::count(const Tally& tally, const Shares& shares) {
  using Outcome = Explanation::Outcome;
  const auto with = [&](Outcome outcome) {
    return cases_where(shares, [&](const Explanation& one) { return one.outcome == outcome; });
  };
  const std::uint64_t invalid = with(Outcome::invalid).second;
  const std::uint64_t not_repeated =
      std::min(with(Outcome::not_repeated).first, tally.cases - invalid);
  invalid_ += invalid;
  not_repeated_ += not_repeated;
  card_.unexplained +=
      std::min(with(Outcome::unexplained).second, tally.cases - invalid - not_repeated);
  for (const auto& [dissenter, own] : shares) {
    for (const Share& share : own) {
      if (share.explanation.outcome == Outcome::unexplained)
        card_.ranking[dissenter].unexplained += share.cases;
    }
  }
  if (!unasked_in(tally.signature).empty()) {
    card_.awaiting_followers += cases_where(shares, [](const Explanation& one) {
                                  return one == Explanation{Outcome::unexplained};
                                }).second;
  }
  card_.unsteered += tally.cases - std::min(tally.cases, tally.steered);
  count_votes(tally, invalid + not_repeated);
  charge(shares);
}

void Counter::count_votes(const Tally& tally, std::uint64_t dismissed) {
  const Signature& signature = tally.signature;
  Verdict verdict = judge_.decide(signature);
  if (has_absentee(signature)) {
    for (const std::size_t member : unjudged_in(verdict))
      card_.ranking[member].unjudged += tally.cases;
  }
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

/// Each dissenter's shares are an account of the same cases. So a party goes by the one account
/// that gives it most, which is its own unless it sided with the leading camp.
void Counter::charge(const Shares& shares) {
  struct Account {
    std::vector<std::pair<Finding*, const Share*>> entries;
    std::uint64_t cases = 0;
  };
  /// A member, or else a finding that is nobody's.
  using Holder = std::pair<std::optional<std::size_t>, const Finding*>;
  std::map<Holder, Account> best;
  for (const auto& [dissenter, own] : shares) {
    std::map<Holder, Account> accounts;
    for (const Share& share : own) {
      for (const std::string& core : share.explanation.cores) {
        for (auto [one, end] = by_core_.equal_range(core); one != end; ++one) {
          Finding* finding = one->second;
          Account& account =
              accounts[{finding->implementation, finding->implementation ? nullptr : finding}];
          if (!account.entries.empty() && account.entries.back().second == &share) continue;
          account.entries.emplace_back(finding, &share);
          account.cases += share.cases;
        }
      }
    }
    for (auto& [holder, account] : accounts) {
      Account& known = best[holder];
      const bool is_own = holder.first == dissenter;
      if (account.cases + (is_own ? 1 : 0) > known.cases) known = std::move(account);
    }
  }
  for (const auto& [holder, account] : best) {
    for (const auto& [finding, share] : account.entries) charge(*finding, *share);
  }
}

void Counter::charge(Finding& finding, const Share& share) {
  finding.cases += share.cases;
  finding.estimated |= share.estimated;
  if (!finding.implementation) return;
  Standing& standing = card_.ranking[*finding.implementation];
  standing.charged += share.cases;
  if (verdict_on_cases(finding, judge_).confidence == Confidence::strong) {
    standing.charged_strong += share.cases;
  }
  if (!share.steered) unsteered_charges_[standing.member] += share.cases;
  standing.charged_estimated |= share.estimated;
}

void Counter::finish() {
  for (Standing& standing : card_.ranking) {
    // How its outlier cases fall among its findings does not change their sum.
    standing.charged_estimated &= standing.charged != standing.outliers;
    ChargeRate& rate = standing.rate =
        rate_of(static_cast<double>(unsteered_charges_[standing.member]),
                static_cast<double>(std::max(card_.unsteered, 1UL)));
    if (!card_.run.sampled) rate.low = rate.high = rate.estimate;
  }
}

}  // namespace outvote
