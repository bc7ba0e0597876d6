#pragma once

#include <optional>

#include "core/model/core_record.h"
#include "core/triage/catalog.h"
#include "core/triage/experiments.h"
#include "core/triage/queue.h"

namespace outvote {

/// Looks into the members whose answers to one case do not repeat. All that it is given must
/// outlive it.
class UnsteadySearch {
 public:
  /// `history` is what the campaign's processes ran before the case.
  UnsteadySearch(Experiments& experiments, Catalog& catalog, const QueuedCase& queued,
                 std::vector<Case> history)
      : experiments_(experiments),
        catalog_(catalog),
        queued_(queued),
        history_(std::move(history)) {}

  /// The core of one of the pair that disagrees with itself, if any. `changed` have been seen to.
  Cores find(const MemberList& changed, Pair pair);

  /// What fresh processes made of the case, if `find` had to ask them.
  const std::optional<Example>& fresh() const { return fresh_; }

 private:
  CoreRef known_fault_of(std::size_t member) const;
  std::optional<CoreRecord> look_into(std::size_t member);
  /// Looks for earlier cases that make `member` answer otherwise than it does when fresh.
  std::optional<CoreRecord> explain_change(std::size_t member, std::size_t witness);

  Experiments& experiments_;
  Catalog& catalog_;
  const QueuedCase& queued_;
  std::vector<Case> history_;
  std::optional<Example> fresh_;
};

/// A failure in 28% of runs escapes this many once in 2,700 times.
inline constexpr std::size_t fresh_runs = 24;

/// How often a candidate must be run for a failure at `rate` to show in 49 cases of 50.
std::size_t tries_for(double rate);

/// Looks for differing answers of `member` to `subject`: in fresh processes if `afresh`, else again
/// and again in one. If there are any, it reduces the case to where they still differ, and measures
/// the rate.
/// `witness` is a member that answers as this one does when both are fresh, if one is known.
std::optional<CoreRecord> examine_flaky(Experiments& experiments, const Case& subject,
                                        std::size_t member, bool afresh,
                                        std::optional<std::size_t> witness);

/// Completes a flaky or stateful core with its description, its trigger and its id. Redrawing its
/// parts would prove little, so the trigger is no more than reduction showed.
CoreRecord name_unsteady(Experiments& experiments, CoreRecord record, const Reduction& reduction);

}  // namespace outvote
