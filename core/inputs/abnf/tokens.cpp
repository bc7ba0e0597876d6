#include <algorithm>

#include "core/inputs/abnf/grammar.h"
#include "core/inputs/abnf/reader.h"
#include "core/model/bytes.h"

namespace outvote::abnf {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view blanks = " \t\f\v\r";
constexpr std::string_view no_break_space = "\xc2\xa0";  // Comes with text copied from a web page.
constexpr std::uint32_t tab_width = 8;

bool is_digit(char each) {
  return each >= '0' && each <= '9';
}

/// Such as "Bray    Standards Track    [Page 5]". No rule can end so, but its comment could.
bool is_footer(std::string_view line) {
  constexpr std::string_view page = "[Page ";
  const std::size_t at = line.rfind(page);
  if (at == std::string_view::npos || line.find(';') != std::string_view::npos) return false;
  const std::size_t end = line.find_first_not_of(digits, at + page.size());
  return end != std::string_view::npos && end > at + page.size() && line.substr(end) == "]";
}

/// Such as "RFC 8259    JSON    December 2017".
bool is_header(std::string_view line) {
  if (line.starts_with("Internet-Draft  ")) return line.find('=') == std::string_view::npos;
  constexpr std::string_view rfc = "RFC ";
  if (!line.starts_with(rfc)) return false;
  const std::size_t end = line.find_first_not_of(digits, rfc.size());
  return end != std::string_view::npos && end > rfc.size() && line[end] == ' ';
}

bool is_furniture(std::string_view line) {
  return is_footer(line) || is_header(line) || line.starts_with("<CODE BEGINS>") ||
         line == "<CODE ENDS>";
}

class Tokeniser {
 public:
  explicit Tokeniser(std::string_view text) : rest_(text) {}

  std::vector<Token> run() {
    while (!rest_.empty()) {
      const std::size_t line_size = std::min(rest_.size(), rest_.find('\n'));
      if (is_furniture(trim(rest_.substr(0, line_size), blanks))) rest_.remove_prefix(line_size);
      read_line();
    }
    return std::move(tokens_);
  }

 private:
  void read_line() {
    bool first = true;
    while (!rest_.empty() && rest_[0] != '\n') {
      if (rest_[0] == ';') {
        advance(rest_.find('\n'));
      } else if (blanks.find(rest_[0]) != std::string_view::npos) {
        advance(1);
      } else if (rest_.starts_with(no_break_space)) {
        advance(no_break_space.size());
      } else {
        const auto [kind, size] = next();
        tokens_.push_back({kind, rest_.substr(0, size), line_, column_, first});
        advance(size);
        first = false;
      }
    }
    advance(1);
  }

  /// The kind and size of the token that starts here.
  std::pair<Token::Kind, std::size_t> next() const {
    const char first = rest_[0];
    if (is_letter(first)) return {Token::Kind::name, word_end("-_")};
    if (first == '=') return {Token::Kind::defined_as, rest_.starts_with("=/") ? 2 : 1};
    if (first == '*' || first == '#' || is_digit(first)) {
      return {Token::Kind::repeat, rest_.find_first_not_of("0123456789*#")};
    }
    if (const std::size_t size = string_size()) return {Token::Kind::string, size};
    if (first == '%') return {Token::Kind::number, word_end("-.")};
    if (const std::size_t size = prose_size()) return {Token::Kind::prose, size};
    const std::optional<CodePoint> character = decode_utf8(rest_);
    return {Token::Kind::mark, character ? character->size : 1};
  }

  std::size_t word_end(std::string_view marks) const {
    std::size_t end = 1;
    while (end < rest_.size() && (is_letter(rest_[end]) || is_digit(rest_[end]) ||
                                  marks.find(rest_[end]) != std::string_view::npos)) {
      ++end;
    }
    return end;
  }

  /// 0 if no whole string starts here.
  std::size_t string_size() const {
    const std::string prefix = lower_case(rest_.substr(0, 2));
    const std::size_t quote = prefix == "%s" || prefix == "%i" ? 2 : 0;
    if (!rest_.substr(quote).starts_with('"')) return 0;
    const std::size_t end = rest_.find_first_of("\"\n", quote + 1);
    return end != std::string_view::npos && rest_[end] == '"' ? end + 1 : 0;
  }

  /// 0 if none starts here. RFCs wrap long ones, though ABNF does not allow it.
  std::size_t prose_size() const {
    constexpr std::size_t longest = 1000;
    if (rest_[0] != '<') return 0;
    const std::size_t end = rest_.substr(0, longest).find('>');
    return end == std::string_view::npos ||
                   rest_.substr(0, end).find("\n\n") != std::string_view::npos
               ? 0
               : end + 1;
  }

  void advance(std::size_t size) {
    const std::string_view passed = rest_.substr(0, size);
    for (const char each : passed) {
      const bool continues_character = (static_cast<unsigned char>(each) & 0xc0U) == 0x80;
      if (each == '\n') {
        ++line_;
        column_ = 0;
      } else if (each == '\t') {
        column_ += tab_width - column_ % tab_width;
      } else if (each != '\f' && !continues_character) {
        ++column_;
      }
    }
    rest_.remove_prefix(passed.size());
  }

  std::string_view rest_;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenise(std::string_view text) {
  return Tokeniser(text).run();
}

}  // namespace outvote::abnf
