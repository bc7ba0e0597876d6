#pragma once

#include <string>
#include <string_view>

namespace outvote::json {

/// `text`, in toml-test's tagged JSON, with one spelling for each value of these types:
///
/// - a float is a double, whose zero and NaN have no sign;
/// - a date with a time and an offset is an instant, written in UTC;
/// - a time ends at the millisecond, since TOML leaves further digits to the implementation;
/// - a line end in a string is LF, since TOML lets a parser normalise them;
/// - a boolean is in lower case.
///
/// A value that does not read as its type stays as it is, and so does a text that is not JSON.
std::string respell_toml_tags(std::string_view text);

}  // namespace outvote::json
