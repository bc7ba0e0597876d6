#include "oracle/register/history.h"

#include <algorithm>
#include <set>

#include "core/store/queues.h"
#include "core/store/reviews.h"
#include "oracle/spec/scoring.h"
#include "voting/register/register_builder.h"
#include "voting/rulings/variants.h"

namespace outvote {
namespace {

/// Reads the runs of a store into a RegisterBuilder.
class Chronicle {
 public:
  /// Starts with the runs of the same panel that came before `run`.
  Chronicle(Store& store, RunId run, const Spec& spec)
      : store_(store), spec_(spec), runs_(load_run_ids(store)), builder_([&spec](auto& name) {
          return std::ranges::any_of(spec.panel().implementations, [&](const PanelEntry& one) {
            return one.member.name == name;
          });
        }) {
    const std::string panel_name = load_run(store, run).panel_name;
    for (const RunId earlier : runs_) {
      if (earlier >= run || load_run(store, earlier).panel_name != panel_name) continue;
      Scorecard card = sketch_run(store, earlier, spec);
      enter(earlier, card);
      if (card.run.cases > 0) previous_ = earlier;
      if (!was_reported(store, earlier)) continue;
      builder_.mark_told();
      for (const Trace& trace : load_traces(store, earlier)) {
        if (!trace.explanation.cores.empty()) symptoms_.insert(key_of(trace.symptom, card.run));
      }
      for (const ClassCoverage& coverage : card.classes) {
        covered_[coverage.ruling.finding].insert(coverage.new_cores.begin(),
                                                 coverage.new_cores.end());
      }
    }
  }

  void enter(RunId run, Scorecard& card) {
    const std::unique_ptr<Judge> judge = spec_.judge_for(card.run);
    const auto number = static_cast<std::size_t>(std::ranges::find(runs_, run) - runs_.begin()) + 1;
    builder_.enter_run(number, card, load_asked_inputs(store_, run, spec_),
                       spec_.rulebook(*judge, card.run.members));
    for (const auto& [finding, replay] : load_own_replays(store_, run)) {
      builder_.enter_replay(finding, replay);
    }
    for (Lapse& lapse : card.lapses) {
      lapse.is_old = lapse.kind == Lapse::Kind::unexplained &&
                     symptoms_.contains(key_of(lapse.symptom, card.run));
    }
    for (ClassCoverage& coverage : card.classes) {
      const std::set<std::string>& before = covered_[coverage.ruling.finding];
      std::erase_if(coverage.new_cores, [&](const auto& core) { return before.contains(core); });
    }
  }

  Register result() const { return builder_.result(); }

  /// The latest of the earlier runs that got anywhere.
  std::optional<RunId> previous() const { return previous_; }

 private:
  using SymptomKey = std::tuple<std::string, Status, Status, std::string>;

  static SymptomKey key_of(const Symptom& symptom, const RunInfo& run) {
    return {run.members[symptom.member].name, symptom.own, symptom.other, symptom.reason};
  }

  Store& store_;
  const Spec& spec_;
  std::vector<RunId> runs_;
  RegisterBuilder builder_;
  std::optional<RunId> previous_;
  std::set<SymptomKey> symptoms_;  ///< Those that the reported runs traced to a core.
  std::map<std::string, std::set<std::string>> covered_;  ///< By ruling: the ids of its cores.
};

void count_open(const Register& history, Scorecard& card) {
  for (Standing& standing : card.ranking) {
    const std::string& name = card.run.members[standing.member].name;
    standing.open = 0;
    for (const auto& [id, entry] : history.entries) {
      const auto part = std::ranges::find(entry.parts, name, &Involvement::name);
      if (part != entry.parts.end() && is_open(part->state)) ++standing.open;
    }
  }
}

PreviousRun compare_with(Scorecard earlier, const Scorecard& card) {
  std::set<std::string> met_now;
  for (const Finding& finding : card.findings) {
    met_now.insert(finding.id);
    for (std::string& id : former_ids_of(finding)) met_now.insert(std::move(id));
  }
  PreviousRun previous{std::move(earlier.run), std::move(earlier.ranking)};
  for (const Finding& finding : earlier.findings) {
    const bool met = met_now.contains(finding.id);
    if (!met && finding.vote.verdict.open()) previous.not_met_now.push_back(finding.id);
  }
  return previous;
}

}  // namespace

Register load_register_before(Store& store, RunId run, const Spec& spec) {
  return Chronicle(store, run, spec).result();
}

Scorecard score_with_history(Store& store, RunId run, const Spec& spec, RankBy order) {
  Scorecard card = score_run(store, run, spec, order);
  Chronicle chronicle(store, run, spec);
  chronicle.enter(run, card);
  card.history = std::make_shared<const Register>(chronicle.result());
  count_open(*card.history, card);
  if (const std::optional<RunId> previous = chronicle.previous()) {
    card.previous = compare_with(score_run(store, *previous, spec, order), card);
  }
  return card;
}

}  // namespace outvote
