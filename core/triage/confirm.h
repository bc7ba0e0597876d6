#pragma once

#include "core/model/core_record.h"
#include "core/triage/experiments.h"

namespace outvote {

/// Thrown when one of a pair does not give the answer that it gave before.
struct NotRepeated {
  MemberList changed;  ///< Empty if it is not known which.
};

/// Runs the case a few more times, which is far cheaper than reducing what does not repeat.
void check_steady(Experiments& experiments, const Case& subject, Pair pair, const Contrast& seen);

/// Runs the core again in fresh processes, and fills in its confirmation. Any but
/// the pair whose answer changes is set aside, unless the machine may have caused that, or it
/// only ever sides with one camp.
void confirm(Experiments& experiments, Pair pair, CoreRecord& record);

}  // namespace outvote
