#pragma once

#include <set>
#include <vector>

#include "core/model/record.h"
#include "core/model/syntax.h"

namespace outvote {

/// A trigger in a tree: the nodes that experiment showed to matter, wherever they stand. For
/// `LEFT(<any Text>, -1)` it is one node, with one demand on its second operand.
struct TreePattern {
  struct Demand {
    std::size_t operand = 0;   ///< As `Syntax::operands_of` counts.
    std::set<Bytes> showing;   ///< The literals with which the fault shows there.
    std::set<Bytes> others;    ///< The other literals that were tried.
    std::vector<Bytes> cures;  ///< A few of those, with which the core agrees.
    bool computed = false;     ///< An operation in this place is likely to show it.
  };
  struct Node {
    Bytes outline;
    Bytes typed_outline;
    std::size_t operands = 0;
    std::vector<Demand> demands;
  };

  std::vector<Node> nodes;  ///< Outer before inner.

  /// Firm if every node is among `sites` with its demands met, and loose if they might be.
  Match match(const Syntax& syntax, const std::vector<Site>& sites) const;
  /// `root` with as little changed as takes the trigger out of it, in several ways.
  std::vector<Tree> healed(const Syntax& syntax, const Tree& root) const;
};

}  // namespace outvote
