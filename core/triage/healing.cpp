#include "core/triage/healing.h"

#include "core/model/dissent.h"

namespace outvote {
namespace {

class Healer {
 public:
  Healer(Experiments& experiments, const Split& split)
      : experiments_(experiments),
        split_(split),
        options_(options_for({experiments.judge(), split.subject.input, split.contrast.own.view(),
                              split.contrast.other.view()})) {}

  /// Tries the ways to take `cores` out, the likeliest first.
  Healing without(const Cores& cores) const {
    const bool by_refusal = std::ranges::any_of(
        cores, [](const CoreRef& core) { return core->pattern.cured_by_refusal; });
    Healing healing;
    for (Case& healed : ways_without(cores)) {
      Contrast contrast = experiments_.compare({&healed, 1}, split_.pair, options_)[0];
      if (contrast.agree() && (by_refusal || contrast.own.status == Status::ok)) return {cores};
      if (!contrast.differ) continue;
      if (!healing.rest) healing.rest = {std::move(healed), split_.pair, std::move(contrast)};
      // Each further try that fails costs a process, or a whole timeout.
      if (options_.singly) break;
    }
    return healing;
  }

 private:
  std::vector<Case> ways_without(const Cores& cores) const {
    std::vector<Case> ways;
    for (const CoreRef& core : cores) {
      const Case& start = ways.empty() ? split_.subject : ways.front();
      std::vector<Case> further = make_structure(start, experiments_)->healed(core->pattern);
      std::erase_if(further, [&](const Case& way) {
        return !experiments_.has_form(way) && experiments_.has_form(start);
      });
      if (!further.empty()) ways = std::move(further);
    }
    return ways;
  }

  Experiments& experiments_;
  const Split& split_;
  BatchOptions options_;
};

}  // namespace

Split split_of(const Example& example, Pair pair) {
  return {example.subject,
          pair,
          {example.answers[pair.member], example.answers[pair.witness],
           separates(example.signature, pair)}};
}

bool could_explain(const KnownCore& core, const Split& split, const Judge& judge) {
  if (!core.inconsistent.empty() || !separates(core.signature, split.pair)) return false;
  const Symptom known(judge, core.example, split.pair);
  const Symptom met(judge, split.subject.input, split.contrast.own.view(),
                    split.contrast.other.view());
  return known.fails_like(met);
}

Healing heal(Experiments& experiments, const Split& split, const Cores& cores) {
  const Healer healer(experiments, split);
  Healing healing;
  for (const CoreRef& core : cores) {
    healing = healer.without({core});
    if (!healing.cures.empty()) return healing;
  }
  if (cores.size() < 2) return healing;
  healing = healer.without(cores);
  for (const CoreRef& core : cores) {
    Cores others = healing.cures;
    if (std::erase(others, core) == 0 || others.size() < 2) continue;
    if (!healer.without(others).cures.empty()) healing.cures = std::move(others);
  }
  return healing;
}

}  // namespace outvote
