#pragma once

#include <span>
#include <vector>

#include "core/model/review.h"
#include "core/model/scorecard.h"
#include "voting/rulings/rulebook.h"

namespace outvote {

/// Applies the rulebook to each core of a run's findings. Returns the `known` rulings that are
/// stale.
///
/// A finding whose cores come under different rulings splits, and each part that leaves is named
/// after its first core. An input in `asked` that no core shows becomes a finding by itself, if
/// a ruling, a test vector or the grammar holds somebody wrong on it.
///
/// A ruling on one input also applies to a core that is or was known by the id that it names, but
/// only if the ruled input divides the panel just as that core does; the core is then shown by the
/// ruled input. If it names the id of that core's finding, the other variants stay under it.
std::vector<Ruling> review_findings(const Rulebook& rulebook, std::span<const RuledInput> asked,
                                    std::vector<Finding>& findings);

/// What each ruling on a class covers in `findings`, which have been reviewed and counted. A core
/// is new if the ruling did not hold it when it was made.
std::vector<ClassCoverage> class_coverage(const Rulebook& rulebook,
                                          const std::vector<Finding>& findings);

/// An input that is no core, as a finding.
Finding finding_of_input(const Rulebook& rulebook, const RuledInput& input);

}  // namespace outvote
