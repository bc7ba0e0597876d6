#include "core/secrets/guess.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace outvote {
namespace {

constexpr std::array secret_endings = {
    "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL",    "CREDENTIALS", "APIKEY",
    "_KEY",  "_PASS",  "_PWD",     "_PAT",   "_AUTH",      "AUTHORIZATION", "COOKIE"};
constexpr std::array secret_words = {"_TOKEN_", "_SECRET_", "_PASSWORD_", "_API_KEY_"};
/// These say where a secret is, or which one is meant.
constexpr std::array plain_endings = {"_FILE", "_PATH", "_DIR", "_URL", "_NAME", "_ID"};

std::string_view password_in_url(std::string_view text) {
  const std::size_t scheme_end = text.find("://");
  if (scheme_end == text.npos) return {};
  text.remove_prefix(scheme_end + 3);
  text = text.substr(0, text.find_first_of("/?#"));
  const std::size_t colon = text.find(':');
  const std::size_t at = text.rfind('@');
  return colon < at && at != text.npos ? text.substr(colon + 1, at - colon - 1) : "";
}

std::string_view without_scheme(std::string_view value) {
  for (const std::string_view scheme : {"Bearer ", "Basic ", "Token ", "token "}) {
    if (value.starts_with(scheme)) return value.substr(scheme.size());
  }
  return value;
}

}  // namespace

bool names_a_secret(std::string_view name) {
  std::string upper = "_";
  for (const unsigned char c : name) upper += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  const auto ends = [&](std::string_view ending) { return upper.ends_with(ending); };
  const auto holds = [&](std::string_view word) { return upper.find(word) != upper.npos; };
  if (upper == "_PWD" || std::ranges::any_of(plain_endings, ends)) return false;
  return std::ranges::any_of(secret_endings, ends) || std::ranges::any_of(secret_words, holds);
}

std::string_view guess_secret(std::string_view name, std::string_view value) {
  const std::string_view guess =
      names_a_secret(name) ? without_scheme(value) : password_in_url(value);
  return guess.size() < shortest_secret ? "" : guess;
}

std::vector<NamedValue> named_values(std::span<const std::string> arguments) {
  std::vector<NamedValue> found;
  const auto add = [&](std::string_view name, std::string_view value) {
    name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
    value.remove_prefix(std::min(value.find_first_not_of(' '), value.size()));
    const bool is_placeholder = value.starts_with('{') && value.ends_with('}');
    if (!value.empty() && !is_placeholder) found.push_back({name, value});
  };
  std::string_view flag;
  for (const std::string_view argument : arguments) {
    if (!argument.starts_with('-')) add(flag.empty() ? "argument" : flag, argument);
    flag = argument.starts_with('-') && argument.find('=') == argument.npos ? argument : "";
    const std::size_t end = argument.find_first_of("=: ");
    if (end != argument.npos && argument[end] != ' ')
      add(argument.substr(0, end), argument.substr(end + 1));
    // The parameters of a URL.
    std::string_view rest = argument.substr(0, argument.find('#'));
    for (std::size_t mark = rest.find('?'); mark != rest.npos; mark = rest.find('&')) {
      rest.remove_prefix(mark + 1);
      const std::string_view pair = rest.substr(0, rest.find('&'));
      const std::size_t equals = pair.find('=');
      if (equals != pair.npos) add(pair.substr(0, equals), pair.substr(equals + 1));
    }
  }
  return found;
}

}  // namespace outvote
