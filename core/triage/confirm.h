#pragma once

#include "core/triage/experiments.h"

namespace outvote {

/// Asks the pair about the case again, which is far cheaper than reducing what does not repeat.
/// Throws NotRepeated if one of them gives two answers. With `may_vary`, the member may give
/// another value each time, as long as each is wrong.
Example check_steady(Experiments& experiments, const Case& subject, Pair pair, bool may_vary);

struct UnconfirmedCore {
  CoreRecord record;
  Pair pair;
  bool failed = false;  ///< One of the pair has answered otherwise.
};

/// Runs the cores again in fresh processes, many in each, and fills in their confirmations. Any but
/// the pair whose answer changes is set aside, unless the machine may have caused that, or it only
/// ever sides with one camp.
void confirm(Experiments& experiments, std::span<UnconfirmedCore> cores);

}  // namespace outvote
