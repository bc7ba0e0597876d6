#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

/// The tokens of a dictionary in AFL's format: one `"token"` or `name="token"` a line, with the
/// escapes `\\`, `\"` and `\xNN`. Like AFL++ it passes over any other line, and gives `warn` a
/// message that starts with `origin` and the line. Throws that as an Error if no line is good.
std::vector<Bytes> parse_dictionary(std::string_view text, std::string_view origin,
                                    const std::function<void(std::string_view)>& warn);

}  // namespace outvote
