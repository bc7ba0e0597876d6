#pragma once

// core/triage/tree takes a case apart as a typed tree, as a shapes file gives one. Every candidate
// is then well typed.
//
// Say a database is wrong on `SELECT LENGTH(LEFT('abc', 2 - 3))`:
// 1. tree_reducer.cpp follows the part that diverges by itself, and puts simpler parts in place of
//    others, which may leave `SELECT LEFT('a', -1)`.
// 2. roles.cpp redraws each node, to see which ones the fault needs. Here that is LEFT.
// 3. tree_trigger.cpp tries other literals under those nodes. The result is a TreePattern, which
//    reads `LEFT(<any Text>, -1)`.
//
// evaluator.h finds what a part comes to by asking the panel, as in `2 - 3` and `-1`.
// tree_structure.cpp offers these steps, with matching and healing, as a Structure.

#include <map>

#include "core/model/syntax.h"
#include "core/triage/structure.h"

namespace outvote {

/// `tree` is what `syntax` makes of the subject's text.
std::unique_ptr<Structure> make_tree_structure(const Case& subject, const Syntax& syntax,
                                               Tree tree);

/// Shrinks a tree that shows the probe's symptom. If a part diverges as a case of its own, that
/// part is followed instead, whatever the symptom of the whole was.
Tree reduce_tree(Probe& probe, const Syntax& syntax, Tree tree);

/// Moves each literal to the simplest that shows the symptom, so that one cause has one form.
Tree simplify_literals(Probe& probe, const Syntax& syntax, Tree tree);

/// What a node of a core does for its fault.
enum class Role : std::uint8_t {
  setting,    ///< It only holds what matters. Others would do as well.
  exposer,    ///< A setting without which a latent fault in its operand would not show.
  essential,  ///< The fault is filed under these.
  computed,   ///< Its answer matters, and not how that comes about.
  refused,    ///< Likewise, where the answer is a refusal.
  literal,    ///< An operand of an essential node, which says what it must be.
};

/// Finds the role of each node by redrawing it, and what is around it. `-LENGTH(NULL)` may crash
/// under any operator, while `-NULL` does not: then LENGTH is essential, and the negation a
/// setting. If any NULL that is computed will do, and only under a negation, it is the other way
/// round.
///
/// The parts of a computed node are left out.
std::map<Path, Role> find_roles(Probe& probe, const Syntax& syntax, const Tree& core);

/// Finds by experiment which nodes of `core` its fault needs, and which literals under them.
Generalisation generalise_tree(Probe& probe, const Syntax& syntax, const Tree& core);

}  // namespace outvote
