#pragma once

#include <optional>

#include "core/guidance/known_triggers.h"
#include "core/guidance/parent_scheduler.h"
#include "core/guidance/rule_coverage.h"

namespace outvote {

/// All that a run learns about its inputs. The sequencer books and saves it with the votes, so that
/// the store holds both up to the same case. Jobs may use its parts meanwhile.
class Guidance {
 public:
  /// `inputs`, `settings` and `store` must outlive it.
  Guidance(const Inputs& inputs, const TriageSettings& settings, Store& store, RunId run);

  /// Null if the run is not guided.
  ParentScheduler* scheduler() { return scheduler_ ? &*scheduler_ : nullptr; }
  const RuleCoverage& rule_coverage() const { return rule_coverage_; }
  const KnownTriggers& known() const { return known_; }

  /// `end` is the position after the batch.
  void book(const Feedback& feedback, std::uint64_t end);
  void save();

 private:
  std::optional<ParentScheduler> scheduler_;
  RuleCoverage rule_coverage_;
  KnownTriggers known_;
};

}  // namespace outvote
