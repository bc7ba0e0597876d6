#include "voting/tally.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/model/dissent.h"
#include "core/model/member.h"
#include "core/model/signature.h"
#include "voting/policy.h"

namespace outvote {
namespace {

/// Whose answer weighs how much in one vote. Shares of a family's vote are counted exactly, as
/// multiples of a common fraction: three thirds in floating point can miss a threshold.
class Ballot {
 public:
  /// The common denominator of families within `max_members` stays below 2^60, which leaves room
  /// to multiply a sum of votes by a 32-bit term of the majority.
  __extension__ using Weight = unsigned __int128;

  struct Majority {
    std::uint8_t camp;
    bool strong;  ///< It leads the next camp by three votes or more.
  };

  Ballot(std::span<const Member> members, const Signature& signature);

  bool votes(std::size_t member) const { return weights_[member] != 0; }
  /// The number of families that vote; of voters, if they are all one family.
  std::size_t total_votes() const { return total_votes_; }

  Weight weigh(const MemberList& members) const;
  double to_votes(Weight weight) const;

  /// `camp_of` gives each member's camp.
  std::optional<Majority> clear_majority(std::span<const std::uint8_t> camp_of,
                                         Fraction needed) const;

 private:
  std::vector<Weight> weights_;  ///< By member.
  Weight one_vote_ = 1;
  std::size_t total_votes_ = 0;
};

constexpr unsigned strong_lead = 3;

std::string_view family_of(const Member& member) {
  return member.family.empty() ? member.name : member.family;
}

std::string_view team_of(const Member& member) {
  return member.team.empty() ? member.name : member.team;
}

Ballot::Ballot(std::span<const Member> members, const Signature& signature)
    : weights_(members.size()) {
  MemberList voters;
  std::map<std::string_view, std::uint64_t> family_sizes;
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (!members[member].votes || !answered(signature.status(member))) continue;
    voters.push_back(member);
    ++family_sizes[family_of(members[member])];
  }
  if (family_sizes.size() == 1) {
    total_votes_ = voters.size();
    for (const std::size_t voter : voters) weights_[voter] = one_vote_;
    return;
  }
  total_votes_ = family_sizes.size();
  std::uint64_t denominator = 1;
  for (const auto& [family, size] : family_sizes) denominator = std::lcm(denominator, size);
  one_vote_ = denominator;
  for (const std::size_t voter : voters) {
    weights_[voter] = denominator / family_sizes[family_of(members[voter])];
  }
}

Ballot::Weight Ballot::weigh(const MemberList& members) const {
  Weight sum = 0;
  for (const std::size_t member : members) sum += weights_[member];
  return sum;
}

double Ballot::to_votes(Weight weight) const {
  return static_cast<double>(weight) / static_cast<double>(one_vote_);
}

std::optional<Ballot::Majority> Ballot::clear_majority(std::span<const std::uint8_t> camp_of,
                                                       Fraction needed) const {
  std::vector<Weight> camps(Signature::no_camp + 1);
  for (std::size_t member = 0; member < weights_.size(); ++member) {
    camps[camp_of[member]] += weights_[member];
  }
  const auto leader = std::max_element(camps.begin(), camps.end());
  const Weight most = *leader;
  const Weight total = one_vote_ * total_votes_;
  if (2 * most <= total || most * needed.denominator < total * needed.numerator) {
    return std::nullopt;
  }
  *leader = 0;
  const Weight next = *std::max_element(camps.begin(), camps.end());
  return Majority{static_cast<std::uint8_t>(leader - camps.begin()),
                  most - next >= strong_lead * one_vote_};
}

/// A camp that has prevailed over others.
struct Win {
  std::uint8_t camp;  ///< As the signature numbers it.
  Basis basis;
  bool strong;
  bool over_outsider = false;  ///< It took one team's word against a member of another.
};

/// The counting of one vote.
class VoteCount {
 public:
  VoteCount(std::span<const Member> members, const VotePolicy& policy, const Signature& signature)
      : members_(members), policy_(policy), signature_(signature), ballot_(members, signature) {}

  Verdict decide() && {
    form_camps();
    charge_failures();
    if (verdict_.camps.size() < 2) {
      settle_without_dissent();
    } else if (all_against_reference()) {
      verdict_.kind = VerdictKind::disputed;
      verdict_.doubts_reference = true;
    } else if (const std::optional<Win> win = find_winner(); win && win->over_outsider) {
      verdict_.kind = VerdictKind::disputed;
      verdict_.single_team = true;
    } else if (win) {
      blame_dissenters(*win);
    } else {
      verdict_.kind = ballot_.total_votes() >= 3 ? VerdictKind::ambiguous : VerdictKind::disputed;
    }
    return std::move(verdict_);
  }

 private:
  void form_camps() {
    std::vector<Camp>& camps = verdict_.camps;
    for (std::size_t member = 0; member < members_.size(); ++member) {
      const std::size_t camp = signature_.camp(member);
      if (camp == Signature::no_camp) continue;
      if (camp >= camps.size()) camps.resize(camp + 1);
      camps[camp].members.push_back(member);
      ++answered_;
    }
    for (Camp& camp : camps) camp.votes = ballot_.to_votes(ballot_.weigh(camp.members));
    std::stable_sort(camps.begin(), camps.end(), [&](const Camp& a, const Camp& b) {
      return ballot_.weigh(a.members) > ballot_.weigh(b.members);
    });
  }

  void charge_failures() {
    std::size_t timeouts = 0;
    for (std::size_t member = 0; member < members_.size(); ++member) {
      if (signature_.status(member) == Status::timeout) ++timeouts;
    }
    for (std::size_t member = 0; member < members_.size(); ++member) {
      const Status status = signature_.status(member);
      if ((status == Status::crash && answered_ > 0) ||
          (status == Status::timeout && answered_ > timeouts)) {
        verdict_.outliers.push_back(member);
      }
    }
  }

  void settle_without_dissent() {
    const MemberList& charged = verdict_.outliers;
    if (charged.empty() && answered_ < 2) return;
    verdict_.winner = 0;
    if (charged.empty()) {
      verdict_.kind = VerdictKind::agree;
      return;
    }
    const auto crashed = [&](std::size_t member) {
      return signature_.status(member) == Status::crash && !signature_.killed(member);
    };
    set_outlier(Basis::failures, std::all_of(charged.begin(), charged.end(), crashed));
  }

  bool reference_answered() const {
    return policy_.reference && *policy_.reference < members_.size() &&
           answered(signature_.status(*policy_.reference));
  }

  bool all_against_reference() const {
    if (!reference_answered()) return false;
    std::vector<std::uint8_t> others;
    for (std::size_t member = 0; member < members_.size(); ++member) {
      if (member != *policy_.reference && ballot_.votes(member)) {
        others.push_back(signature_.camp(member));
      }
    }
    return others.size() >= 2 && others.front() != signature_.camp(*policy_.reference) &&
           std::equal(others.begin() + 1, others.end(), others.begin());
  }

  std::optional<Win> find_winner() const {
    if (reference_answered()) {
      return Win{signature_.camp(*policy_.reference), Basis::reference, true};
    }
    std::vector<std::uint8_t> camp_of(members_.size());
    for (std::size_t member = 0; member < members_.size(); ++member) {
      camp_of[member] = signature_.camp(member);
    }
    if (const auto majority = ballot_.clear_majority(camp_of, policy_.majority)) {
      return Win{majority->camp, Basis::majority, majority->strong,
                 is_one_team_against_outsider(camp_of, majority->camp)};
    }
    return find_winner_by_fields();
  }

  std::optional<Win> find_winner_by_fields() const {
    if (signature_.split_count() == 0) return std::nullopt;
    MemberList candidates;  // The voters that are with the majority in every field so far.
    for (std::size_t member = 0; member < members_.size(); ++member) {
      if (ballot_.votes(member)) candidates.push_back(member);
    }
    bool strong = true;
    bool over_outsider = false;
    std::vector<std::uint8_t> camp_of(members_.size());
    for (std::size_t split = 0; split < signature_.split_count(); ++split) {
      for (std::size_t member = 0; member < members_.size(); ++member) {
        camp_of[member] = signature_.split_camp(split, member);
      }
      const auto majority = ballot_.clear_majority(camp_of, policy_.majority);
      if (!majority) return std::nullopt;
      strong &= majority->strong;
      over_outsider |= is_one_team_against_outsider(camp_of, majority->camp);
      std::erase_if(candidates,
                    [&](std::size_t member) { return camp_of[member] != majority->camp; });
      if (candidates.empty()) return std::nullopt;
    }
    return Win{signature_.camp(candidates.front()), Basis::fields, strong, over_outsider};
  }

  void blame_dissenters(const Win& win) {
    MemberList& outliers = verdict_.outliers;
    for (std::size_t index = 0; index < verdict_.camps.size(); ++index) {
      const MemberList& members = verdict_.camps[index].members;
      if (signature_.camp(members.front()) == win.camp) {
        verdict_.winner = index;
        verdict_.single_team = win.basis != Basis::reference && sole_team(members).has_value();
      } else {
        outliers.insert(outliers.end(), members.begin(), members.end());
      }
    }
    std::sort(outliers.begin(), outliers.end());
    set_outlier(win.basis, win.strong);
  }

  /// Nothing unless `camp` has several voters, and they are all of one team.
  std::optional<std::string_view> sole_team(const MemberList& camp) const {
    std::vector<std::string_view> teams;
    for (const std::size_t member : camp) {
      if (ballot_.votes(member)) teams.push_back(team_of(members_[member]));
    }
    if (teams.size() < 2 || std::ranges::count(teams, teams[0]) < std::ssize(teams)) return {};
    return teams[0];
  }

  /// A team's implementations often share a mistake, so their number is no evidence against others.
  bool is_one_team_against_outsider(std::span<const std::uint8_t> camp_of,
                                    std::uint8_t camp) const {
    MemberList majority;
    MemberList others;
    for (std::size_t member = 0; member < members_.size(); ++member) {
      if (camp_of[member] == Signature::no_camp) continue;
      (camp_of[member] == camp ? majority : others).push_back(member);
    }
    const std::optional<std::string_view> team = sole_team(majority);
    return team && std::ranges::any_of(others, [&](std::size_t member) {
             return team_of(members_[member]) != *team;
           });
  }

  void set_outlier(Basis basis, bool strong) {
    verdict_.kind = VerdictKind::outlier;
    verdict_.basis = basis;
    verdict_.confidence = strong ? Confidence::strong : Confidence::weak;
  }

  std::span<const Member> members_;
  const VotePolicy& policy_;
  const Signature& signature_;
  Ballot ballot_;
  std::size_t answered_ = 0;
  Verdict verdict_;
};

/// The vote of `size` members, as it would have been had each absent one done what `model` did.
/// Those that `signature` lacks are absent.
Signature with_absent_like(const Signature& signature, std::size_t size, std::size_t model) {
  std::vector<std::optional<std::size_t>> sources(size, model);
  for (std::size_t member = 0; member < signature.size(); ++member) {
    if (signature.status(member) != Status::absent) sources[member] = member;
  }
  return recast(signature, sources, Status::absent);
}

/// Takes back whatever `other`, a verdict that the absent could have brought about, does not hold.
void yield_to(const Verdict& other, const Signature& signature, Verdict& verdict) {
  if (other.confidence == Confidence::weak && verdict.confidence == Confidence::strong) {
    verdict.confidence = Confidence::weak;
  }
  MemberList& outliers = verdict.outliers;
  const auto is_cleared = [&](std::size_t member) { return !other.blames(member); };
  const auto has_answered = [&](std::size_t member) { return answered(signature.status(member)); };
  const bool winner_in_doubt = std::ranges::any_of(
      outliers, [&](std::size_t member) { return is_cleared(member) && has_answered(member); });
  const bool any_cleared = std::erase_if(outliers, is_cleared) > 0;
  const bool settled = verdict.kind == VerdictKind::ambiguous && other.kind == VerdictKind::outlier;
  verdict.awaits_absent |= any_cleared || settled;
  if (winner_in_doubt || settled || (verdict.kind == VerdictKind::outlier && outliers.empty())) {
    std::erase_if(outliers, has_answered);
    verdict = {.kind = VerdictKind::disputed,
               .camps = std::move(verdict.camps),
               .outliers = std::move(outliers),
               .awaits_absent = true};
  }
}

Verdict count_with_absent(std::span<const Member> members, const VotePolicy& policy,
                          const Signature& signature) {
  Verdict verdict = VoteCount(members, policy, signature).decide();
  if (!verdict.open() || (policy.left_out.empty() && !has_status(signature, Status::absent))) {
    return verdict;
  }
  std::vector<Member> everybody(members.begin(), members.end());
  everybody.insert(everybody.end(), policy.left_out.begin(), policy.left_out.end());

  // The absent do most against a verdict if they all join one camp, or all time out.
  MemberList models;
  for (const Camp& camp : verdict.camps) models.push_back(camp.members.front());
  for (const std::size_t member : verdict.outliers) {
    if (signature.status(member) == Status::timeout) models.push_back(member);
  }
  for (const std::size_t model : models) {
    const Signature filled = with_absent_like(signature, everybody.size(), model);
    yield_to(VoteCount(everybody, policy, filled).decide(), signature, verdict);
  }
  return verdict;
}

}  // namespace

Verdict tally(std::span<const Member> members, const VotePolicy& policy,
              const Signature& signature) {
  Verdict verdict = count_with_absent(members, policy, signature);
  const std::size_t reference = policy.reference.value_or(members.size());
  if (verdict.kind != VerdictKind::disputed || reference >= members.size() ||
      !answered(signature.status(reference))) {
    return verdict;
  }
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (answered(signature.status(member)) && !together(signature, member, reference)) {
      verdict.against_reference.push_back(member);
    }
  }
  return verdict;
}

Verdict blame_inconsistent(const Verdict& vote, const MemberList& inconsistent) {
  Verdict own{VerdictKind::outlier, Confidence::weak, Basis::inconsistency, vote.camps};
  own.outliers = inconsistent;
  for (std::size_t camp = 0; camp < own.camps.size() && !own.winner; ++camp) {
    const auto is_blamed = [&](std::size_t member) { return own.blames(member); };
    if (std::ranges::none_of(own.camps[camp].members, is_blamed)) own.winner = camp;
  }
  return own;
}

}  // namespace outvote
