#include <algorithm>
#include <limits>

#include "core/json/document.h"
#include "core/json/escape.h"
#include "core/json/number.h"

namespace outvote::json {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_space(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

bool stands_for_itself(char c) {
  return c != '"' && c != '\\' && static_cast<unsigned char>(c) >= 0x20;
}

}  // namespace

/// Recursive descent. No rule takes a NUL, so the one that ends a std::string stops every loop.
class Document::Parser {
 public:
  Parser(Document& document, Dialect dialect)
      : document_(document),
        dialect_(dialect),
        start_(document.text_.data()),
        end_(start_ + document.text_.size()),
        at_(start_) {}

  bool parse_text() {
    if (!parse_value({}, 0)) return false;
    skip_space();
    return at_ == end_ || fail("expected the end of the text");
  }

  std::optional<std::vector<std::string_view>> split(std::string_view text) {
    std::vector<std::string_view> values;
    for (skip_space(); at_ != end_; skip_space()) {
      const char* first = at_;
      const bool is_bare = *at_ != '[' && *at_ != '{' && *at_ != '"';
      document_.nodes_.clear();
      if (!parse_value({}, 0) || (is_bare && at_ != end_ && !is_space(*at_))) return std::nullopt;
      values.push_back(text.substr(first - start_, at_ - first));
    }
    return values;
  }

 private:
  bool parse_value(Span key, std::size_t depth) {
    skip_space();
    const std::size_t index = document_.nodes_.size();
    document_.nodes_.emplace_back();
    const char* first = at_;
    Kind kind = Kind::string;
    Span text;
    if (*at_ == '"') {
      if (!parse_string(text)) return false;
    } else {
      const bool opens = *at_ == '[' || *at_ == '{';
      if (!(opens ? parse_container(kind, depth) : parse_word(kind))) return false;
      text = span(first, at_);
    }
    document_.nodes_[index] = {text, key, static_cast<std::uint32_t>(document_.nodes_.size()),
                               kind};
    return true;
  }

  bool parse_container(Kind& kind, std::size_t depth) {
    if (depth == max_depth) return fail(too_deep_cause);
    const bool is_object = *at_++ == '{';
    kind = is_object ? Kind::object : Kind::array;
    const char close = is_object ? '}' : ']';
    skip_space();
    if (take(close)) return true;
    do {
      Span key;
      if (is_object && !parse_key(key)) return false;
      if (!parse_value(key, depth + 1)) return false;
      skip_space();
    } while (take(','));
    return take(close) || fail(is_object ? "expected ',' or '}'" : "expected ',' or ']'");
  }

  bool parse_key(Span& key) {
    skip_space();
    if (*at_ != '"') return fail("expected a key in double quotes");
    Span quoted;
    if (!parse_string(quoted)) return false;
    key = {quoted.start + 1, quoted.size - 2};
    skip_space();
    return take(':') || fail("expected ':'");
  }

  /// Respells the string where it lies. It never grows, and spaces fill what it leaves free, so
  /// the text of the containers around it is still JSON.
  bool parse_string(Span& quoted) {
    const char* first = at_++;
    while (stands_for_itself(*at_)) ++at_;
    char* out = at_;
    while (*at_ != '"') {
      if (stands_for_itself(*at_)) {
        *out++ = *at_++;
      } else if (*at_ != '\\') {
        return fail(at_ == end_ ? "a string is not closed" : "a control character in a string");
      } else if (!respell_escape(out)) {
        return fail("a malformed escape");
      }
    }
    *out++ = *at_++;
    std::fill(out, at_, ' ');
    quoted = span(first, out);
    return true;
  }

  bool respell_escape(char*& out) {
    const std::optional<CodePoint> escaped = read_escape(rest());
    if (!escaped) return false;
    std::string spelling;
    append_escaped(spelling, escaped->value);
    out = std::copy(spelling.begin(), spelling.end(), out);
    at_ += escaped->size;
    return true;
  }

  bool parse_word(Kind& kind) {
    if (is_digit(*at_) || (*at_ == '-' && is_digit(at_[1]))) {
      kind = Kind::number;
      return parse_number();
    }
    kind = *at_ == 'n' ? Kind::null : Kind::boolean;
    if (take("true") || take("false") || take("null")) return true;
    const std::string_view word = rest().substr(0, rest().find_first_of(",]} \t\r\n"));
    kind = Kind::non_finite;
    const bool admitted = dialect_ == Dialect::non_finite && (is_nan(word) || is_infinity(word));
    return (admitted && take(word)) || fail("expected a value");
  }

  bool parse_number() {
    take('-');
    if (!take('0')) take_digits();
    if (take('.') && !take_digits()) return fail("expected a digit");
    if (!take('e') && !take('E')) return true;
    if (!take('+')) take('-');
    return take_digits() || fail("expected a digit");
  }

  bool take_digits() {
    const char* first = at_;
    while (is_digit(*at_)) ++at_;
    return at_ != first;
  }

  bool take(char c) {
    if (*at_ != c) return false;
    ++at_;
    return true;
  }

  bool take(std::string_view word) {
    if (!rest().starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  void skip_space() {
    while (is_space(*at_)) ++at_;
  }

  bool fail(std::string_view cause) {
    document_.problem_ = {static_cast<std::size_t>(at_ - start_), cause};
    return false;
  }

  std::string_view rest() const { return {at_, static_cast<std::size_t>(end_ - at_)}; }

  Span span(const char* first, const char* end) const {
    return {static_cast<std::uint32_t>(first - start_), static_cast<std::uint32_t>(end - first)};
  }

  Document& document_;
  Dialect dialect_;
  char* start_;
  char* end_;
  char* at_;
};

bool Document::parse(std::string_view text, Dialect dialect) {
  if (text.size() >= std::numeric_limits<std::uint32_t>::max()) {
    problem_ = {0, "larger than 4 GiB"};
    return false;
  }
  text_.assign(text);
  nodes_.clear();
  return Parser(*this, dialect).parse_text();
}

std::optional<std::vector<std::string_view>> Document::split(std::string_view text,
                                                             Dialect dialect) {
  problem_ = {};
  if (text.size() >= std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
  text_.assign(text);
  return Parser(*this, dialect).split(text);
}

}  // namespace outvote::json
