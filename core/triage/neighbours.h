#pragma once

#include "core/triage/healing.h"

// Say one member accepts the core `[0,]` for its trailing comma, and another crashes on it because
// it crashes on any `0`. The panel's votes on the inputs around the core, such as `0`, show that
// the crash has another cause. So that member is set aside, and this finding does not blame it.

namespace outvote {

/// The vote on the core or on one of `alike`: the first with the commonest signature. So a value
/// that happens to trip somebody else as well does not get to stand for the trigger.
Example typical_example(Probe& probe, const Case& core, std::span<const Case> alike);

struct Neighbours {
  std::vector<Example> cuts;
  std::vector<Example> near_misses;
};

Neighbours vote_on_neighbours(Probe& probe, const Case& core, std::span<const Case> near_misses);

/// Gives the cores behind a split, or none.
using TraceFunction = std::function<Cores(const Example&, Pair)>;

/// Those who are outvoted on a neighbour, for a cause that `core` holds too.
MemberList find_set_aside(Probe& probe, const Example& core, const Neighbours& neighbours,
                          const TraceFunction& trace);

/// For an input that is not fully reduced. A stray does not move with the pair from it to its cuts,
/// and so may owe its answer to another part of it. Gives them only if the verdict rests on them.
MemberList find_deciding_strays(Probe& probe, const Example& whole, const Neighbours& neighbours);

/// The closest on which all agree that are not set aside.
std::optional<Example> find_near_miss(Experiments& experiments, const Neighbours& neighbours,
                                      const MemberList& set_aside);

}  // namespace outvote
