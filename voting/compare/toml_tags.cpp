#include "voting/compare/toml_tags.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <optional>

#include "core/json/document.h"
#include "core/json/edit.h"
#include "core/json/escape.h"
#include "core/json/number.h"

namespace outvote::json {
namespace {

namespace chrono = std::chrono;
using Spelling = std::optional<std::string>;

Spelling spell_float(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (text.empty() || end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc::result_out_of_range) {
    std::string nearest;
    append_number(nearest, text, {.as_double = true});
    if (is_infinity(nearest)) value = text.starts_with('-') ? -HUGE_VAL : HUGE_VAL;
  }
  if (std::isnan(value)) return "nan";
  return value == 0 ? "0" : fmt::format("{}", value);
}

/// Reads the parts of an RFC 3339 text, in lower case, from left to right.
class Moment {
 public:
  explicit Moment(std::string_view text) : rest_(text) {}

  Spelling spell(bool has_date, bool has_time, bool has_offset) {
    if (has_date) read_date();
    if (has_date && has_time) expect("t ");
    if (has_time) read_time();
    if (has_offset) read_offset();
    if (!valid_ || !rest_.empty()) return std::nullopt;

    // The seconds take no part in the sum, so that a leap second stays one.
    const auto day = chrono::floor<chrono::days>(minute_);
    const chrono::year_month_day date(day);
    const auto minutes = (minute_ - day).count();
    std::string out;
    if (has_date) {
      out = fmt::format("{:04}-{:02}-{:02}{}", static_cast<int>(date.year()),
                        static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                        has_time ? "T" : "");
    }
    if (has_time) out += fmt::format("{:02}:{:02}:{:02}", minutes / 60, minutes % 60, second_);
    if (milliseconds_ != 0) out += fmt::format(".{:03}", milliseconds_);
    return has_offset ? out + "Z" : out;
  }

 private:
  void read_date() {
    const chrono::year year(number(4, 9999));
    expect("-");
    const chrono::month month(number(2, 12));
    expect("-");
    const chrono::year_month_day date(year, month, chrono::day(number(2, 31)));
    valid_ = valid_ && date.ok();
    if (valid_) minute_ = chrono::sys_days(date);
  }

  void read_time() {
    minute_ += read_minutes();
    if (!take(":")) return;
    second_ = number(2, 60);
    if (!take(".")) return;
    milliseconds_ = 100 * number(1, 9);
    for (int weight = 10; at_digit(); weight /= 10) milliseconds_ += weight * number(1, 9);
  }

  void read_offset() {
    if (take("z")) return;
    const int sign = rest_.starts_with('-') ? -1 : 1;
    expect("+-");
    minute_ -= sign * read_minutes();
  }

  chrono::minutes read_minutes() {
    const chrono::hours hours(number(2, 23));
    expect(":");
    return hours + chrono::minutes(number(2, 59));
  }

  int number(int digits, int most) {
    int value = 0;
    for (; digits > 0 && at_digit(); --digits) {
      value = 10 * value + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    valid_ = valid_ && digits == 0 && value <= most;
    return value;
  }

  bool at_digit() const { return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9'; }

  bool take(std::string_view any_of) {
    if (rest_.find_first_of(any_of) != 0) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(std::string_view any_of) { valid_ = take(any_of) && valid_; }

  std::string_view rest_;
  bool valid_ = true;
  chrono::sys_time<chrono::minutes> minute_;
  int second_ = 0;
  int milliseconds_ = 0;
};

std::string spell_string(std::string_view text) {
  std::string out;
  for (const char c : text) {
    while (c == '\n' && out.ends_with('\r')) out.pop_back();
    out += c;
  }
  return escape(out);
}

Spelling spell(std::string_view type, std::string text) {
  if (type == "string") return spell_string(text);
  std::ranges::transform(text, text.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
  if (type == "float") return spell_float(text);
  if (type == "bool" && (text == "true" || text == "false")) return text;
  if (type == "datetime") return Moment(text).spell(true, true, true);
  if (type == "datetime-local") return Moment(text).spell(true, true, false);
  if (type == "time-local") return Moment(text).spell(false, true, false);
  return std::nullopt;
}

/// Nothing unless it is a tagged value that reads as its type. A table never looks like one, even
/// with the keys `type` and `value`, since its members are not strings.
std::optional<Bytes> respelled(Value object) {
  if (object.kind() != Kind::object) return std::nullopt;
  std::size_t strings = 0;
  for (const Value member : object) {
    if (member.kind() != Kind::string) return std::nullopt;
    ++strings;
  }
  const std::optional<Value> type = object.find("/type");
  const std::optional<Value> value = object.find("/value");
  if (strings != 2 || !type || !value) return std::nullopt;
  const Spelling spelling = spell(type->string(), value->string());
  if (!spelling) return std::nullopt;
  return fmt::format(R"({{"type":{},"value":"{}"}})", type->text(), *spelling);
}

}  // namespace

std::string respell_toml_tags(std::string_view text) {
  Document document;
  if (!document.parse(text)) return std::string(text);
  return write_changed(document.root(), respelled);
}

}  // namespace outvote::json
