#pragma once

#include <span>

#include "core/model/core_record.h"

// What the stored locations of cores say of whether they are one bug.

namespace outvote {

/// Whether both are precise, and they share neither a predictor nor a suspect function.
bool are_apart(const CoreRecord& one, const CoreRecord& other);

/// Sets of places in `cores`. The predictor that explains the most cores of one owner makes a set
/// of them, and those then have no more to explain. So two cores never share a set only through a
/// third. A crash is in none with a wrong answer.
std::vector<std::vector<std::size_t>> predicted_together(std::span<const CoreRecord* const> cores);

}  // namespace outvote
