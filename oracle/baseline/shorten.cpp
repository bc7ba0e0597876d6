#include "oracle/baseline/shorten.h"

#include <algorithm>
#include <set>

#include "core/findings/grouping.h"
#include "core/findings/pattern.h"
#include "core/store/cores.h"
#include "core/triage/confirm.h"
#include "oracle/baseline/comparer.h"
#include "oracle/process/process.h"
#include "oracle/process/step_timer.h"
#include "oracle/spec/scoring.h"

namespace outvote {
namespace {

constexpr std::size_t most_reductions = 4;
constexpr double most_seconds = 10;

class Shortener {
 public:
  Shortener(const Spec& spec, BaselineBuild& build, const Generators& generators,
            std::span<const CoreRecord> cores)
      : member_(build.member()),
        judge_(*build.live().judge),
        cores_(cores),
        panel_(build.live().roster, judge_, generators,
               spec.triage_settings(judge_, build.live().members)),
        comparer_(build) {
    experiments_.hurry = [this] { return time_.stop().load(); };
    comparer_.thorough = true;
  }

  /// Returns the new cores. `listed` are the inputs of the findings that have no core.
  std::vector<CoreRecord> run(std::vector<BuildChange>& changes,
                              const std::set<std::uint64_t>& listed) {
    std::vector<BuildChange*> long_ones;
    for (BuildChange& change : changes) {
      if (!change.confirmed) continue;
      if (has_core(change) || listed.contains(input_key(change.example.subject))) {
        show(change);
      } else {
        long_ones.push_back(&change);
      }
    }
    std::ranges::stable_sort(long_ones, {}, [](const BuildChange* change) {
      return change->example.subject.input.size();
    });
    std::size_t reductions = 0;
    for (BuildChange* change : long_ones) {
      const bool is_due = shown_.empty() || (reductions < most_reductions && !time_.stop());
      change->confirmed = is_due && !fits_a_shown_core(*change);
      if (!change->confirmed) continue;
      ++reductions;
      reduce(*change);
      show(*change);
    }
    return std::move(made_);
  }

 private:
  bool is_on(const CoreRecord& core, const BuildChange& change) const {
    return core.owner.value_or(member_) == member_ &&
           same_input(deciding_part(core.smallest), change.example.subject);
  }

  bool has_core(const BuildChange& change) const {
    return std::ranges::any_of(cores_, [&](const CoreRecord& core) { return is_on(core, change); });
  }

  /// One input is shown once.
  void show(BuildChange& change) {
    change.confirmed = shown_.insert(input_key(change.example.subject)).second;
    for (const CoreRecord& core : cores_) {
      if (core.trigger && is_on(core, change))
        triggers_.push_back(decode_pattern(core.trigger->pattern));
    }
  }

  bool fits_a_shown_core(const BuildChange& change) const {
    const InputTree tree = experiments_.tree_of(change.example.subject);
    return std::ranges::any_of(
        triggers_, [&](const Pattern& trigger) { return trigger.match(tree) != Match::none; });
  }

  /// It stays as it is unless what it comes to is confirmed too.
  void reduce(BuildChange& change) {
    const Example original = change.example;
    const auto is_worse = [&](std::span<const Case> candidates) {
      const std::vector<Example> examples =
          experiments_.try_all(candidates, experiments_.everyone());
      std::vector<bool> worse = comparer_.are_worse(examples);
      for (std::size_t at = 0; at < worse.size(); ++at) {
        worse[at] =
            worse[at] && examples[at].answers[member_].status == original.answers[member_].status;
      }
      return worse;
    };
    experiments_.renew_budget();
    Reduction reduction = experiments_.reduce(original.subject, is_worse, {});
    if (reduction.smallest.input != original.subject.input) {
      Evidence evidence;
      comparer_.compare(std::vector{experiments_.vote_on(reduction.smallest)}, evidence);
      reduction.minimal &= !evidence.changes.empty() && evidence.changes[0].confirmed;
      if (!evidence.changes.empty() && evidence.changes[0].confirmed) change = evidence.changes[0];
    }
    if (has_core(change) || shown_.contains(input_key(change.example.subject))) return;
    make_core({.smallest = change.example, .original = original, .minimal = reduction.minimal});
  }

  void make_core(CoreRecord record) {
    const Signature vote = record.smallest.signature;
    const Verdict verdict = judge_.decide(vote);
    if (!vote.divergent() || abstains(vote, member_)) return;
    if (verdict.blames(member_)) record.owner = member_;
    record.id = id_of({"regression", panel_.members[member_].name, record.smallest.subject.input});
    record.description = experiments_.describe(record.smallest.subject);
    const std::vector<MemberList> camps = camps_of(vote);
    const auto other = std::ranges::find_if(
        camps, [&](const MemberList& camp) { return !contains(camp, member_); });
    if (other == camps.end() || (verdict.winner && !record.owner) ||
        std::ranges::count(cores_, record.id, &CoreRecord::id) > 0) {
      return;
    }
    UnconfirmedCore core{std::move(record), {member_, other->front()}};
    confirm(experiments_, {&core, 1});
    if (!core.failed) made_.push_back(std::move(core.record));
  }

  const std::size_t member_;
  const Judge& judge_;
  const std::span<const CoreRecord> cores_;
  StepTimer time_{"reducing the regressions", 1, most_seconds};
  const TriagePanel panel_;
  Experiments experiments_{panel_, &interrupted()};
  BuildComparer comparer_;
  std::set<std::uint64_t> shown_;
  std::vector<Pattern> triggers_;  ///< Of the cores that are shown.
  std::vector<CoreRecord> made_;
};

}  // namespace

void shorten_regressions(const Spec& spec, BaselineBuild& build, const Generators& generators,
                         std::span<const CoreRecord> cores, std::vector<BuildChange>& changes,
                         Store& store, RunId run) {
  if (std::ranges::none_of(changes, &BuildChange::confirmed)) return;
  std::set<std::uint64_t> listed;
  for (const RuledInput& input : load_asked_inputs(store, run, spec)) {
    const Finding ruled = build.rulebook().decide_alone(input.example);
    if (!ruled.vector_failures.empty() || ruled.vote.verdict.ruled())
      listed.insert(input_key(input.example.subject));
  }
  try {
    for (const CoreRecord& core : Shortener(spec, build, generators, cores).run(changes, listed)) {
      add_core(store, run, core);
    }
  } catch (const TriageStopped&) {
    stop_if_interrupted();
  }
}

}  // namespace outvote
