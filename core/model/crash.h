#pragma once

#include <string>

#include "core/model/answer.h"

namespace outvote {

/// What a crashed implementation said as it died, in one line: the assertion, panic or exception,
/// or a sanitizer's summary with its top frame, or else the last line of its log. Addresses are
/// left out. Empty if it said nothing, or did not crash.
std::string crash_message(AnswerView answer);

}  // namespace outvote
