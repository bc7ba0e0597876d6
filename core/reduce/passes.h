#pragma once

#include <vector>

#include "core/model/byte_class.h"
#include "core/model/syntax.h"
#include "core/reduce/problem.h"

namespace outvote {

/// Deletes and hoists parts of the text, coarse before fine, until no pass makes it shorter.
void shorten_text(const View& view);

/// Cuts a word that stands in several places, as a repeated key does, in all of them at once.
void shorten_repeats(const View& view);

/// Deletes and hoists the parts that a grammar finds in the text.
void cut_parts(const View& view, const PartFinder& finder);

/// Deletes runs of bytes, from half of them down to one.
void delete_chunks(const View& view);

/// Deletes, hoists, zeroes and lowers choices until no pass makes the case smaller.
void shrink_choices(Problem& problem, Generator& generator);

void delete_steps(Problem& problem);

/// Moves each byte that has leeway to the simplest value that passes, so that inputs with one cause
/// meet in one form. Returns each byte's leeway: the values of its class that pass. Returns nothing
/// if the text is too long for it, or the budget runs out.
std::vector<ByteSet> simplify_bytes(const View& view);

}  // namespace outvote
