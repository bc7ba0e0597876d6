#pragma once

#include "core/triage/triage.h"

namespace outvote {

// Triage gives itself work beside the campaign's cases. No count includes it.

/// What else an examination came across, and the rest of the reductions that it cut short.
std::vector<QueuedCase> leads_from(const Triage& triage, const QueuedCase& queued,
                                   Examination& result);

/// Traces to a case's core the waiting cases that have its symptom, and differ from it only in
/// parts that the core does not need. So a query is reduced once, whatever documents it came with.
void settle_twins(Triage& triage, const QueuedCase& queued, const CoreRef& core);

/// Picks healed cases to reduce all the same, since another fault may hide among those that a
/// repair happens to cure: the 1st, 2nd, 4th… of each core and symptom.
///
/// And if a parser refuses `6`, it may refuse `-6` in other code, which no experiment can tell. So
/// a spelling that a trigger often has gets a variant, which a replay will try.
class SpotChecks {
 public:
  void note(const Experiments& experiments, const QueuedCase& queued, const CoreRef& cure,
            std::vector<QueuedCase>& picked);

 private:
  std::map<std::pair<std::string, Symptom>, std::uint64_t> healed_;
  std::map<std::string, std::map<Bytes, std::uint64_t>> spellings_;  ///< By core.
};

}  // namespace outvote
