#include "core/inputs/dictionary.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"

namespace outvote {
namespace {

Bytes unescape(std::string_view text) {
  Bytes token;
  while (!text.empty()) {
    std::size_t size = 1;
    if (text[0] != '\\') {
      token += text[0];
    } else if (text.starts_with("\\\\") || text.starts_with("\\\"")) {
      token += text[1];
      size = 2;
    } else if (text.starts_with("\\x") && text.size() >= 4 &&
               append_from_hex(token, text.substr(2, 2))) {
      size = 4;
    } else {
      throw Error(R"(a backslash must start \\, \" or \xNN)");
    }
    text.remove_prefix(size);
  }
  return token;
}

Bytes parse_entry(std::string_view line) {
  const std::size_t open = line.find('"');
  if (open == std::string_view::npos || open + 1 == line.size() || !line.ends_with('"')) {
    throw Error(R"(expected "token" or name="token", in straight double quotes)");
  }
  return unescape(line.substr(open + 1, line.size() - open - 2));
}

}  // namespace

std::vector<Bytes> parse_dictionary(std::string_view text, std::string_view origin,
                                    const std::function<void(std::string_view)>& warn) {
  std::vector<Bytes> tokens;
  std::vector<std::string> problems;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_until(text, '\n'));
    if (line.empty() || line.starts_with('#')) continue;
    try {
      if (Bytes token = parse_entry(line); !token.empty()) tokens.push_back(std::move(token));
    } catch (const Error& error) {
      problems.push_back(fmt::format("{}:{}: {}", origin, number, error.what()));
    }
  }
  // Then it is some other kind of file.
  if (tokens.empty() && !problems.empty()) throw Error(problems.front());
  for (const std::string& problem : problems) warn(problem + "; the line is left out");
  return tokens;
}

}  // namespace outvote
