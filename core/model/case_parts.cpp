#include "core/model/case_parts.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/byte_class.h"
#include "core/model/error.h"

namespace outvote {
namespace {

constexpr BytesView heading = "\n#part ";
constexpr BytesView hex_word = " hex";

bool is_plain_part(BytesView text) {
  const auto is_control = [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; };
  return std::ranges::none_of(text, is_control) && !text.starts_with(heading.substr(1)) &&
         text.find(heading) == BytesView::npos && is_utf8(text);
}

/// Gives the cause of a failure, which lies at the start of `rest`; or nothing.
std::string_view read_parts(BytesView& rest, CaseParts& parts) {
  if (!rest.starts_with(parts_mark))
    return "a case with parts starts with the line '#outvote parts'";
  rest.remove_prefix(parts_mark.size() - 1);
  if (rest.ends_with('\n')) rest.remove_suffix(1);
  while (rest.starts_with("\n\n")) rest.remove_prefix(1);
  if (!rest.starts_with(heading)) return "a part starts with a line such as '#part query'";
  while (!rest.empty()) {
    const BytesView section = rest.substr(0, rest.find(heading, 1)).substr(heading.size());
    BytesView name = section.substr(0, section.find('\n'));
    Bytes text(section.substr(std::min(section.size(), name.size() + 1)));
    name = name.substr(0, name.find_last_not_of(" \t") + 1);
    if (name.ends_with(hex_word)) {
      name.remove_suffix(hex_word.size());
      std::erase_if(text, [](char c) { return c == '\n' || c == ' '; });
      std::optional<Bytes> bytes = from_hex(text);
      if (!bytes) return "this part must be pairs of hex digits";
      text = std::move(*bytes);
    }
    if (!is_part_name(name)) return "a part's name is made of letters, digits and _";
    if (find_part(parts, name) != nullptr) return "an earlier part has the same name";
    parts.push_back({std::string(name), std::move(text)});
    rest.remove_prefix(heading.size() + section.size());
  }
  return {};
}

}  // namespace

bool is_part_name(std::string_view name) {
  return !name.empty() && class_of(name[0]) != ByteClass::digit &&
         std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_'; });
}

Bytes join_parts(const CaseParts& parts) {
  Bytes input(parts_mark);
  for (const auto& [name, text] : parts) {
    input.append(heading.substr(1)).append(name);
    if (is_plain_part(text)) {
      input.append("\n").append(text);
    } else {
      append_hex(input.append(hex_word).append("\n"), text);
    }
    input += '\n';
  }
  return input;
}

std::optional<CaseParts> split_parts(BytesView input) {
  CaseParts parts;
  return read_parts(input, parts).empty() ? std::optional(std::move(parts)) : std::nullopt;
}

CaseParts parse_parts(BytesView input, std::string_view origin) {
  CaseParts parts;
  BytesView rest = input;
  const std::string_view cause = read_parts(rest, parts);
  if (cause.empty()) return parts;
  const std::size_t offset = rest.data() - input.data();
  const auto line = 1 + std::ranges::count(input.substr(0, offset == 0 ? 0 : offset + 1), '\n');
  throw Error(fmt::format("{}:{}: {}", origin, line, cause));
}

const Bytes* find_part(const CaseParts& parts, std::string_view name) {
  const auto found = std::ranges::find(parts, name, &CasePart::name);
  return found == parts.end() ? nullptr : &found->text;
}

}  // namespace outvote
