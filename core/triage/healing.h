#pragma once

#include "core/triage/catalog.h"
#include "core/triage/queue.h"

namespace outvote {

// Say a parser accepts `[1,"x",]`, and `[0,]` is a known core whose repair deletes the last comma.
// If the two then agree on `[1,"x"]`, that comma was the case's only fault. This is called healing.

/// A case on which a pair differs.
struct Split {
  InputTree tree;
  Pair pair;
  Symptom symptom;
};

Split split_of(const Experiments& experiments, const Example& example, Pair pair);

/// The pair's answers after each edit. Nothing for one that makes no case, or is past the budget.
std::vector<std::optional<Example>> try_edits(Experiments& experiments, const Split& split,
                                              std::span<const Edit> edits);

/// How to ask about inputs that may well fail as `symptom` does.
BatchOptions options_for(const Symptom& symptom);

/// Whether the pair agrees on `healed`, and not merely because the change has broken it.
bool is_cure(const Symptom& symptom, const Example& healed, Pair pair);

/// How well the case fits the core's trigger. It does not if the pair differs on the core in
/// another way, or if the core is in a ruled class that the case is outside.
Match fit(const Experiments& experiments, const KnownCore& core, const Split& split);

/// A case, with the cores that might heal it.
struct Patient {
  const Split* split = nullptr;
  Cores cores;
  CoreRef cure;  ///< The one that did. Null if none did, or the budget ran out.
  Likeness likeness = Likeness::none;
  /// The case with the best repairs made, if the pair still differs on that in the same way.
  std::optional<Example> rest;
};

/// Makes the repairs of the cores that each case fits, in all cases at once.
void heal(Experiments& experiments, std::span<Patient> patients);

/// For one case.
CoreRef heal(Experiments& experiments, const Split& split, Cores cores);

/// Whether the core's repairs cure a small case: one at least, and each that does not break it.
/// Two faults may share one repair, as both vanish with the construct that they are in, but they
/// seldom share all.
bool all_repairs_cure(Experiments& experiments, const KnownCore& core, const Split& split);

}  // namespace outvote
