#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/json/portable.h"
#include "core/model/case_parts.h"

namespace outvote::templates {

// The spellings of bytes inside a message. All are ASCII on one line, so that neither a program's
// locale nor its idea of a line end comes into it.

/// Why an input cannot go into a request, as a sentence. Nothing if it can.
using Obstacle = std::optional<std::string>;

/// The content of a JSON string. `text` must be UTF-8.
void append_string_content(std::string& out, BytesView text);

/// A JSON text with its own numbers, escapes and order. `text` must be UTF-8.
void append_one_line(std::string& out, std::string_view text);

/// The parts as the members of one object. Nothing unless each is JSON.
std::optional<std::string> as_json_object(const CaseParts& parts);

}  // namespace outvote::templates
