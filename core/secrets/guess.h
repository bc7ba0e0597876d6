#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace outvote {

/// The mask of anything shorter would garble ordinary answers.
inline constexpr std::size_t shortest_secret = 6;

/// Whether a variable or a header of this name holds a credential, as GITHUB_TOKEN, PGPASSWORD,
/// X-Api-Key and Authorization do.
bool names_a_secret(std::string_view name);

/// The part of `value` that is likely a credential: the password of a URL, or under such a name all
/// but a scheme such as "Bearer". Empty if there is none, or if it is too short.
std::string_view guess_secret(std::string_view name, std::string_view value);

struct NamedValue {
  std::string_view name;
  std::string_view value;
};

/// The values in a command's arguments, each with what names it: `--name VALUE`, `--name=VALUE`,
/// `NAME=VALUE`, `Name: VALUE`, or a URL's `?name=VALUE`. The views point into `arguments`.
std::vector<NamedValue> named_values(std::span<const std::string> arguments);

}  // namespace outvote
