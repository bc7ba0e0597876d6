#pragma once

#include <string_view>

namespace outvote {

/// Writes a result to standard output at once. Throws an Error if it cannot.
void print(std::string_view text);

/// Writes one message to standard error. It may hold foreign text.
void warn(std::string_view message);

}  // namespace outvote
