#include "voting/scorecard.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/findings/grouping.h"
#include "core/model/dissent.h"
#include "core/model/judge.h"
#include "core/model/scorecard.h"
#include "voting/rulings/variants.h"
#include "voting/scoring/ranking.h"
#include "voting/scoring/rates.h"
#include "voting/scoring/shares.h"
#include "voting/tally.h"

namespace outvote {
namespace {

/// Fills in a scorecard's counts: the verdicts, the agreement matrix, the standings in the panel's
/// order, and the cases of its findings. These must be final, and stay in place while this lives.
class Counter {
 public:
  /// `aliases` gives, for the id of a core that no finding shows, that of one which stands for it.
  Counter(Scorecard& card, const Judge& judge,
          const std::multimap<std::string, std::string>& aliases);

  /// Counts the votes as they were cast, but for `dismissed` of them, which are inconclusive.
  void count_votes(const Tally& tally, std::uint64_t dismissed);
  /// Charges each member once for these cases, if a finding that they were traced to blames it.
  /// Returns those that it charged.
  MemberList charge(const Share& share);
  /// Comes last. A finding that has no core counts for the cases that it came with.
  void count_findings();

 private:
  void charge(std::size_t member, std::uint64_t cases, bool strong);

  Scorecard& card_;
  const Judge& judge_;
  std::multimap<std::string, Finding*> by_cause_;
};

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
  for (const auto& [alias, core_record] : aliases) {
    const auto found = by_cause_.find(core_record);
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
    const auto [first, end] = by_cause_.equal_range(charge.core);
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

/// One that disagrees with itself is at fault whatever the others say, and raises no question.
Verdict verdict_on(const CoreRecord& core_record, const Judge& judge) {
  Verdict verdict = judge.decide(effective_signature(core_record, judge));
  const MemberList& inconsistent = core_record.confirmation.inconsistent;
  if (inconsistent.empty() ||
      (verdict.kind == VerdictKind::outlier && verdict.outliers == inconsistent)) {
    return verdict;
  }
  // If a clear majority carries state over in the same way, then the spec means it to.
  const bool stateful = core_record.confirmation.stability == Stability::stateful;
  if (stateful && verdict.winner && !verdict.blames(inconsistent[0])) return verdict;

  return blame_inconsistent(verdict, inconsistent);
}

/// A run that an earlier release began has its cores twice, if it was resumed. Gives, by the id of
/// each such earlier core, the cores that its input was traced to.
std::multimap<std::string, std::string> superseded(const RunRecord& record) {
  std::multimap<std::string, std::string> ids;
  for (const auto& [core_record, former] : record.former_ids) ids.emplace(former, core_record);
  std::erase_if(ids, [&](const auto& entry) {
    const auto old = std::ranges::find(record.causes, entry.first, &CoreRecord::id);
    return old == record.causes.end() || old->trigger;
  });
  return ids;
}

std::vector<Finding> findings_of(const RunRecord& record, const Judge& judge,
                                 const std::multimap<std::string, std::string>& left_out) {
  std::vector<Finding> findings;
  std::vector<Group> groups = group_cores(record.causes, record.run.members, judge);
  const std::vector<std::vector<std::string>> other_ids = keep_ids(groups, record.filings);
  for (const Group& group : groups) {
    std::vector<Finding> cores;
    for (const CoreRecord* core_record : group.cores) {
      Finding core = make_finding(*core_record, judge);
      core.group = group.id;
      std::set<std::string> former;
      if (core_record == group.cores.front()) {
        const std::vector<std::string>& ids = other_ids[&group - groups.data()];
        former.insert(ids.begin(), ids.end());
      }
      const auto [first, end] = record.former_ids.equal_range(core_record->id);
      for (auto entry = first; entry != end; ++entry) former.insert(entry->second);
      core.former_ids.assign(former.begin(), former.end());
      if (core.vote.verdict.open() && !left_out.contains(core_record->id))
        cores.push_back(std::move(core));
    }
    if (cores.empty()) continue;
    const double first_seen = std::ranges::min_element(cores, {}, &Finding::first_seen)->first_seen;
    findings.emplace_back(joined_under(group.id, std::move(cores), 0)).first_seen = first_seen;
  }
  return findings;
}

void note_if(std::uint64_t cases, std::string_view rest, Scorecard& card) {
  if (cases == 0) return;
  card.notices.push_back(fmt::format("{} divergent case{} {}", cases, cases == 1 ? "" : "s", rest));
}

/// A member that refuses everything may only be set up wrongly, as with a missing module.
void note_who_accepted_nothing(Scorecard& card) {
  for (const Standing& standing : card.ranking) {
    if (standing.accepted > 0 || standing.answered == 0) continue;
    card.notices.push_back(fmt::format(
        "{} accepted none of the {} that it answered; if some are valid, it may be set up wrongly, "
        "which `outvote check` can show",
        card.run.members[standing.member].name,
        standing.answered == 1 ? "1 case" : fmt::format("{} cases", standing.answered)));
  }
}

}  // namespace

Finding make_finding(const CoreRecord& core_record, const Judge& judge) {
  Vote vote = make_vote(judge, core_record.smallest, verdict_on(core_record, judge));
  for (const std::size_t member : core_record.set_aside) vote.differences[member].clear();
  return {.id = core_record.id,
          .vote = std::move(vote),
          .original = core_record.original,
          .confirmation = core_record.confirmation,
          .minimal = core_record.minimal,
          .description = core_record.description,
          .first_seen = core_record.first_seen,
          .trigger = core_record.trigger,
          .core = core_record.id,
          .set_aside = core_record.set_aside};
}

Scorecard make_scorecard(const RunRecord& record, const Judge& judge, const ScoreOptions& options) {
  Scorecard card{.run = record.run, .ranked_by = options.order, .notices = record.notices};
  const std::multimap<std::string, std::string> aliases = superseded(record);
  card.findings = findings_of(record, judge, aliases);
  std::map<Signature, std::vector<Share>> shares = divide_cases(record);
  const std::vector<CoreRecord> stand_ins = add_stand_ins(record, judge, shares);
  card.awaiting_followers = count_awaiting_followers(record.causes, stand_ins, shares);
  for (const CoreRecord& core_record : stand_ins) {
    Finding finding = make_finding(core_record, judge);
    if (finding.vote.verdict.open()) card.findings.push_back(std::move(finding));
  }
  if (options.review) options.review(card.findings);

  using Outcome = Explanation::Outcome;
  Counter counter(card, judge, aliases);
  RateEstimator rates(record);
  std::map<Outcome, std::uint64_t> cases;
  for (const Tally& tally : record.tallies) {
    std::uint64_t dismissed = 0;
    const auto own = shares.extract(tally.signature);
    for (const Share& share : own ? std::span(own.mapped()) : std::span<Share>()) {
      const Outcome outcome = share.explanation.outcome;
      cases[outcome] += share.cases;
      if (outcome == Outcome::invalid || outcome == Outcome::not_repeated) dismissed += share.cases;
      rates.add(share, counter.charge(share));
    }
    rates.close(tally);
    counter.count_votes(tally, dismissed);
  }
  counter.count_findings();
  rates.fill_in(card);
  card.unexplained = cases[Outcome::unexplained];
  note_if(cases[Outcome::invalid],
          "failed the validity check: counted as inconclusive, blaming nobody", card);
  note_if(cases[Outcome::not_repeated],
          "did not recur when run again: counted as inconclusive, blaming nobody", card);
  note_if(card.awaiting_followers,
          "can be in no finding until the followers have voted; --resume with a longer --time",
          card);

  note_who_accepted_nothing(card);
  order_findings(card.findings);
  rank(card.ranking, record.run.cases, options.order);
  return card;
}

}  // namespace outvote
