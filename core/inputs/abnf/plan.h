#pragma once

#include <cstdint>
#include <vector>

#include "core/inputs/abnf/grammar.h"

namespace outvote::abnf {

/// How choices are read at one node. It does not depend on where in a case the node stands, so
/// that a run of choices keeps its meaning when guidance or reduction moves it.
struct Odds {
  /// Of an alternation: those not avoided, shortest first.
  std::vector<NodeId> options;
  /// Option i is taken for a draw that is below `bounds[i]` and no earlier bound.
  std::vector<std::uint32_t> bounds;
  /// Of a repetition: a byte of at least this asks for one more item. Never 0.
  std::uint32_t more = 256;
  /// Of a repetition: the most equal items that one choice may ask for.
  std::uint32_t longest_run = unbounded;
};

/// What generation needs to know about a grammar. A value.
struct Plan {
  std::vector<Shortest> shortest;  ///< By node, without the avoided rules.
  std::vector<Odds> odds;          ///< By node.
  std::uint64_t max_size = 0;
};

/// Applies `weights`, `avoid` and `max_size`. Throws an Error if they are wrong or leave nothing.
Plan make_plan(const Grammar& grammar, const GrammarConfig& config);

}  // namespace outvote::abnf
