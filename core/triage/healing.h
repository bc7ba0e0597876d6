#pragma once

#include "core/triage/catalog.h"

namespace outvote {

// Say a parser accepts `[1,"x",]`, and `[0,]` is a known core whose repair deletes the last comma.
// If the two then agree on `[1,"x"]`, that comma was the case's only fault. This is called healing.

/// A case on which a pair differs.
struct Split {
  InputTree tree;
  Pair pair;
  Symptom symptom;

  bool is_typed() const;
};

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
  bool fits_loosely = false;
};

/// Makes the repairs of the cores that each case fits, in all cases at once.
void heal(Experiments& experiments, std::span<Patient> patients);

/// For one case.
CoreRef heal(Experiments& experiments, const Split& split, Cores cores);

/// Whether each of the core's repairs cures a small case, in some place where it could be made.
/// Two faults may share one repair, as both vanish with the construct that they are in, but they
/// seldom share all.
bool all_repairs_cure(Experiments& experiments, const KnownCore& core, const Split& split);

}  // namespace outvote
