#include "core/reduce/tokens.h"
#include "core/model/byte_class.h"

#include <algorithm>

namespace outvote {
namespace {

constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

bool is_space(char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

bool is_word(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

std::size_t token_end(BytesView text, std::size_t begin) {
  std::size_t end = begin + 1;
  if (text[begin] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    return end < text.size() ? end + 1 : begin + 1;
  }
  for (const auto alike : {is_word, is_space}) {
    while (alike(text[begin]) && end < text.size() && alike(text[end])) ++end;
  }
  return end;
}

/// A block whose closing bracket is still to come.
struct OpenBlock {
  std::size_t index;
  char closer;
  std::size_t item_begin;
  std::size_t part_begin;
};

void add_piece(BytesView text, std::size_t& begin, std::size_t end, std::vector<Range>& pieces) {
  if (const Range piece = trimmed(text, {begin, end}); piece.size() > 0) pieces.push_back(piece);
  begin = end + 1;
}

}  // namespace

BytesView character_at(BytesView text, std::size_t at) {
  return text.substr(at, decode_utf8(text.substr(at)).value_or(CodePoint{0, 1}).size);
}

Range trimmed(BytesView text, Range range) {
  while (range.size() > 0 && is_space(text[range.begin])) ++range.begin;
  while (range.size() > 0 && is_space(text[range.end - 1])) --range.end;
  return range;
}

std::vector<Range> tokens_of(BytesView text) {
  std::vector<Range> tokens;
  for (std::size_t at = 0; at < text.size(); at = tokens.back().end) {
    tokens.push_back({at, token_end(text, at)});
  }
  return tokens;
}

std::vector<Range> lines_of(BytesView text) {
  std::vector<Range> lines;
  for (std::size_t at = 0; at < text.size(); at = lines.back().end) {
    lines.push_back({at, std::min(text.find('\n', at), text.size() - 1) + 1});
  }
  return lines;
}

std::vector<Brackets> blocks_of(BytesView text) {
  std::vector<Brackets> blocks;
  std::vector<OpenBlock> open;
  for (const Range token : tokens_of(text)) {
    const char c = text[token.begin];
    if (const std::size_t kind = openers.find(c); kind != std::string_view::npos) {
      blocks.push_back({.whole = {token.begin, token.begin}, .depth = open.size()});
      open.push_back({blocks.size() - 1, closers[kind], token.end, token.end});
      continue;
    }
    if (open.empty() || (c != ',' && c != ':' && c != open.back().closer)) continue;
    Brackets& block = blocks[open.back().index];
    add_piece(text, open.back().part_begin, token.begin, block.parts);
    if (c != ':') add_piece(text, open.back().item_begin, token.begin, block.items);
    if (c != open.back().closer) continue;
    block.whole.end = token.end;
    open.pop_back();
  }
  std::erase_if(blocks, [](const Brackets& block) { return block.whole.size() == 0; });
  return blocks;
}

Range word_around(BytesView text, std::size_t at) {
  const bool is_number = class_of(text[at]) == ByteClass::digit;
  const auto belongs = [&](char byte) {
    return is_number ? class_of(byte) == ByteClass::digit : is_alphanumeric(byte);
  };
  Range word{at, at + 1};
  while (word.begin > 0 && belongs(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && belongs(text[word.end])) ++word.end;
  return word;
}

}  // namespace outvote
