#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace outvote {

/// `from` must not be empty. What is put in is not searched again.
inline void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::size_t found = text.find(from);
  if (found == std::string::npos) return;
  std::string result;
  std::size_t copied = 0;
  for (; found != std::string::npos; found = text.find(from, copied)) {
    result.append(text, copied, found - copied).append(to);
    copied = found + from.size();
  }
  text = std::move(result.append(text, copied));
}

}  // namespace outvote
