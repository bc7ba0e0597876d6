#include "oracle/rulings/review.h"

#include <algorithm>

#include "core/store/examples.h"
#include "core/store/input_counts.h"
#include "core/store/reviews.h"
#include "oracle/follow_up.h"
#include "oracle/rulings/file.h"
#include "voting/judge.h"
#include "voting/kinship.h"
#include "voting/scorecard.h"
#include "voting/variants.h"

namespace outvote {
namespace {

void update_members(std::vector<Member>& members, const Panel& panel) {
  for (Member& member : members) {
    for (const PanelEntry& entry : panel.implementations) {
      if (entry.member.name != member.name) continue;
      member.team = entry.member.team;
      member.family = entry.member.family;
      member.votes = entry.member.votes;
    }
  }
}

void set_novelty(const std::map<std::string, bool>& history, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    // Its id stands for a vote pattern, which any number of bugs share.
    if (finding.confirmation.stability == Stability::unconfirmed) continue;
    std::vector<std::string> ids = former_ids_of(finding);
    ids.insert(ids.begin(), finding.id);
    for (const std::string& id : ids) {
      const auto last_seen = history.find(id);
      if (last_seen == history.end() || finding.novelty == Novelty::known) continue;
      finding.novelty = last_seen->second ? Novelty::known : Novelty::back;
      if (id == finding.id) break;
    }
  }
}

/// The latest run of the same panel before `run` that got anywhere.
std::optional<RunId> run_before(Store& store, RunId run, const RunInfo& info) {
  std::optional<RunId> before;
  for (const RunId id : load_run_ids(store)) {
    if (id >= run) break;
    const RunInfo earlier = load_run(store, id);
    if (earlier.panel_name == info.panel_name && earlier.cases > 0) before = id;
  }
  return before;
}

}  // namespace

Scorecard review_run(Store& store, RunId run, const RunRecord& record, const Judge& judge,
                     const Panel& panel, RankBy order) {
  const Rulebook rulebook(load_rulings(panel.rulings), judge, record.run.members);
  std::vector<Ruling> stale;
  const auto review = [&](std::vector<Finding>& findings) {
    stale = rulebook.review(load_ruled_inputs(store, run), findings);
    set_novelty(load_history(store, run), findings);
  };
  Scorecard card = make_scorecard(record, judge, {.order = order, .review = review});
  // Part of a panel may agree where the whole does not.
  if (record.run.whole_panel) card.stale = std::move(stale);
  card.kinships = find_kinships(card.findings, card.run.members);
  return card;
}

Scorecard score_run(Store& store, RunId run, const Panel& panel, RankBy order) {
  RunRecord record = load_record(store, run);
  std::vector<Member>& members = record.run.members;
  update_members(members, panel);
  record.run.panel_file = panel.file.string();
  const auto judge = make_judge(members, panel.compare, vote_policy(panel, members));
  Scorecard card = review_run(store, run, record, *judge, panel, order);
  card.rule_use = load_rule_use(store, run);
  card.repairs = load_repairs(store, run);
  load_follow_ups(store, run, card);
  return card;
}

void link_to_history(Store& store, RunId run, const Panel& panel, Scorecard& card) {
  for (const Ruling& ruling : card.stale) add_sighting(store, run, ruling.finding, false);
  for (const Finding& finding : card.findings) add_sighting(store, run, finding.id, true);
  store.commit();

  const std::optional<RunId> before = run_before(store, run, card.run);
  if (!before) return;
  Scorecard earlier = score_run(store, *before, panel, card.ranked_by);
  card.previous = PreviousRun{std::move(earlier.run), std::move(earlier.ranking)};
  std::set<std::string> met_now;
  for (const Finding& finding : card.findings) {
    met_now.insert(finding.id);
    for (std::string& id : former_ids_of(finding)) met_now.insert(std::move(id));
  }
  for (const Finding& finding : earlier.findings) {
    const bool met = met_now.contains(finding.id);
    if (!met && finding.vote.verdict.open()) card.previous->not_met_now.push_back(finding.id);
  }
}

}  // namespace outvote
