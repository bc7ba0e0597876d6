#include "core/json/portable.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <vector>

namespace outvote::json {
namespace {

/// Some common readers stop at 64 levels, and the template around the value needs a few.
constexpr std::size_t most_levels = 50;
/// Some refuse a number of 1,000 characters.
constexpr std::size_t longest_number = 400;

bool fits_double(std::string_view number) {
  double value = 0;
  return number.size() <= longest_number &&
         std::from_chars(number.data(), number.data() + number.size(), value).ec == std::errc();
}

std::optional<std::string> find_unportable(Value value, std::size_t levels) {
  if (!is_utf8(value.key()) || !is_utf8(value.string())) return "the input has a lone surrogate";
  if (value.kind() == Kind::number && !fits_double(value.text())) {
    return "the input has a number that is too long, or beyond the range of a double";
  }
  if (value.is_container() && levels == most_levels) {
    return fmt::format("the input nests more than {} levels deep", most_levels);
  }
  std::vector<std::string_view> keys;
  for (const Value child : value) {
    if (auto obstacle = find_unportable(child, levels + 1)) return obstacle;
    if (value.kind() == Kind::object) keys.push_back(child.escaped_key());
  }
  std::ranges::sort(keys);
  if (std::ranges::adjacent_find(keys) != keys.end()) return "the input has a duplicate key";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_unportable(Value value) {
  return find_unportable(value, 0);
}

}  // namespace outvote::json
