#pragma once

#include <string>

#include "core/model/case.h"

namespace outvote {

/// The start of an input in quotes, with secrets masked, for a notice.
std::string quote_input(const Case& subject);

}  // namespace outvote
