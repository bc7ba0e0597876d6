#pragma once

// core/triage/text takes a case apart as plain bytes. It serves where no tree or generator can.
//
// Say a parser accepts `[1,"x",]`, and reduction (core/reduce) can cut no more:
// 1. repair.h tries edits of one byte, and finds that the pair agrees once the last comma is
//    deleted. So that comma is the fault, and the rest only carries it.
// 2. text_trigger.cpp makes the rest as plain as it can be while that repair still works, which
//    gives `[0,]`. It then tries other bytes in each place, and more bytes between them. The result
//    is a TextPattern.
//
// text_structure.cpp offers these steps, with matching and healing, as a Structure.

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
