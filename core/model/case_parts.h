#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/bytes.h"

// An input with named parts is still one string of bytes, so it is stored, sent and saved like any
// other:
//
//     #outvote parts
//     #part query
//     $.a
//     #part document hex
//     7b7d0d
//
// The line end before each `#part`, and the last one, belong to no part.

namespace outvote {

struct CasePart {
  std::string name;
  Bytes text;

  bool operator==(const CasePart&) const = default;
};
using CaseParts = std::vector<CasePart>;

inline constexpr BytesView parts_mark = "#outvote parts\n";

/// Letters, digits and `_`, with no digit first, so that it can name a parameter in any language.
bool is_part_name(std::string_view name);

/// The one spelling of these parts. A text is in hex only if an editor could damage it, or it holds
/// what looks like a heading.
Bytes join_parts(const CaseParts& parts);

/// Nothing unless `input` is well formed.
std::optional<CaseParts> split_parts(BytesView input);

/// As `split_parts`, but throws an Error of the form "ORIGIN:LINE: cause".
CaseParts parse_parts(BytesView input, std::string_view origin);

/// Null if there is none of that name.
const Bytes* find_part(const CaseParts& parts, std::string_view name);

}  // namespace outvote
