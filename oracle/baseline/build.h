#pragma once

#include <atomic>
#include <mutex>

#include "oracle/panel/live_panel.h"
#include "oracle/replay/swap.h"
#include "oracle/rulings/by_cause.h"

namespace outvote {

/// What all that hold one member against its baseline share. Safe to use from several threads.
/// `spec` and `live` must outlive it.
class BaselineBuild {
 public:
  /// Throws an Error for an unknown name, or if the build cannot start.
  BaselineBuild(const Spec& spec, const LivePanel& live, const Swap& swap);

  std::size_t member() const { return member_; }
  /// With nothing compared yet.
  Baseline described() const;

  const LivePanel& live() const { return live_; }
  /// The panel's, with the baseline in the member's place.
  const Roster& roster() const { return roster_; }
  const Rulebook& rulebook() const { return rulebook_; }

  /// Whether the validity check, or a ruling on a finding that the case is traced to, says that the
  /// member's answer is no fault. Both take experiments.
  bool is_cleared(const Example& example);

  /// Once one change is confirmed, the gate fails. Most of the others are the same fault again, and
  /// so only some are kept, and none is tried again.
  std::atomic<bool> has_regressed = false;
  std::atomic<std::size_t> changes_kept = 0;

 private:
  const LivePanel& live_;
  Swap swap_;
  LivePanel alone_;
  std::size_t member_;
  Roster roster_;
  Rulebook rulebook_;
  std::shared_ptr<Validator> validator_;  ///< May be null.
  std::mutex mutex_;
  std::optional<CauseJudge> by_cause_;  ///< Only if there are rulings on findings.
};

}  // namespace outvote
