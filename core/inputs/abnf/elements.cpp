#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/inputs/abnf/reader.h"

namespace outvote::abnf {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr int deepest_brackets = 100;

std::optional<std::uint32_t> number_in(std::string_view text, int base) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

class ElementParser {
 public:
  ElementParser(Grammar& grammar, std::span<const Token> tokens, Place place,
                std::optional<std::uint32_t> column)
      : grammar_(grammar), rest_(tokens), place_(place), column_(column) {}

  NodeId run() {
    const NodeId body = alternation();
    if (!rest_.empty()) fail(unexpected(take()));
    return body;
  }

 private:
  NodeId alternation() {
    std::vector<NodeId> parts{concatenation()};
    while (take_if("/")) parts.push_back(concatenation());
    return join(Node::Kind::alternation, std::move(parts));
  }

  NodeId concatenation() {
    std::vector<NodeId> parts{repetition()};
    while (!rest_.empty() && !comes("/") && !comes(")") && !comes("]")) {
      check_indentation();
      parts.push_back(repetition());
    }
    return join(Node::Kind::concatenation, std::move(parts));
  }

  /// Otherwise a sentence between two rules would pass for the end of the first.
  void check_indentation() {
    const Token& next = rest_.front();
    if (depth_ > 0 || !column_ || !next.starts_line || next.column > *column_) return;
    if (next.kind == Token::Kind::mark && !comes("(") && !comes("[")) fail(unexpected(take()));
    fail(fmt::format(
        "the line that starts with '{}' begins no rule (NAME = ...), and is not indented to "
        "continue one; put `;` before it if it is a remark",
        take().text));
  }

  NodeId repetition() {
    if (rest_.empty() || rest_.front().kind != Token::Kind::repeat) return element();
    const std::string_view text = take().text;
    const std::size_t star = text.find_first_of("*#");
    const std::uint32_t low = count(text.substr(0, star), 0);
    const std::uint32_t high = star == npos ? low : count(text.substr(star + 1), unbounded);
    if (low > high) fail(fmt::format("the repetition {} has its least count above its most", text));
    const NodeId child = element();
    // Whatever is never repeated need not be defined: RFC 3986 writes `0<pchar>`.
    if (high == 0) return add({.kind = Node::Kind::literal});
    if (text.find('#') != npos) return list(child, low, high);
    return repeated(child, low, high);
  }

  NodeId repeated(NodeId child, std::uint32_t low, std::uint32_t high) {
    return add({.kind = Node::Kind::repetition, .children = {child}, .low = low, .high = high});
  }

  /// HTTP's `#` (RFC 9110, section 5.6.1): items between commas, with optional blanks around those.
  /// A sender writes no empty item, but a recipient must take them.
  NodeId list(NodeId item, std::uint32_t low, std::uint32_t high) {
    const auto literal = [&](char32_t value) {
      return add({.kind = Node::Kind::literal, .values = {value}});
    };
    const auto sequence = [&](std::vector<NodeId> parts) {
      return join(Node::Kind::concatenation, std::move(parts));
    };
    const auto comma = [&] {
      const NodeId blanks =
          repeated(join(Node::Kind::alternation, {literal(' '), literal('\t')}), 0, unbounded);
      return sequence({blanks, literal(','), blanks});
    };
    const bool lenient = grammar_.takes_empty_items;
    NodeId items = item;
    if (high > 1) {
      const NodeId further = sequence({lenient ? repeated(comma(), 1, unbounded) : comma(), item});
      items = sequence(
          {item, repeated(further, std::max(low, 1U) - 1, high == unbounded ? high : high - 1)});
    }
    if (low == 0) items = repeated(items, 0, 1);
    if (!lenient) return items;
    return sequence({repeated(comma(), 0, unbounded), items, repeated(comma(), 0, unbounded)});
  }

  std::uint32_t count(std::string_view text, std::uint32_t otherwise) const {
    if (text.empty()) return otherwise;
    if (text.find_first_of("*#") != npos) fail("a repetition has at most one `*` or `#`");
    const std::optional<std::uint32_t> value = number_in(text, 10);
    if (!value || *value > largest_count) {
      fail(fmt::format("a repetition's count may be at most {}", largest_count));
    }
    return *value;
  }

  NodeId element() {
    if (rest_.empty()) fail("the rule ends where a name, a string, a value or a group must come");
    const Token& token = take();
    switch (token.kind) {
      case Token::Kind::name:
        return add({.kind = Node::Kind::reference, .name = std::string(token.text)});
      case Token::Kind::prose:
        return add({.kind = Node::Kind::prose, .name = std::string(token.text)});
      case Token::Kind::string:
        return string(token.text);
      case Token::Kind::number:
        return number(token.text);
      default:
        break;
    }
    if (token.text == "(") return group("(", ")");
    if (token.text != "[") fail(unexpected(token));
    return add({.kind = Node::Kind::repetition, .children = {group("[", "]")}, .high = 1});
  }

  NodeId group(std::string_view opening, std::string_view closing) {
    if (++depth_ > deepest_brackets) {
      fail(fmt::format("brackets may nest at most {} deep", deepest_brackets));
    }
    const Place opened = place_;
    const NodeId inner = alternation();
    if (!take_if(closing)) {
      grammar_.fail(opened, fmt::format("this '{}' is not closed by a '{}'", opening, closing));
    }
    --depth_;
    return inner;
  }

  NodeId string(std::string_view text) {
    const bool exact = lower_case(text.substr(0, 2)) == "%s";
    text.remove_prefix(text.find('"') + 1);
    text.remove_suffix(1);
    if (std::ranges::any_of(text, [](char each) { return each < ' ' || each > '~'; })) {
      fail("a quoted string holds printable ASCII only; write other characters like %xE9");
    }
    return add({.kind = Node::Kind::literal,
                .values = std::u32string(text.begin(), text.end()),
                .any_case = !exact && std::ranges::any_of(text, is_letter)});
  }

  NodeId number(std::string_view text) {
    const std::string prefix = lower_case(text.substr(0, 2));
    const std::map<std::string, int> bases{{"%b", 2}, {"%d", 10}, {"%x", 16}};
    const auto value = [&](std::string_view digits) {
      const auto read = bases.contains(prefix) ? number_in(digits, bases.at(prefix)) : std::nullopt;
      if (!read) {
        fail(fmt::format("{} is no value: write one like %x41, %d65, %x0D.0A, %x30-39 or %s\"a\"",
                         text));
      }
      return *read;
    };

    std::string_view rest = text.substr(prefix.size());
    if (const std::size_t dash = rest.find('-'); dash != npos) {
      const std::uint32_t low = value(rest.substr(0, dash));
      const std::uint32_t high = value(rest.substr(dash + 1));
      if (low > high) fail(fmt::format("the range {} ends below its start", text));
      return add({.kind = Node::Kind::range, .low = low, .high = high, .name = std::string(text)});
    }
    std::u32string values;
    for (std::size_t dot = 0; dot != npos; rest.remove_prefix(dot + 1)) {
      dot = rest.find('.');
      values.push_back(value(rest.substr(0, dot)));
    }
    return add({.kind = Node::Kind::literal, .name = std::string(text), .values = values});
  }

  NodeId join(Node::Kind kind, std::vector<NodeId> parts) {
    return parts.size() == 1 ? parts.front() : add({.kind = kind, .children = std::move(parts)});
  }

  NodeId add(Node node) {
    node.place = place_;
    return grammar_.add(std::move(node));
  }

  bool comes(std::string_view mark) const { return !rest_.empty() && rest_.front().text == mark; }

  bool take_if(std::string_view mark) {
    if (!comes(mark)) return false;
    take();
    return true;
  }

  const Token& take() {
    const Token& token = rest_.front();
    rest_ = rest_.subspan(1);
    if (place_.line != 0) place_.line = token.line;
    return token;
  }

  [[noreturn]] void fail(std::string_view message) const { grammar_.fail(place_, message); }

  Grammar& grammar_;
  std::span<const Token> rest_;
  Place place_;  ///< Of the last token taken.
  std::optional<std::uint32_t> column_;
  int depth_ = 0;
};

}  // namespace

NodeId parse_elements(Grammar& grammar, std::span<const Token> tokens, Place place,
                      std::optional<std::uint32_t> column) {
  return ElementParser(grammar, tokens, place, column).run();
}

std::string unexpected(const Token& token) {
  const std::string_view text = token.text;
  if (text == "\"") return "this string is not closed on its line";
  if (text == "<") return "this prose value is not closed by a '>'";
  if (text == "|") return "ABNF separates alternatives with '/', not '|'";
  if (text == ":") return "unexpected ':'; ABNF defines a rule with a plain '='";
  if (text == "'" || text == "“" || text == "”") return "ABNF writes strings in plain \"quotes\"";
  if (token.kind == Token::Kind::defined_as) {
    return "unexpected '='; a rule starts on a line of its own, with its name alone before the '='";
  }
  const auto first = static_cast<unsigned char>(text.front());
  if (first < ' ' || first == 0x7f || !is_utf8(text)) {
    return fmt::format("unexpected byte 0x{:02x}", first);
  }
  return fmt::format("unexpected '{}'", text);
}

}  // namespace outvote::abnf
