#pragma once

#include <span>

#include "core/model/core_record.h"

// What the stored locations of cores say of whether they are one bug.

namespace outvote {

/// Whether, in the code of some member, each has marks and takes none of the other's.
bool are_apart(const Location& one, const Location& other);

bool share_a_suspect_function(const Location& one, const Location& other);

/// Sets of places in `cores`. The predictor that explains the most cores of one owner makes a set
/// of them, and those then have no more to explain. So two cores never share a set only through a
/// third. A crash is in none with a wrong answer.
std::vector<std::vector<std::size_t>> predicted_together(std::span<const CoreRecord* const> cores);

}  // namespace outvote
