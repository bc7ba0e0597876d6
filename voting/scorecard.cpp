#include "voting/scorecard.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/findings/grouping.h"
#include "voting/rulings/variants.h"
#include "voting/scoring/counter.h"
#include "voting/scoring/order.h"
#include "voting/scoring/ranking.h"
#include "voting/scoring/rates.h"
#include "voting/scoring/stand_ins.h"
#include "voting/tally.h"

namespace outvote {
namespace {

/// One that disagrees with itself is at fault whatever the others say, and raises no question.
Verdict verdict_on(const Cause& cause, const Judge& judge) {
  Verdict verdict = judge.decide(effective_signature(cause, judge));
  const MemberList& inconsistent = cause.confirmation.inconsistent;
  if (inconsistent.empty() ||
      (verdict.kind == VerdictKind::outlier && verdict.outliers == inconsistent)) {
    return verdict;
  }
  // If a clear majority carries state over in the same way, then the spec means it to.
  const bool stateful = cause.confirmation.stability == Stability::stateful;
  if (stateful && verdict.winner && !verdict.blames(inconsistent[0])) return verdict;

  return blame_inconsistent(verdict, inconsistent);
}

/// A run that an earlier release began has its causes twice, if it was resumed. Gives, by the id of
/// each such earlier cause, the causes that its input was traced to.
std::multimap<std::string, std::string> superseded(const RunRecord& record) {
  std::multimap<std::string, std::string> ids;
  for (const auto& [cause, former] : record.former_ids) ids.emplace(former, cause);
  std::erase_if(ids, [&](const auto& entry) {
    const auto old = std::ranges::find(record.causes, entry.first, &Cause::id);
    return old == record.causes.end() || old->trigger;
  });
  return ids;
}

std::vector<Finding> findings_of(const RunRecord& record, const Judge& judge,
                                 const std::multimap<std::string, std::string>& left_out) {
  std::vector<Finding> findings;
  std::vector<Group> groups = group_causes(record.causes, record.run.members, judge);
  const std::vector<std::vector<std::string>> other_ids = keep_ids(groups, record.filings);
  for (const Group& group : groups) {
    std::vector<Finding> cores;
    for (const Cause* cause : group.causes) {
      Finding core = make_finding(*cause, judge);
      core.group = group.id;
      std::set<std::string> former;
      if (cause == group.causes.front()) {
        const std::vector<std::string>& ids = other_ids[&group - groups.data()];
        former.insert(ids.begin(), ids.end());
      }
      const auto [first, end] = record.former_ids.equal_range(cause->id);
      for (auto entry = first; entry != end; ++entry) former.insert(entry->second);
      core.former_ids.assign(former.begin(), former.end());
      if (core.vote.verdict.open() && !left_out.contains(cause->id))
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

Finding make_finding(const Cause& cause, const Judge& judge) {
  Vote vote = make_vote(judge, cause.smallest, verdict_on(cause, judge));
  for (const std::size_t member : cause.set_aside) vote.differences[member].clear();
  return {.id = cause.id,
          .vote = std::move(vote),
          .original = cause.original,
          .confirmation = cause.confirmation,
          .minimal = cause.minimal,
          .description = cause.description,
          .first_seen = cause.first_seen,
          .trigger = cause.trigger,
          .core = cause.id,
          .set_aside = cause.set_aside};
}

Scorecard make_scorecard(const RunRecord& record, const Judge& judge, const ScoreOptions& options) {
  Scorecard card{.run = record.run, .ranked_by = options.order, .notices = record.notices};
  const std::multimap<std::string, std::string> aliases = superseded(record);
  card.findings = findings_of(record, judge, aliases);
  std::map<Signature, std::vector<Share>> shares = divide_cases(record);
  const std::vector<Cause> stand_ins = add_stand_ins(record, judge, shares);
  card.awaiting_followers = count_awaiting_followers(record.causes, stand_ins, shares);
  for (const Cause& cause : stand_ins) {
    Finding finding = make_finding(cause, judge);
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
