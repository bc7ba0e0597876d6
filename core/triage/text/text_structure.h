#pragma once

#include "core/triage/structure.h"

namespace outvote {

/// For any bytes, and for the file form of a sequence.
std::unique_ptr<Structure> make_text_structure(const Case& subject);

/// The case with this text, of the same kind as `like`. Nothing if that is a malformed sequence.
std::optional<Case> case_like(const Case& like, Bytes text);

/// Finds by experiment which bytes of `core` may vary, where more may be added, and which single
/// changes cure it.
Generalisation generalise_text(Probe& probe, const Case& core);

}  // namespace outvote
