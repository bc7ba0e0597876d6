#include "oracle/register/history.h"

#include <algorithm>
#include <set>

#include "core/store/cores.h"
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
    for (std::size_t index = 0; index < runs_.size() && runs_[index] < run; ++index) {
      const RunId earlier = runs_[index];
      RunInfo info = load_run(store, earlier);
      if (info.panel_name != panel_name) continue;
      if (info.cases > 0) previous_ = earlier;
      const bool is_told = was_reported(store, earlier);
      const bool follows_told = !told_.empty() && told_.back() == runs_[index - 1];
      if (is_told) told_.push_back(earlier);
      if (follows_told && is_inside_repeats(index, run)) {
        builder_.enter_repeat(index + 1, as_of_today(std::move(info), spec.panel()));
        continue;
      }
      Scorecard card = sketch_run(store, earlier, spec);
      enter(earlier, card);
      if (!is_told) continue;
      builder_.mark_told();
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
    for (ClassCoverage& coverage : card.classes) {
      const std::set<std::string>& before = covered_[coverage.ruling.finding];
      std::erase_if(coverage.new_cores, [&](const auto& core) { return before.contains(core); });
    }
  }

  /// Marks the unexplained symptoms that a reported run has traced to a core.
  void mark_old_lapses(Scorecard& card) const {
    std::multimap<SymptomKey, Lapse*> left;
    for (Lapse& lapse : card.lapses) {
      if (lapse.kind == Lapse::Kind::unexplained)
        left.emplace(key_of(lapse.symptom, card.run), &lapse);
    }
    for (auto run = told_.rbegin(); run != told_.rend() && !left.empty(); ++run) {
      const RunInfo info = load_run(store_, *run);
      for (const Trace& trace : load_traces(store_, *run)) {
        if (trace.explanation.cores.empty()) continue;
        const auto [first, end] = left.equal_range(key_of(trace.symptom, info));
        for (auto entry = first; entry != end; ++entry) entry->second->is_old = true;
        left.erase(first, end);
      }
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

  /// Two like runs in a row settle the register, so a third changes nothing. The last of a stretch
  /// is entered all the same, since the register shows a finding as its last run had it.
  bool is_inside_repeats(std::size_t index, RunId last) const {
    return runs_[index + 1] < last && repeats(store_, runs_[index - 1]) &&
           repeats(store_, runs_[index]) && repeats(store_, runs_[index + 1]);
  }

  Store& store_;
  const Spec& spec_;
  std::vector<RunId> runs_;
  RegisterBuilder builder_;
  std::optional<RunId> previous_;
  std::vector<RunId> told_;  ///< The earlier runs that got as far as their reports.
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

/// All that the register takes from a run. How its cores were grouped goes by its counts too, but
/// the aliases of the next run show that.
auto facts_of(Store& store, RunId run) {
  RunInfo info = load_run(store, run);
  for (Member& member : info.members) member.version.clear();
  return std::tuple(info.panel_name, info.members, info.left_out, info.whole_panel, info.avoided,
                    load_cores(store, run), load_aliases(store, run),
                    load_ruled_inputs(store, run));
}

}  // namespace

void close_latest_run(Store& store) {
  const std::vector<RunId> runs = load_run_ids(store);
  if (runs.size() < 2) return;
  const RunId latest = runs.back();
  const RunId before = runs[runs.size() - 2];
  set_repeats(store, latest,
              load_own_replays(store, before).empty() && load_own_replays(store, latest).empty() &&
                  facts_of(store, before) == facts_of(store, latest));
}

Register load_register_before(Store& store, RunId run, const Spec& spec) {
  return Chronicle(store, run, spec).result();
}

Scorecard score_with_history(Store& store, RunId run, const Spec& spec, RankBy order) {
  Scorecard card = score_run(store, run, spec, order);
  Chronicle chronicle(store, run, spec);
  chronicle.enter(run, card);
  chronicle.mark_old_lapses(card);
  card.history = std::make_shared<const Register>(chronicle.result());
  count_open(*card.history, card);
  if (const std::optional<RunId> previous = chronicle.previous()) {
    card.previous = compare_with(score_run(store, *previous, spec, order), card);
  }
  return card;
}

}  // namespace outvote
