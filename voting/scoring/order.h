#pragma once

#include <vector>

#include "core/model/finding.h"

namespace outvote {

/// Sorts the firmest first. Among equally firm ones the commonest leads, and next is always the one
/// least like those before it, so that a reader meets many causes early.
void order_findings(std::vector<Finding>& findings);

}  // namespace outvote
