#pragma once

#include <span>

#include "core/model/core_record.h"

namespace outvote {

/// As many of a core's neighbours as it takes to locate its fault. None is a sequence.
Neighbourhood neighbourhood_of(std::span<const Case> failing, std::span<const Case> passing);

}  // namespace outvote
