#pragma once

#include <map>

#include "core/triage/tree/evaluator.h"

namespace outvote {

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

}  // namespace outvote
