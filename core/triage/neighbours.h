#pragma once

#include "core/triage/healing.h"

namespace outvote {

// Say one member accepts the core `[0,]` for its trailing comma, and another gives a third answer
// because it is wrong on any `0`. The panel's votes on the inputs around the core, such as `0`,
// show that the second has a fault of its own. So it is set aside, and the core is no question.

struct Neighbours {
  std::vector<Example> cuts;  ///< The core with some part taken out.
  std::vector<Example> near_misses;
};

Neighbours vote_on_neighbours(Experiments& experiments, const Split& core,
                              std::span<const Case> near_misses);

/// Gives the cores behind a pair's difference on a case, or none.
using TraceFunction = std::function<Cores(const Example&, Pair)>;

/// Those who are outvoted on a neighbour, for a cause that `core` holds too, if the verdict on the
/// pair depends on them.
MemberList find_set_aside(Experiments& experiments, const Example& core, Pair pair,
                          const Neighbours& neighbours, const TraceFunction& trace);

/// For an input that is not fully reduced: whether its verdict rests on members that do not move
/// with the pair from it to its cuts. They may owe their answers to other parts of it.
bool rests_on_strays(Experiments& experiments, const Example& whole, Pair pair,
                     const Neighbours& neighbours);

/// A cut on which the pair still differs, but the member is not outvoted, since one who stood
/// against it now takes its side. That one's own fault is then what outvoted it. May be null.
const Example* find_allies(Experiments& experiments, const Example& core, Pair pair,
                           const Neighbours& neighbours);

/// The closest on which all agree that are not set aside.
std::optional<Example> find_near_miss(Experiments& experiments, const Neighbours& neighbours,
                                      const MemberList& set_aside);

/// For a core on which the vote blames nobody: one of `showing` on which it blames one of the pair,
/// if it does so on most of them.
std::optional<Example> find_decisive(Experiments& experiments, const Split& core,
                                     std::vector<Case> showing);

}  // namespace outvote
