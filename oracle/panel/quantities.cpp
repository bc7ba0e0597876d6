#include "oracle/panel/quantities.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "core/model/error.h"

namespace outvote {
namespace {

constexpr std::string_view numerals = "0123456789.";

struct Unit {
  std::string_view name;
  double factor;
};

constexpr std::array<Unit, 8> nanoseconds_in{{{"ns", 1},
                                              {"us", 1e3},
                                              {"ms", 1e6},
                                              {"s", 1e9},
                                              {"m", 60e9},
                                              {"min", 60e9},
                                              {"h", 3600e9},
                                              {"d", 86400e9}}};
constexpr double longest_duration = 365 * 86400e9;

constexpr std::array<Unit, 8> bytes_in{{{"", 1},
                                        {"b", 1},
                                        {"kb", 1e3},
                                        {"mb", 1e6},
                                        {"gb", 1e9},
                                        {"kib", 0x1p10},
                                        {"mib", 0x1p20},
                                        {"gib", 0x1p30}}};
constexpr double largest_size = 0x1p40;

std::string_view take(std::string_view& text, std::size_t count) {
  std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  while (taken.starts_with(' ')) taken.remove_prefix(1);
  while (taken.ends_with(' ')) taken.remove_suffix(1);
  return taken;
}

template <typename Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Removes a number and its unit from the start of `text`.
std::optional<double> take_amount(std::string_view& text, std::span<const Unit> units) {
  const auto number = whole_text_as<double>(take(text, text.find_first_not_of(numerals)));
  std::string name(take(text, text.find_first_of(numerals)));
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (const Unit& unit : units) {
    if (number && unit.name == name) return *number * unit.factor;
  }
  return std::nullopt;
}

/// Digits past the ninth are dropped, so that both terms fit and 0.6666666666666666 admits 2/3.
std::optional<Fraction> decimal_fraction(std::string_view text) {
  const bool percent = text.ends_with('%');
  if (percent) text.remove_suffix(1);
  const std::string_view whole = take(text, text.find('.'));
  take(text, 1);
  if (text.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  const std::string_view decimals = text.substr(0, percent ? 7 : 9);
  const auto numerator = whole_text_as<std::uint32_t>(std::string(whole).append(decimals));
  if (!numerator) return std::nullopt;
  Fraction fraction{*numerator, percent ? 100U : 1U};
  for (std::size_t place = 0; place < decimals.size(); ++place) fraction.denominator *= 10;
  return fraction;
}

std::optional<Fraction> common_fraction(std::string_view text) {
  const auto numerator = whole_text_as<std::uint32_t>(take(text, text.find('/')));
  take(text, 1);
  const auto denominator = whole_text_as<std::uint32_t>(take(text, text.size()));
  if (!numerator || !denominator || *denominator == 0) return std::nullopt;
  return Fraction{*numerator, *denominator};
}

}  // namespace

std::chrono::nanoseconds parse_duration(std::string_view text) {
  double total = 0;
  std::string_view rest = text;
  do {
    const std::optional<double> amount = take_amount(rest, nanoseconds_in);
    if (!amount) {
      throw Error(fmt::format(
          R"("{}" is not a duration: give a number and a unit, as in "500ms", "2s" or "1h30m")",
          text));
    }
    total += *amount;
  } while (!rest.empty());
  if (total < 1 || total > longest_duration) {
    throw Error(fmt::format(R"(the duration "{}" must be more than 0 and at most a year)", text));
  }
  return std::chrono::nanoseconds(std::llround(total));
}

std::size_t parse_size(std::string_view text) {
  std::string_view rest = text;
  const std::optional<double> bytes = take_amount(rest, bytes_in);
  if (!bytes || !rest.empty()) {
    throw Error(fmt::format(
        R"("{}" is not a size: give bytes, or a number and a unit, as in "64kB" or "16MiB")",
        text));
  }
  if (*bytes < 1 || *bytes > largest_size) {
    throw Error(fmt::format(R"(the size "{}" must be between 1 byte and 1024GiB)", text));
  }
  return static_cast<std::size_t>(std::llround(*bytes));
}

Fraction parse_fraction(std::string_view text) {
  const bool has_slash = text.find('/') != std::string_view::npos;
  const std::optional<Fraction> share = has_slash ? common_fraction(text) : decimal_fraction(text);
  if (!share) {
    throw Error(fmt::format(R"("{}" is not a fraction: write it as "2/3", 0.75 or "75%")", text));
  }
  const std::uint32_t divisor = std::gcd(share->numerator, share->denominator);
  return {share->numerator / divisor, share->denominator / divisor};
}

}  // namespace outvote
