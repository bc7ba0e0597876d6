#include "core/triage/shrink.h"

#include <algorithm>
#include <map>

#include "core/execution/follow_up.h"
#include "core/model/recorded_steps.h"
#include "core/reduce/passes.h"
#include "core/triage/near_misses.h"

namespace outvote {
namespace {

class Shrinker {
 public:
  Shrinker(Experiments& experiments, const Example& met, Pair pair, const ShrinkLimits& limits)
      : experiments_(experiments),
        pair_(pair),
        limits_(limits),
        passed_{{met.subject.input, {met}}},
        current_(split_of(experiments, met, pair)),
        first_symptom_(current_.symptom) {}

  Shrinking run(const Case& start) {
    ReduceOptions options{
        .foresee =
            [&](std::span<const Case> cases) {
              experiments_.foresee(cases, pair_.both(), options_for(wanted_));
            },
        .adopted = [&](const Case& best) { adopt(best, best.input == start.input); }};
    // A wrong value inside may be what makes it crash, but that crash is worth a finding too.
    if (!failed(first_symptom_.own) || !limits_.known.empty()) {
      options.test_of_parts = [this](std::span<const Case> parts) { return test(parts, true); };
    }
    const CaseTest whole = [this](std::span<const Case> candidates) {
      return test(candidates, false);
    };
    Reduction best = experiments_.reduce(start, whole, options);
    // The reason for a wrong value holds on to whatever is lost with it, as the text after a fault.
    any_value_ = is_about_values(wanted_) && !current_.tree.is_typed();
    const Reduction with_reason = best;
    const Symptom reason = current_.symptom;
    // A step that was barred from a larger case may be harmless from a smaller one.
    while (best.minimal && (any_value_ || barred_)) {
      searched_size_.reset();
      const Reduction rest = experiments_.reduce(best.smallest, whole, options);
      if (rest.smallest.input == best.smallest.input) break;
      const bool is_shorter = rest.smallest.input.size() < best.smallest.input.size();
      best = rest;
      if (!is_shorter) break;
    }
    if (any_value_ && best.minimal && ends_in_unlike_core(best.smallest, reason))
      return {with_reason, best.smallest, true};
    return {std::move(best), std::move(barred_), kept_reason_};
  }

 private:
  struct Passed {
    Example example;
    NearMisses near_misses;
  };

  /// Beside a known fault, a wrong value that gains words of a new sort may be that fault's.
  bool keeps_reason(const Symptom& first, const Symptom& later) const {
    const bool is_typed = current_.tree.is_typed();
    return persists(first, later, is_typed) &&
           (is_typed || limits_.known.empty() || !gains_a_side(first, later));
  }

  /// Whether `smallest` is a known core, and neither that nor a variant of it has the reason. Say a
  /// fence that is not closed "has `", and cut further it is another bug's core, which "has <pre>".
  bool ends_in_unlike_core(const Case& smallest, const Symptom& reason) const {
    const auto reached = std::ranges::find_if(
        limits_.known, [&](const CoreRef& core) { return core->is_of(smallest); });
    return reached != limits_.known.end() &&
           std::ranges::none_of(limits_.known, [&](const CoreRef& core) {
             const CoreRecord& own = core->record;
             return (core == *reached ||
                     std::ranges::count(own.cured_with, (*reached)->id()) > 0) &&
                    keeps_reason(reason, symptom_of(experiments_.judge(), own.smallest, pair_));
           });
  }

  const Example& current_answers() const {
    return passed_.at(current_.tree.subject().input).example;
  }

  void adopt(const Case& simpler, bool is_start) {
    const Passed& passed = passed_.at(simpler.input);
    current_ = split_of(experiments_, passed.example, pair_);
    near_misses_ = passed.near_misses;
    if (is_start) wanted_ = first_symptom_;
    if (!persists(wanted_, current_.symptom, current_.tree.is_typed())) wanted_ = current_.symptom;
    // A long case is searched in coarse steps, and one with two faults has no near miss yet.
    const std::size_t size = simpler.input.size();
    if (!limits_.known.empty() &&
        (!searched_size_ || (near_misses_.empty() && 4 * size <= 3 * *searched_size_))) {
      near_misses_ = NearMisses(experiments_, current_, passed.example);
      searched_size_ = size;
    }
  }

  std::vector<bool> test(std::span<const Case> candidates, bool any_difference) {
    std::vector<bool> results;
    for (Example& example : experiments_.try_some(candidates, pair_.both(), options_for(wanted_))) {
      std::optional<NearMisses> left;
      if (separates(example.signature, pair_)) {
        Split split = split_of(experiments_, example, pair_);
        const bool is_admitted = admits(example, split, any_difference);
        const bool loses_reason = is_admitted && !any_difference && loses_new_reason(split);
        if (is_admitted && !loses_reason) left = near_misses_after(example, split);
        kept_reason_ |= loses_reason;
        if (is_admitted && !left) barred_ = example.subject;
      }
      results.push_back(left.has_value());
      if (!left) continue;
      const Bytes input = example.subject.input;
      passed_[input] = {std::move(example), std::move(*left)};
      break;
    }
    return results;
  }

  /// Nothing if the step may have traded the case's fault for another.
  std::optional<NearMisses> near_misses_after(const Example& example, const Split& split) {
    if (limits_.known.empty()) return NearMisses();
    const bool is_kept = keeps_values(example, split);
    const auto loses_part = [&] {
      return loses_needed_part(experiments_, current_, current_answers(), split.tree);
    };
    const auto comes_in = [&](const CoreRef& core) {
      const Match held = core->pattern.match(current_.tree);
      return held != Match::firm && fit(experiments_, *core, split) == Match::firm &&
             (held == Match::none || loses_part()) && !renames(example.subject);
    };
    if (!is_kept &&
        (std::ranges::any_of(limits_.known, comes_in) || (split.tree.is_typed() && loses_part())))
      return std::nullopt;
    std::optional<NearMisses> left = near_misses_.carried(experiments_, current_.tree, split);
    if (left && left->empty() == near_misses_.empty()) return left;
    return is_kept ? std::optional(NearMisses(experiments_, split, example)) : std::nullopt;
  }

  /// The result of an innermost part owes nothing to a context. So if `gamma(171)` "has Infinity",
  /// and no known core does, then it must not become `gamma(0)`, which "lacks Infinity".
  bool loses_new_reason(const Split& split) const {
    const auto items = [](const InputTree& tree) {
      return std::ranges::count_if(tree.nodes(0), [](auto& node) { return node.list.has_value(); });
    };
    const auto has_it = [&](const CoreRef& core) {
      return separates(core->signature, pair_) &&
             has_same_words(symptom_of(experiments_.judge(), core->record.smallest, pair_),
                            current_.symptom);
    };
    return !limits_.known.empty() && split.tree.is_typed() &&
           !has_same_words(split.symptom, current_.symptom) &&
           items(split.tree) >= items(current_.tree) && std::ranges::none_of(limits_.known, has_it);
  }

  /// As when `e=0;e=0;` becomes `a=0;a=0;`. What matters there is that the two are alike.
  bool renames(const Case& candidate) const {
    const InputTree& tree = current_.tree;
    for (std::size_t branch = 0; branch < tree.branches().size(); ++branch) {
      if (std::ranges::count(tree.edited(renamings(tree, branch)), candidate) > 0) return true;
    }
    return false;
  }

  /// As when `(2 * 3)` is written as `6`.
  bool keeps_values(const Example& example, const Split& split) const {
    const std::vector<Answer>& before = current_answers().answers;
    const auto is_kept = [&](std::size_t member) {
      return example.answers[member].value == before[member].value;
    };
    return (is_about_values(split.symptom) ||
            (split.tree.is_typed() && has_status(example.signature, Status::ok))) &&
           std::ranges::all_of(pair_.both(), is_kept);
  }

  bool admits(const Example& example, const Split& split, bool any_difference) {
    Symptom symptom = split.symptom;
    // A word of the message is back in the reason once the input no longer happens to hold it.
    if (example.answers[symptom.speaker].status == Status::error &&
        gist_of(symptom.reason, current_.tree.subject().input) == wanted_.reason) {
      symptom.reason = wanted_.reason;
    }
    const bool shows = any_difference ? answered(symptom.other)
                       : any_value_   ? is_about_values(symptom) && !is_elsewhere(wanted_, symptom)
                                      : keeps_reason(wanted_, symptom);
    if (!shows || (limits_.keeps && !limits_.keeps(split.tree))) return false;
    const Judge& judge = experiments_.judge();
    return !limits_.stays_outvoted ||
           judge.decide(experiments_.vote_on(example.subject).signature).blames(pair_.member);
  }

  Experiments& experiments_;
  Pair pair_;
  const ShrinkLimits& limits_;
  bool any_value_ = false;
  bool kept_reason_ = false;
  std::map<Bytes, Passed> passed_;            ///< By input.
  Split current_;                             ///< The best so far.
  NearMisses near_misses_;                    ///< Of that.
  std::optional<std::size_t> searched_size_;  ///< Of the case when they were last looked for.
  std::optional<Case> barred_;
  const Symptom first_symptom_;
  Symptom wanted_ = first_symptom_;
};

}  // namespace

Shrinking shrink(Experiments& experiments, const Example& met, Pair pair,
                 const ShrinkLimits& limits) {
  return Shrinker(experiments, met, pair, limits).run(met.subject);
}

Case start_late(Experiments& experiments, const Example& met, Pair pair) {
  const RecordedSteps* recorded = experiments.panel().settings.recorded;
  const Case& whole = met.subject;
  const auto base = recorded != nullptr ? recorded->base_of(whole, met.step) : std::nullopt;
  if (!base) return whole;
  std::optional<Step> start = whole.steps[0];
  if (*base > 0) {
    const std::optional<Step> question = recorded->ask_for_state(whole, *base);
    if (!question) return whole;
    const Case asking = followed_by(whole, *base, *question);
    const Answer listed = experiments.transcripts({&asking, 1}, pair.witness)[0].back();
    const auto state = listed.status == Status::ok ? parse_listing(listed.value) : std::nullopt;
    start = state ? recorded->set_state(whole, *base, *state) : std::nullopt;
  }
  if (!start) return whole;
  const Example late =
      experiments.ask(Case::sequence({*start, whole.steps[met.step]}), pair.both());
  const auto is_alike = [&](std::size_t member) {
    return late.signature.status(member) == met.signature.status(member);
  };
  const bool shows = late.step == 1 && separates(late.signature, pair);
  return shows && std::ranges::all_of(pair.both(), is_alike) ? late.subject : whole;
}

}  // namespace outvote
