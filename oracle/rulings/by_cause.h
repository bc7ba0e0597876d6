#pragma once

#include <optional>
#include <span>

#include "core/triage/triage.h"
#include "oracle/panel/live_panel.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// Finds the cores that the input of each ruling on a finding has on today's panel, and gives them
/// the ruling's id as an alias. It stops once triage is hurried, and throws TriageStopped.
void trace_ruled_findings(Triage& triage, std::span<const FiledRuling> rulings);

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
};

}  // namespace outvote
