#include "transports/presets/templates/embed.h"

#include <fmt/core.h>

#include "core/json/edit.h"
#include "core/json/escape.h"

namespace outvote::templates {
namespace {

void append_ascii(std::string& out, std::string_view text) {
  while (const std::optional<CodePoint> next = decode_utf8(text)) {
    text.remove_prefix(next->size);
    const std::uint32_t value = next->value;
    if (value < 0x80) {
      out += value == '\n' || value == '\r' ? ' ' : static_cast<char>(value);
    } else if (value < 0x10000) {
      out += fmt::format("\\u{:04x}", value);
    } else {
      out += fmt::format("\\u{:04x}\\u{:04x}", 0xd7c0 + (value >> 10), 0xdc00 + (value & 0x3ff));
    }
  }
}

}  // namespace

void append_string_content(std::string& out, BytesView text) {
  append_ascii(out, json::escape(text));
}

void append_one_line(std::string& out, std::string_view text) {
  // JSON has line ends only between its tokens, and other than ASCII only inside its strings.
  append_ascii(out, text);
}

std::optional<std::string> as_json_object(const CaseParts& parts) {
  std::string members;
  json::Document document;
  for (const auto& [name, text] : parts) {
    if (!document.parse(text)) return std::nullopt;
    json::add_member(members, name, text);
  }
  return "{" + members + "}";
}

}  // namespace outvote::templates
