#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/model/bytes.h"

namespace outvote {

/// Replaces each `{{name}}` or `{{name|filter|...}}` in `text` by its value, which is never read as
/// a template itself. A line that starts with `{{#name}}` is left out if that value is empty. Other
/// uses of braces stay. Throws "ORIGIN:LINE: cause" for an unknown name
/// or filter.
std::string fill_template(std::string_view text, const std::map<std::string, Bytes>& values,
                          std::string_view origin);

/// A `str` literal if `value` is UTF-8, and else a `bytes` literal.
std::string python_literal(BytesView value);

}  // namespace outvote
