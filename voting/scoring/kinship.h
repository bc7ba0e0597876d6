#pragma once

#include <span>
#include <vector>

#include "core/model/scorecard.h"

namespace outvote {

/// The pairs, of different families, that give the same wrong answer in far more findings than
/// chance explains; the most findings first. It counts findings and not cases, because the
/// thousand cases of one cause are one piece of evidence.
///
/// A pair must pass two exact tests, at a level of 1% over all pairs. One holds fixed how often
/// each of the two is wrong, so that two poor implementations are not taken for kin. The other
/// holds fixed how many are wrong in each finding, so that inputs that trip many are not either.
///
/// Any other pair is held to the second test on the questions, in which both may take one side.
std::vector<Kinship> find_kinships(std::span<const Finding> findings,
                                   std::span<const Member> members);

}  // namespace outvote
