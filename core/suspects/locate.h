// core/suspects finds where in a member's code a fault lies, from the member's own coverage.
//
// Say a parser refuses `0e+0`. Triage has run inputs like that (neighbourhood.h): `1e+5` is refused
// too, and `0e0` and `0e-0` are not. The parser is asked which branches each takes (coverage.h),
// and likewise for some of the campaign's passing cases. The branch for a `+` in an exponent is
// taken by all that fail and by hardly any that passes, so its function is the first suspect. A
// second core that this branch predicts as well is joined to the first (core/findings/grouping.h).

#pragma once

#include "core/model/core_record.h"
#include "core/suspects/coverage.h"

namespace outvote {

/// A core of one member that is to be located.
struct Unlocated {
  const CoreRecord* core = nullptr;
  std::optional<Location> location;  ///< Nothing if time ran out first.
};

/// Locates the first of `cores`, as far as the time goes. `passing` are other inputs that the
/// member answers rightly. The more there are, the less a common branch looks like a cause.
void locate(Coverage& coverage, std::span<Unlocated> cores, const std::vector<BytesView>& passing);

/// Whether the lines around the first suspect are still as they were.
bool is_current(const Location& location, Coverage& coverage);

}  // namespace outvote
