#pragma once

#include <string>

#include "core/model/bytes.h"

// Lines that may stand before an answer's value, and say how it is compared. Their order is that of
// the fields of MarkedValue.

namespace outvote {

/// An adapter starts its value with this if the spec leaves the order open for this input.
inline constexpr BytesView unordered_mark = "#outvote unordered\n";

/// For a member with `omits`, a JSON array of those pointers follows this, to the end of the line.
inline constexpr BytesView omits_mark = "#outvote omits ";
/// The first line of a reply to `cover`.
inline constexpr BytesView coverage_mark = "#outvote coverage";

/// What an HTTP transport puts first, if the panel compares statuses.
inline Bytes status_line(int code) {
  return "HTTP " + std::to_string(code) + "\n";
}

/// Its views point into the value.
struct MarkedValue {
  BytesView status;  ///< Such as "HTTP 201". Empty if there is none.
  BytesView omits;   ///< Such as `["/origin"]`. Empty if there is none.
  bool unordered = false;
  BytesView body;

  static MarkedValue of(BytesView value, bool may_have_status = true) {
    constexpr std::size_t status_size = 8;
    MarkedValue marked{.body = value};
    if (may_have_status && value.starts_with("HTTP ") && value.find('\n') == status_size) {
      marked.status = value.substr(0, status_size);
      marked.body.remove_prefix(status_size + 1);
    }
    if (const std::size_t end =
            marked.body.starts_with(omits_mark) ? marked.body.find('\n') : BytesView::npos;
        end != BytesView::npos) {
      marked.omits = marked.body.substr(omits_mark.size(), end - omits_mark.size());
      marked.body.remove_prefix(end + 1);
    }
    marked.unordered = marked.body.starts_with(unordered_mark);
    if (marked.unordered) marked.body.remove_prefix(unordered_mark.size());
    return marked;
  }
};

inline Bytes without_unordered_mark(BytesView value) {
  Bytes rest(value);
  if (const MarkedValue marked = MarkedValue::of(value); marked.unordered) {
    rest.erase(value.size() - marked.body.size() - unordered_mark.size(), unordered_mark.size());
  }
  return rest;
}

}  // namespace outvote
