#pragma once

#include <string>

#include "core/model/scorecard.h"

namespace outvote {

/// A scorecard that holds only what `team`'s page shows, and nothing that tells who the others
/// are: their names are empty, and their versions, error texts and logs are gone. Pages that are
/// made from it cannot leak what it does not have.
Scorecard anonymous_view(const Scorecard& scorecard, const std::string& team);

}  // namespace outvote
