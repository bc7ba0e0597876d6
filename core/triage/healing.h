#pragma once

#include "core/triage/catalog.h"
#include "core/triage/structure.h"

namespace outvote {

/// A case, and what one pair made of it.
struct Split {
  Case subject;
  Pair pair;
  Contrast contrast;
};

Split split_of(const Example& example, Pair pair);

/// Whether the core parts the same two, and any failure is the same in both.
bool could_explain(const KnownCore& core, const Split& split, const Judge& judge);

/// What came of taking known triggers out of a case.
struct Healing {
  Cores cures;                ///< Without these, the pair agrees.
  std::optional<Split> rest;  ///< If it does not: the case without any of them.
};

/// Takes out each of `cores` alone, and if that cures nothing, all together.
Healing heal(Experiments& experiments, const Split& split, const Cores& cores);

}  // namespace outvote
