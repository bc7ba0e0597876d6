#pragma once

#include "core/triage/queue.h"
#include "core/triage/tracer.h"

namespace outvote {

/// A process died on one of the cases in [first, end) of the history's last batch, and none of them
/// killed a fresh process.
struct Death {
  std::size_t member = 0;
  Answer failure;
  std::shared_ptr<const History> history;
  std::size_t first = 0;
  std::size_t end = 0;
  double seconds = 0;
};

/// What came of examining one symptom of one case.
struct Examination : Discoveries {
  Explanation::Outcome outcome = Explanation::Outcome::traced;
  /// The member's own, or if the vote was a coincidence those of the others. The one that the case
  /// counts for comes first.
  Cores cores;
  /// If time ran out and it should be examined again: the smallest form that it was cut to.
  std::optional<Case> postponed;
  /// If it ended because a member could not be started or reached.
  std::optional<MemberAway> away;
};

/// Holds the member against one witness after another, until a core shows it to be at fault, or the
/// cores show that all who stood against it have causes of their own. Throws TriageStopped, or an
/// Error if the validity check fails to give a verdict.
void examine(Experiments& experiments, Catalog& catalog, const QueuedCase& queued, bool must_list,
             Examination& result);

/// Runs the cases before the death again, and examines the one that it then dies on.
void examine(Experiments& experiments, Catalog& catalog, const Death& death, Examination& result);

/// The case's member, and the first witness to hold it against.
Pair pair_for(const Experiments& experiments, const QueuedCase& queued);

/// Tries to heal cases of one symptom with the member's known cores. Gives for each the core that
/// does, or else one with the same telling reason, or null. Notes in the cases which it was.
Cores heal_cases(Experiments& experiments, const Catalog& catalog, std::span<QueuedCase> cases);

}  // namespace outvote
