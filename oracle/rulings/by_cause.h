#pragma once

#include <optional>
#include <span>

#include "core/model/review.h"
#include "core/triage/triage.h"
#include "oracle/panel/live_panel.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// Finds the cores that the input of each ruling on a finding has on today's panel, and gives them
/// the ruling's id as an alias. Returns the answers to those that are no core's input. It stops
/// once triage is hurried, and throws TriageStopped.
///
/// A core that is smaller than the ruled input is a wider fault than the one that was ruled on. But
/// if triage `lacks_generators` that the panel has, it cuts the same fault further than a run does.
std::vector<RuledInput> trace_ruled_findings(Triage& triage, std::span<const FiledRuling> rulings,
                                             bool lacks_generators = false);

/// Decides on inputs of any size as a run would. A ruling on a class is about causes, so where one
/// could apply, the input is traced to its cores, and each of those is ruled on by itself.
/// For one thread; all that it is given must outlive it.
class CauseJudge {
 public:
  CauseJudge(const LivePanel& live, const Spec& spec, const Rulebook& rulebook);

  /// Throws an Error if interrupted.
  Finding decide(Example example);

 private:
  /// The ruled cores that the example's symptoms are traced to. None unless all of them are.
  std::vector<Finding> rule_on_cores(const Example& example);

  const LivePanel& live_;
  const Spec& spec_;
  const Rulebook& rulebook_;
  std::optional<Triage> triage_;
  RunRecord record_;
  std::vector<RuledInput> ruled_inputs_;
};

}  // namespace outvote
