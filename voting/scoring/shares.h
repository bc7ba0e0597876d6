#pragma once

// voting/scoring has the steps by which voting/scorecard.cpp gets from a run's record to findings
// and a ranking, and the judgements that are made on a finished scorecard.
//
// Say member a is outvoted with one symptom in 1,000 of 100,000 unsteered cases. Triage examined 50
// of them, and traced 30 to one core of a's and 20 to another.
// 1. This header divides the 1,000 likewise, into shares of about 600 and 400.
// 2. listing.h makes findings of the cores. After the rulings, parties.h gives each implementation
//    its own.
// 3. counter.h charges the shares to those findings. Either way a has 1,000, and a rate of 1%.
// 4. ranking.h orders the members by their rates, and the findings by how firm they are.
//
// On the scorecard, kinship.h finds members that are wrong together too often, regression.h
// weighs a member against its earlier build, lapses.h keeps what no finding shows, and gate.h
// decides whether the run passes.

#include "core/model/evidence.h"
#include "core/model/judge.h"
#include "core/model/record.h"

namespace outvote {

/// Some of the cases of one symptom, and what explains them. Unexplained cases name the core that
/// they count for meanwhile, if there is one.
struct Share {
  Explanation explanation;
  std::uint64_t cases = 0;
  bool estimated = false;  ///< Not each of them was examined.
  bool steered = false;
};

/// By dissenter: the cases of one signature, divided as its symptoms explain them. The shares of
/// each dissenter add up to the signature's tally.
using Shares = std::map<std::size_t, std::vector<Share>>;

struct Division {
  std::map<Signature, Shares> by_signature;
  /// For each symptom that no case of was traced or dismissed: its sample, as an unconfirmed core.
  /// So a fault that triage did not get to is still seen.
  std::vector<std::pair<Symptom, CoreRecord>> stand_ins;
  /// For each symptom that has no core, and cases that were neither examined nor dismissed.
  std::vector<Lapse> unexplained;
};

/// Cases that were not examined follow the examined ones of their symptom. But a few coincidences
/// clear no other case of a member that has a core of its own, and a case that was invalid or did
/// not recur dismisses no other.
Division divide_cases(const RunRecord& record, const Judge& judge);

}  // namespace outvote
