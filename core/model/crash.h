#pragma once

#include <string>

#include "core/model/answer.h"

namespace outvote {

/// What a crashed implementation said as it died, in one line: the assertion, panic or exception,
/// or a sanitizer's summary with its top frame, or else the last line of its log. Addresses are
/// left out. Empty if it said nothing, or did not crash.
std::string crash_message(AnswerView answer);

/// Whether it died of SIGKILL, SIGTERM, SIGINT or SIGHUP. No fault in a program raises these, and
/// outvote names its own reason when it ends a process. So they come from the kernel's
/// out-of-memory killer, a scheduler or a person, and say little about the input.
bool killed_from_outside(AnswerView answer);

/// Whether the machine, rather than the input, may be behind it.
inline bool may_be_accident(AnswerView answer) {
  return answer.status == Status::absent || answer.status == Status::timeout ||
         killed_from_outside(answer);
}

/// The first file's name with a line, as `lexer.c:99`.
std::optional<BytesView> frame_in(BytesView text);

/// Where it crashed, in that form. Empty if it did not say.
std::string crash_frame(AnswerView answer);

}  // namespace outvote
