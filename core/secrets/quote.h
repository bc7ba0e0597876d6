#pragma once

#include <string>

#include "core/model/answer.h"
#include "core/model/case.h"

namespace outvote {

/// The start of an input in quotes, with secrets masked, for a notice.
std::string quote_input(const Case& subject);

/// Likewise for an answer: `returned "1"`. `plain` stands for a value of no bytes.
std::string quote_answer(const Answer& answer, const char* plain);

}  // namespace outvote
