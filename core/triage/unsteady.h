#pragma once

#include "core/triage/catalog.h"
#include "core/triage/queue.h"

namespace outvote {

struct Unsteadiness {
  Catalog::Admission found;  ///< The core of one of the pair that disagrees with itself, if any.
  std::optional<Example> fresh;  ///< What fresh processes made of the case, if they were asked.
};

/// Looks into a pair whose answers to a case do not repeat. `changed` have been seen to differ from
/// themselves, and `history` is what the campaign's processes ran before the case.
Unsteadiness find_unsteady(Experiments& experiments, Catalog& catalog, const QueuedCase& queued,
                           const std::vector<Case>& history, const MemberList& changed, Pair pair);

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
