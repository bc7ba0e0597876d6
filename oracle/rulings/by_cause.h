#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "core/triage/examine.h"
#include "oracle/panel/live_panel.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// Finds the core that the input of each ruling on a finding has on today's panel, and adds it to
/// `catalog`. Returns the ids of the rulings, by the ids of those cores. It stops once
/// `experiments` is hurried, and throws TriageStopped.
std::multimap<std::string, std::string> trace_ruled_findings(Experiments& experiments,
                                                             Catalog& catalog,
                                                             std::span<const FiledRuling> rulings);

/// Decides on inputs of any size as a run would. A ruling on a class is about causes, so where one
/// could apply, the input is traced to its cores, and each of those is ruled on by itself.
/// For one thread; all that it is given must outlive it.
class CauseJudge {
 public:
  CauseJudge(const LivePanel& live, const Spec& spec, const Rulebook& rulebook);

  /// Throws an Error if interrupted.
  Finding decide(Example example);

 private:
  /// The ruled findings that hold the cores of `result`, by the ids of those.
  std::map<std::string, Finding> rule_on_cores(const Examination& result);

  const LivePanel& live_;
  const Spec& spec_;
  const Rulebook& rulebook_;
  TriageSettings settings_;
  std::optional<Experiments> experiments_;
  Catalog catalog_;
  RunRecord record_;
};

}  // namespace outvote
