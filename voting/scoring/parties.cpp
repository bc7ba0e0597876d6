#include "voting/scoring/parties.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/findings/grouping.h"
#include "voting/rulings/ruling.h"
#include "voting/rulings/variants.h"

namespace outvote {
namespace {

using Party = std::optional<std::size_t>;

/// One party's part of a finding.
struct Piece {
  Finding finding;
  bool is_as_found = false;  ///< Triage found its cores as that party's.
};

class Dealer {
 public:
  Dealer(const RunRecord& record, const Judge& judge)
      : members_(record.run.members), judge_(judge), reasons_(members_, record.refusals) {}

  void deal(Finding finding) {
    const Party owner = finding.implementation;
    const std::vector<Party> parties = parties_of(finding);
    if (parties.empty()) return settle(std::move(finding));
    for (const Party party : parties) {
      Finding own = finding;
      if (party != owner && (owner || parties.size() > 1)) {
        own.id = id_of({finding.id, party ? members_[*party].name : ""});
        own.former_ids.push_back(finding.id);
      }
      give(own, party);
      for (Finding& variant : own.variants) give(variant, party);
      pieces_.push_back({std::move(own), party == owner && !finding.core.empty()});
    }
  }

  std::vector<Finding> join() {
    std::ranges::stable_sort(pieces_, {}, [](const Piece& piece) {
      const Finding& finding = piece.finding;
      return std::tuple(finding.core.empty(), !piece.is_as_found, finding.id != finding.group,
                        finding.vote.example.subject.input.size());
    });
    const Joins joins = join_on_evidence();
    std::vector<Finding> findings;
    for (const std::vector<std::size_t>& set : joins.sets()) {
      Finding& head = findings.emplace_back(std::move(pieces_[set[0]].finding));
      for (const std::size_t index : std::span(set).subspan(1)) {
        absorb(head, std::move(pieces_[index].finding), joins.evidence(index, set[0]));
      }
    }
    return findings;
  }

 private:
  /// Others that the vote blames on an owned core have findings of their own.
  std::vector<Party> parties_of(const Finding& finding) const {
    const Verdict& verdict = finding.vote.verdict;
    if (!verdict.open()) return {};
    std::vector<Party> parties(verdict.outliers.begin(), verdict.outliers.end());
    if (const Party owner = finding.implementation) {
      const MemberList leaders = leading_camp(
          judge_.decide(signature_without(finding.vote.example, finding.set_aside)), members_);
      std::vector<Party> own = parties;
      std::erase_if(own, [&](Party party) { return party != owner && !contains(leaders, *party); });
      // If no ruling cleared the owner, the vote has changed, and the core is all that shows it.
      if (!own.empty() || verdict.ruled() || contains(finding.excused, *owner)) return own;
    }
    if (verdict.kind != VerdictKind::outlier) parties.emplace_back();
    return parties;
  }

  void settle(Finding finding) {
    const Party owner = finding.implementation;
    const auto settle_core = [&](Finding& core) {
      Verdict& verdict = core.vote.verdict;
      if (owner && verdict.open()) {
        if (core.rulings_for.contains(*owner)) core.ruling = core.rulings_for.at(*owner);
        verdict = {.kind = VerdictKind::agree,
                   .basis = Basis::ruling,
                   .camps = verdict.camps,
                   .winner = verdict.winner};
      }
      core.implementation.reset();
      core.suspects.clear();
    };
    settle_core(finding);
    std::ranges::for_each(finding.variants, settle_core);
    pieces_.push_back({std::move(finding), true});
  }

  void give(Finding& core, Party party) const {
    if (std::exchange(core.implementation, party) != party) core.suspects.clear();
    if (party && contains(core.known_for, *party) && core.stands()) {
      core.ruling = core.rulings_for.at(*party);
    }
    const std::optional<Symptom> symptom =
        reasons_.symptom_on(judge_, core.vote.example, core.vote.verdict, party);
    if (symptom) core.reason = reason_text(*symptom);
  }

  Joins join_on_evidence() const {
    Joins joins(pieces_.size());
    std::map<std::string, std::size_t> firsts;
    for (std::size_t index = 0; index < pieces_.size(); ++index) {
      const Finding& finding = pieces_[index].finding;
      const std::string party = fmt::format(
          "{} {} {} {} ", finding.implementation.value_or(SIZE_MAX), finding.vote.verdict.open(),
          finding.stands(), finding.confirmation.stability == Stability::unconfirmed);
      // A ruling that leaves a fault standing does not make two bugs of it.
      const std::string classes =
          finding.stands() ? "" : fmt::format("{} ", fmt::join(finding.classes, ","));
      // Those that are as they were found have been through grouping already.
      const auto share = [&](const std::string& key, JoinedBy evidence) {
        const std::size_t first = firsts.try_emplace(party + key, index).first->second;
        if (!pieces_[index].is_as_found) joins.join(index, first, evidence);
      };
      if (!finding.group.empty()) {
        joins.join_by_key(index, party + classes + finding.group, finding.joined_by);
      }
      for (const std::string& id : former_ids_of(finding)) firsts.try_emplace(party + id, index);
      if (finding.core.empty())
        share(id_of_input(deciding_part(finding.vote.example)), JoinedBy::repair);
      share(fmt::format("input {}", input_key(finding)), JoinedBy::repair);
      for (const Finding& variant : finding.variants)
        share(fmt::format("input {}", input_key(variant)), JoinedBy::repair);
      if (!finding.implementation) continue;
      // A variant may hold two faults, and so have the reason of another finding too.
      const Vote& vote = finding.vote;
      for (const std::string& reason :
           reasons_.telling(judge_, vote.example, vote.verdict, finding.implementation))
        share(classes + reason, JoinedBy::reason);
    }
    return joins;
  }

  static void absorb(Finding& head, Finding other, JoinedBy evidence) {
    head.former_ids.push_back(other.id);
    if (!other.core.empty()) head.first_seen = std::min(head.first_seen, other.first_seen);
    other.joined_by = JoinedBy::repair;
    for (Finding& core : cores_of(std::move(other))) {
      const auto shows_it = [&](const Finding& one) { return input_key(one) == input_key(core); };
      if (core.core.empty() && (shows_it(head) || std::ranges::any_of(head.variants, shows_it)))
        continue;
      if (!core.core.empty()) core.id = core.core;
      core.joined_by = std::max(core.joined_by, evidence);
      head.variants.push_back(std::move(core));
    }
  }

  const std::vector<Member>& members_;
  const Judge& judge_;
  const Reasons reasons_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::vector<Finding> deal_to_parties(std::vector<Finding> findings, const RunRecord& record,
                                     const Judge& judge) {
  Dealer dealer(record, judge);
  for (Finding& finding : findings) dealer.deal(std::move(finding));
  return dealer.join();
}

}  // namespace outvote
