#pragma once

#include <optional>
#include <string>

#include "core/json/document.h"

namespace outvote::json {

/// What in `value` could make a program's JSON reader fail or choose, before the implementation
/// behind it has seen anything: duplicate keys, lone surrogates, numbers that no double comes
/// near, and deep nesting. As a sentence, or nothing.
std::optional<std::string> find_unportable(Value value);

}  // namespace outvote::json
