// core/suspects finds where in a member's code a fault lies, from coverage.
//
// Say a parser refuses `0e+0`. Triage has run inputs like that: `1e+5` is refused too, and `0e0`
// and `0e-0` are not. The parser is asked which branches each takes (coverage.h), and likewise for
// some of the campaign's passing cases. The branch for a `+` in an exponent is taken by all that
// fail and by hardly any that passes, so its function is the first suspect.
//
// A second core is joined to the first if the same branches go with it, both in that parser and in
// one that is right (resemblance.h).

#pragma once

#include "core/model/core_record.h"
#include "core/suspects/coverage.h"

namespace outvote {

/// What one member's coverage shows of a core, which may be another's.
struct Sighting {
  std::vector<Suspect> suspects;
  Footprint footprint;
};

/// One for each of the first `cores`, as far as the time goes. `passing` are other inputs that the
/// member answers rightly. The more there are, the less a common branch looks like a cause.
std::vector<Sighting> sight(Coverage& coverage, std::size_t member, const std::string& name,
                            std::span<const CoreRecord* const> cores,
                            const std::vector<BytesView>& passing);

/// Whether the lines around the first suspect are still as they were.
bool is_current(const Location& location, Coverage& coverage);

}  // namespace outvote
