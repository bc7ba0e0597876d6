#include "core/inputs/shapes/grammar.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "core/model/byte_class.h"
#include "core/model/error.h"

namespace outvote::shapes {

std::string Grammar::helpers_for(std::string_view body) const {
  std::string text;
  const auto is_used = [&](const std::string& word) {
    return holds_word(body, word) || holds_word(text, word);
  };
  for (const Helper& helper : helpers | std::views::reverse) {
    if (std::ranges::any_of(helper.words, is_used)) text.insert(0, helper.text);
  }
  return text;
}

void Grammar::fail(std::size_t line, const std::string& message) const {
  throw Error(fmt::format("{}:{}: {}", origin, line, message));
}

std::string decimal(Integer value) {
  const std::string digits = std::to_string(static_cast<std::uint64_t>(value < 0 ? -value : value));
  return value < 0 ? "-" + digits : digits;
}

}  // namespace outvote::shapes
