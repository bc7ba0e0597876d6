#include "oracle/spec/scoring.h"

#include <algorithm>
#include <map>

#include "core/execution/follow_up.h"
#include "core/findings/symptom.h"
#include "core/model/language.h"
#include "core/store/cores.h"
#include "core/store/evidence.h"
#include "core/store/examples.h"
#include "core/store/parts.h"
#include "core/store/queues.h"
#include "core/store/reviews.h"
#include "core/store/runs.h"
#include "oracle/panel/case_form.h"
#include "voting/rulings/review.h"
#include "voting/scorecard.h"
#include "voting/scoring/kinship.h"
#include "voting/scoring/lapses.h"
#include "voting/scoring/regression.h"

namespace outvote {
namespace {

constexpr std::size_t most_key_rules = 4;

template <typename Action>
void for_each_core(std::vector<Finding>& findings, Action action) {
  for (Finding& finding : findings) {
    action(finding);
    std::ranges::for_each(finding.variants, action);
  }
}

Scorecard review(RunRecord record, Store& store, RunId run, const Spec& spec, RankBy order) {
  record.run = as_of_today(std::move(record.run), spec.panel());
  for (CoreRecord& core : record.cores) add_default_parts(core, spec.panel().inputs.parts);
  const std::unique_ptr<Judge> judge = spec.judge_for(record.run);
  const Rulebook rulebook = spec.rulebook(*judge, record.run.members);
  std::vector<Ruling> stale;
  const auto apply_rulings = [&](std::vector<Finding>& findings) {
    stale = review_findings(rulebook, load_asked_inputs(store, run, spec), findings);
  };
  Scorecard card =
      make_scorecard(std::move(record), *judge, {order, apply_rulings, spec.rulings()});
  // Part of a panel may agree where the whole does not.
  if (card.run.whole_panel) card.stale = std::move(stale);
  card.classes = class_coverage(rulebook, card.findings);
  return card;
}

void add_evidence_of(Store& store, RunId run, const Spec& spec, Scorecard& card) {
  const std::unique_ptr<Judge> judge = spec.judge_for(card.run);
  const Rulebook rulebook = spec.rulebook(*judge, card.run.members);
  LooseEnds ends{load_lapses(store, run), {}, load_owed(store, run, OwedCase::Reason::divergence)};
  for (auto& [row, pending] : load_pending(store, run)) ends.pending.push_back(std::move(pending));
  add_lapses(std::move(ends), rulebook, card);
  card.baselines = load_baselines(store, run);
  add_changes(load_changes(store, run), rulebook, card);
  card.shards_lacking = count_lacking_shards(store, run);
  card.lacks_vectors = !spec.vector_trouble().empty() || card.vectors < spec.vectors().size();
}

/// Those that its near miss does without tell most, and then those that few cases use.
void choose_key_rules(const Spec& spec, Scorecard& card) {
  std::map<std::string, std::uint64_t> uses;
  for (const RuleUse& rule : card.rule_use) uses[rule.name] = rule.cases;
  for_each_core(card.findings, [&](Finding& core) {
    std::vector<std::string>& rules = core.key_rules = core.description.rules;
    if (rules.size() <= most_key_rules) return;
    if (core.trigger && core.trigger->near_miss) {
      const std::vector<std::string> shared = spec.rules_of(core.trigger->near_miss->subject);
      std::erase_if(rules, [&](const auto& rule) { return std::ranges::count(shared, rule) > 0; });
      if (rules.empty()) rules = core.description.rules;
    }
    std::ranges::stable_sort(rules, {}, [&](const std::string& rule) { return uses[rule]; });
    rules.resize(std::min(rules.size(), most_key_rules));
  });
}

void load_follow_ups(Store& store, RunId run, Scorecard& card) {
  for_each_core(card.findings, [&](Finding& core) {
    const Listings listings = load_listings(store, run, core.vote.example);
    add_differences(core.vote, listings);
    if (!core.implementation) return;
    const std::vector<Difference>& own = core.vote.differences[*core.implementation];
    if (own.empty() || own[0].kind != Difference::Kind::entry) return;
    const std::string kinds = kinds_that_differ(listings, *core.implementation,
                                                leading_camp(core.vote.verdict, card.run.members));
    core.reason =
        kinds.empty() ? "differs, though every listed key is alike" : "differs in " + kinds;
  });
}

/// A program is known by the lines that its shapes made, and not by the prologue that all share.
void find_bodies(const Spec& spec, Scorecard& card) {
  for_each_core(card.findings, [&](Finding& core) {
    const Bytes& input = core.vote.example.subject.input;
    if (core.description.rules.empty() || input.find('\n') == Bytes::npos) return;
    for (const std::shared_ptr<Generator>& generator : spec.languages()) {
      const Language* language = generator->language();
      const auto nodes =
          language != nullptr && language->typed() ? language->nodes_of(input) : std::nullopt;
      if (nodes && !nodes->empty()) core.body = nodes->front().in(input);
    }
  });
}

}  // namespace

RunInfo as_of_today(RunInfo run, const PanelConfig& panel) {
  run.panel_file = panel.file.string();
  for (Member& member : run.members) {
    for (const PanelEntry& entry : panel.implementations) {
      if (entry.member.name != member.name) continue;
      member.team = entry.member.team;
      member.family = entry.member.family;
      member.votes = entry.member.votes;
    }
  }
  return run;
}

Scorecard score_run(Store& store, RunId run, const Spec& spec, RankBy order) {
  Scorecard card = review(load_record(store, run), store, run, spec, order);
  if (!spec.vector_trouble().empty()) card.notices.push_back(spec.vector_trouble());
  card.kinships = find_kinships(card.findings, card.run.members);
  card.rule_use = load_rule_use(store, run);
  card.repairs = load_repairs(store, run);
  card.effort = load_effort(store, run);
  load_follow_ups(store, run, card);
  choose_key_rules(spec, card);
  find_bodies(spec, card);

  const VectorScores scores = load_vector_scores(store, run);
  if (scores.passed.size() == card.ranking.size()) {
    card.vectors = scores.vectors;
    for (Standing& standing : card.ranking)
      standing.vectors_passed = scores.passed[standing.member];
  }
  add_evidence_of(store, run, spec, card);
  return card;
}

std::vector<RuledInput> load_asked_inputs(Store& store, RunId run, const Spec& spec) {
  std::vector<RuledInput> inputs = load_ruled_inputs(store, run);
  for (RuledInput& input : inputs)
    add_default_parts(input.example.subject, spec.panel().inputs.parts);
  return inputs;
}

Scorecard sketch_run(Store& store, RunId run, const Spec& spec) {
  return review({.run = load_run(store, run),
                 .cores = load_cores(store, run),
                 .aliases = load_aliases(store, run),
                 .refusals = load_refusals(store, run)},
                store, run, spec, RankBy::outliers);
}

}  // namespace outvote
