#pragma once

#include "core/triage/tree/evaluator.h"

namespace outvote {

/// Shrinks a tree that shows the probe's symptom. If a part diverges as a case of its own, that
/// part is followed instead, whatever the symptom of the whole was.
Tree reduce_tree(Probe& probe, const Syntax& syntax, Tree tree);

/// Moves each literal to the simplest that shows the symptom, so that one cause has one form.
Tree simplify_literals(Probe& probe, const Syntax& syntax, Tree tree);

}  // namespace outvote
