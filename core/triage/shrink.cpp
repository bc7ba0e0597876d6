#include "core/triage/shrink.h"

#include <algorithm>
#include <map>
#include <set>

namespace outvote {
namespace {

/// A longer text that holds a known trigger has so many places to repair, that a failure to heal it
/// is no sign of another fault.
constexpr std::size_t longest_barred = 256;

/// Whether `after` has other items in its lists, but no literal of several bytes that `before`
/// lacks.
bool only_restructures(const InputTree& before, const InputTree& after) {
  using Texts = std::multiset<BytesView>;
  const auto survey = [](const InputTree& tree) {
    std::pair<Texts, Texts> found;  // The outlines of the items, and the literals.
    for (std::size_t branch = 0; branch < tree.branches().size(); ++branch) {
      if (!tree.is_typed(branch)) continue;
      for (const TreeNode& node : tree.nodes(branch)) {
        if (node.list) found.first.insert(node.outline);
        if (node.operands.empty() && !node.outline.empty() && node.size() > 1) {
          found.second.insert(node.in(tree.text(branch)));
        }
      }
    }
    return found;
  };
  const std::pair<Texts, Texts> old = survey(before);
  const auto [items, literals] = survey(after);
  return items != old.first &&
         std::ranges::all_of(literals, [&](BytesView text) { return old.second.contains(text); });
}

class Shrinker {
 public:
  Shrinker(Experiments& experiments, const Example& met, Pair pair, const ShrinkLimits& limits)
      : experiments_(experiments),
        pair_(pair),
        limits_(limits),
        passed_{{met.subject.input, {met}}},
        current_(split_of(met)),
        first_symptom_(current_.symptom) {}

  Shrinking run(const Case& start) {
    ReduceOptions options{
        .spent = [this] { return result_.reached != nullptr; },
        .adopted = [&](const Case& best) { adopt(best, best.input == start.input); }};
    // A wrong value inside may be what makes it crash, but that crash is worth a finding too.
    if (!failed(first_symptom_.own) || !limits_.known.empty()) {
      options.test_of_parts = [this](std::span<const Case> parts) { return test(parts, true); };
    }
    const CaseTest whole = [this](std::span<const Case> candidates) {
      return test(candidates, false);
    };
    result_.reduction = experiments_.reduce(start, whole, options);
    // The reason for a wrong value holds on to whatever is lost with it, as the text after a fault.
    if (is_about_values(wanted_) && !wanted_.reason.empty() && result_.reduction.minimal &&
        !result_.reached) {
      any_value_ = true;
      const Reduction rest = experiments_.reduce(result_.reduction.smallest, whole, options);
      if (rest.smallest.input != result_.reduction.smallest.input) result_.reduction = rest;
    }
    result_.symptom = current_.symptom;
    return std::move(result_);
  }

 private:
  struct Passed {
    Example example;
    CoreRef reached;
  };

  Split split_of(const Example& example) const {
    return {experiments_.tree_of(example.subject), pair_,
            symptom_of(experiments_.judge(), example, pair_)};
  }

  void adopt(const Case& best, bool is_start) {
    const Passed& passed = passed_.at(best.input);
    result_.reached = passed.reached;
    answers_ = passed.example;
    current_ = split_of(answers_);
    current_fits_.clear();
    if (is_start) wanted_ = first_symptom_;
    if (!persists(wanted_, current_.symptom, current_.is_typed())) wanted_ = current_.symptom;
  }

  std::vector<bool> test(std::span<const Case> candidates, bool any_difference) {
    std::vector<bool> results;
    for (Example& example : experiments_.try_some(candidates, pair_.both(), options_for(wanted_))) {
      CoreRef reached;
      const bool passes =
          separates(example.signature, pair_) && admits(example, any_difference, reached);
      results.push_back(passes);
      if (!passes) continue;
      const Bytes input = example.subject.input;
      passed_[input] = {std::move(example), std::move(reached)};
      break;
    }
    return results;
  }

  bool admits(const Example& example, bool any_difference, CoreRef& reached) {
    Split split = split_of(example);
    // A word of the message is back in the reason once the input no longer happens to hold it.
    const Status said = example.answers[split.symptom.speaker].status;
    if (said == Status::error &&
        gist_of(split.symptom.reason, current_.tree.subject().input) == wanted_.reason) {
      split.symptom.reason = wanted_.reason;
    }
    const bool shows = any_difference ? answered(split.symptom.other)
                       : any_value_
                           ? is_about_values(split.symptom) && !is_elsewhere(wanted_, split.symptom)
                           : persists(wanted_, split.symptom, current_.is_typed());
    if (!shows) return false;
    if (const CoreRef& like = limits_.keeps_prefix_of;
        like && like->pattern.prefix_in(split.tree) != like->pattern.prefix_in(current_.tree)) {
      return false;
    }
    // A part that is run by itself holds nothing that the whole did not, nor do fewer statements.
    const bool is_harmless =
        any_difference || (current_.is_typed() ? only_restructures(current_.tree, split.tree)
                                               : only_respells(example.subject.input));
    for (const CoreRef& core : limits_.known) {
      const Match match = fit(experiments_, *core, split);
      if (match == Match::none) continue;
      const bool is_same =
          is_harmless || keeps_values(example) ||
          (!current_.is_typed() && current_.tree.subject().input.size() > longest_barred &&
           current_fit(core) == Match::firm);
      // With no repair to try, a closer fit is all there is to go by.
      const bool has_repairs = !core->pattern.repairs.empty();
      if (is_same || current_fit(core) >= (has_repairs ? Match::loose : match)) {
        if (match != Match::firm || !has_repairs || !heal(experiments_, split, {core})) continue;
        if (is_same) {
          reached = core;
          return true;
        }
      }
      if (std::ranges::count(result_.avoided, core) == 0) result_.avoided.push_back(core);
      return false;
    }
    const Judge& judge = experiments_.judge();
    return !limits_.stays_outvoted ||
           judge.decide(experiments_.vote_on(example.subject).signature).blames(pair_.member);
  }

  /// The reducer gives a character a plainer one only if others of that class will do too. A digit
  /// is lowered with no such check.
  bool only_respells(BytesView input) const {
    const BytesView before = current_.tree.subject().input;
    if (current_.is_typed() || input.size() != before.size()) return false;
    const auto at =
        static_cast<std::size_t>(std::ranges::mismatch(input, before).in1 - input.begin());
    return at < input.size() && class_of(before[at]) != ByteClass::digit &&
           input.substr(at + 1) == before.substr(at + 1);
  }

  /// Whatever the symptom is, since a part may have another.
  Match current_fit(const CoreRef& core) {
    const auto [known, added] = current_fits_.try_emplace(core);
    if (added) known->second = core->pattern.match(current_.tree);
    return known->second;
  }

  /// As when `(2 * 3)` is written as `6`.
  bool keeps_values(const Example& example) const {
    const auto is_kept = [&](std::size_t member) {
      const Answer& answer = example.answers[member];
      return answer.status == answers_.answers[member].status &&
             answer.value == answers_.answers[member].value;
    };
    return current_.is_typed() && has_status(example.signature, Status::ok) &&
           std::ranges::all_of(pair_.both(), is_kept);
  }

  Experiments& experiments_;
  Pair pair_;
  const ShrinkLimits& limits_;
  bool any_value_ = false;
  std::map<Bytes, Passed> passed_;  ///< By input.
  Split current_;                   ///< The best so far.
  Example answers_;                 ///< To that.
  std::map<CoreRef, Match> current_fits_;
  const Symptom first_symptom_;
  Symptom wanted_ = first_symptom_;
  Shrinking result_;
};

}  // namespace

Shrinking shrink(Experiments& experiments, const Example& met, Pair pair,
                 const ShrinkLimits& limits) {
  return Shrinker(experiments, met, pair, limits).run(met.subject);
}

}  // namespace outvote
