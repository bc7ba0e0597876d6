#include "reports/text/diff.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <span>

#include "core/model/bytes.h"

namespace outvote {
namespace {

using Tokens = std::span<const std::string_view>;

/// Past this, everything between the first difference and the last is marked.
constexpr std::size_t most_table_cells = 250'000;

std::size_t token_size(std::string_view text) {
  constexpr std::string_view closer = "›";
  if (const std::size_t end = text.find(closer); text.starts_with("‹") && end < text.size()) {
    return end + closer.size();
  }
  const auto in_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  if (in_word(text.front())) return std::ranges::find_if_not(text, in_word) - text.begin();
  return decode_utf8(text).value_or(CodePoint{0, 1}).size;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    tokens.push_back(text.substr(0, token_size(text)));
    text.remove_prefix(tokens.back().size());
  }
  return tokens;
}

/// Those of `own` that are not in a longest common subsequence.
std::vector<std::string_view> unmatched(Tokens own, Tokens other) {
  if (own.size() * other.size() > most_table_cells) return {own.begin(), own.end()};
  const std::size_t width = other.size() + 1;
  std::vector<std::uint16_t> table((own.size() + 1) * width);
  const auto common = [&](std::size_t i, std::size_t j) -> auto& { return table[i * width + j]; };
  for (std::size_t i = own.size(); i-- > 0;) {
    for (std::size_t j = other.size(); j-- > 0;) {
      common(i, j) = own[i] == other[j] ? common(i + 1, j + 1) + 1
                                        : std::max(common(i + 1, j), common(i, j + 1));
    }
  }
  std::vector<std::string_view> rest;
  for (std::size_t i = 0, j = 0; i < own.size();) {
    if (j < other.size() && own[i] == other[j]) {
      ++i;
      ++j;
    } else if (j < other.size() && common(i + 1, j + 1) == common(i, j)) {
      // Where nothing is lost by it, a token replaces its opposite, so that lists stay aligned.
      rest.push_back(own[i++]);
      ++j;
    } else if (j < other.size() && common(i, j + 1) > common(i + 1, j)) {
      ++j;
    } else {
      rest.push_back(own[i++]);
    }
  }
  return rest;
}

}  // namespace

std::vector<Stretch> differing_stretches(std::string_view text, std::string_view other) {
  const std::vector<std::string_view> own_tokens = tokens_of(text);
  const std::vector<std::string_view> other_tokens = tokens_of(other);
  Tokens own = own_tokens;
  Tokens theirs = other_tokens;
  while (!own.empty() && !theirs.empty() && own.front() == theirs.front()) {
    own = own.subspan(1);
    theirs = theirs.subspan(1);
  }
  while (!own.empty() && !theirs.empty() && own.back() == theirs.back()) {
    own = own.first(own.size() - 1);
    theirs = theirs.first(theirs.size() - 1);
  }

  std::vector<Stretch> stretches;
  for (const std::string_view token : unmatched(own, theirs)) {
    const auto begin = static_cast<std::size_t>(token.data() - text.data());
    if (stretches.empty() || stretches.back().end != begin) stretches.push_back({begin, begin});
    stretches.back().end += token.size();
  }
  return stretches;
}

}  // namespace outvote
