#pragma once

// voting/scoring has the steps by which voting/scorecard.cpp gets from counts of cases to a
// ranking, and the judgements that are made on a finished scorecard.
//
// Say 1,000 of 100,000 unsteered cases have one signature. Triage examined 50 of them, and traced
// 30 to a core that blames member a, and 20 to one that blames b.
// 1. This header divides the 1,000 likewise, into shares of about 600 and 400.
// 2. rates.h makes of that a rate of 0.6% for a, with an interval for what was only sampled.
// 3. ranking.h orders the members by their rates, and the findings by how firm they are.
//
// On the scorecard, kinship.h finds members that are wrong together too often, regression.h
// compares a member with its earlier build, and gate.h decides whether the run passes.

#include "core/model/judge.h"
#include "core/model/record.h"

namespace outvote {

/// Some of the cases of one signature, and what explains them.
struct Share {
  Explanation explanation;
  std::uint64_t cases = 0;
  bool estimated = false;  ///< Not each of them was examined.
  bool steered = false;
  bool borrowed = false;  ///< It goes by examined cases that were steered otherwise.
};

/// Divides the cases of each divergent signature among their explanations. Cases that were not
/// examined follow the examined ones that they resemble; where there are too few of those, they
/// are unexplained. The shares of a signature add up to its tally.
std::map<Signature, std::vector<Share>> divide_cases(const RunRecord& record);

/// Makes an unconfirmed core of the sample of each signature that has unexplained cases, if it
/// shows two members parting as no core does. So a fault that triage did not get to is still seen,
/// while a mixture of known ones raises nothing. Those cases are then charged to it in `shares`.
std::vector<CoreRecord> add_stand_ins(const RunRecord& record, const Judge& judge,
                                      std::map<Signature, std::vector<Share>>& shares);

/// The unexplained cases that followers were not given, and that show two members parting as none
/// of the cores does.
std::uint64_t count_awaiting_followers(std::span<const CoreRecord> records,
                                       std::span<const CoreRecord> stand_ins,
                                       const std::map<Signature, std::vector<Share>>& shares);

}  // namespace outvote
