#include "core/triage/unsteady_name.h"

#include "core/findings/grouping.h"
#include "core/findings/pattern.h"

namespace outvote {

Cause name_unsteady(Experiments& experiments, Cause cause, const Reduction& reduction) {
  const Case& subject = cause.smallest.subject;
  cause.minimal = reduction.minimal;
  cause.description = experiments.describe(subject);
  if (cause.description.rules.empty() && cause.original.subject.generator) {
    // Cut as text, it may be past its generator's telling; but it came from these.
    cause.description.rules = experiments.describe(reduction.last_generated).rules;
  }
  const std::vector<std::string>& rules = cause.description.rules;
  const bool by_rules = subject.generator && reduction.leeway.empty() && !rules.empty();
  cause.id =
      unsteady_id(cause, experiments.members(),
                  by_rules ? rules : std::vector{skeleton_of(subject.input, reduction.leeway)});
  // What goes wrong after other cases does so on the last step.
  const bool stateful = cause.confirmation.stability == Stability::stateful;
  const Pattern pattern = by_rules ? Pattern{RulePattern{rules}}
                          : stateful
                              ? Pattern{TextPattern::of(subject.steps.back().payload)}
                              : Pattern{TextPattern::of(subject.input, reduction.leeway).spread()};
  cause.trigger = Trigger{.pattern = encode(pattern)};
  return cause;
}

}  // namespace outvote
