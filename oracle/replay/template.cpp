#include "oracle/replay/template.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/model/error.h"
#include "core/model/nearest.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

using Escape = std::string (*)(std::uint32_t code);

bool needs_no_escape(std::uint32_t code) {
  return code >= ' ' && code <= '~' && code != '"' && code != '\\';
}

std::string escaped(std::uint32_t code, Escape escape) {
  if (needs_no_escape(code)) return {static_cast<char>(code)};
  if (code == '"' || code == '\\') return {'\\', static_cast<char>(code)};
  return code == '\n' ? "\\n" : escape(code);
}

std::string quoted_bytes(BytesView value, Escape escape) {
  std::string out = "\"";
  for (const char c : value) out += escaped(static_cast<std::uint8_t>(c), escape);
  return out + '"';
}

/// A byte that is not UTF-8 becomes the character of that number.
std::string quoted_text(BytesView value, Escape escape) {
  std::string out = "\"";
  while (!value.empty()) {
    const CodePoint point =
        decode_utf8(value).value_or(CodePoint{static_cast<std::uint8_t>(value.front()), 1});
    out += escaped(point.value, escape);
    value.remove_prefix(point.size);
  }
  return out + '"';
}

std::string hex_escape(std::uint32_t code) {
  return fmt::format("\\x{:02x}", code);
}

std::string utf16_escape(std::uint32_t code) {
  if (code < 0x10000) return fmt::format("\\u{:04x}", code);
  const std::uint32_t offset = code - 0x10000;
  return fmt::format("\\u{:04x}\\u{:04x}", 0xd800 + (offset >> 10), 0xdc00 + (offset & 0x3ff));
}

std::string replaced(BytesView value, char from, std::string_view to) {
  std::string out;
  for (const char& c : value) out += c == from ? to : std::string_view(&c, 1);
  return out;
}

/// Octal, since C's hex escapes swallow the digits after them; and no trigraph can form.
std::string c_literal(BytesView value) {
  const Escape octal = [](std::uint32_t code) { return fmt::format("\\{:03o}", code); };
  return replaced(quoted_bytes(value, octal), '?', "\\?");
}

std::string json_literal(BytesView value) {
  return quoted_text(value, utf16_escape);
}

/// Java reads `\u000d` as a line end, even in a string.
std::string java_literal(BytesView value) {
  return quoted_text(value, [](std::uint32_t code) {
    return code < ' ' ? fmt::format("\\{:03o}", code) : utf16_escape(code);
  });
}

std::string rust_text(BytesView value) {
  return quoted_text(value, [](std::uint32_t code) { return fmt::format("\\u{{{:x}}}", code); });
}

std::string go_literal(BytesView value) {
  return quoted_bytes(value, hex_escape);
}

std::string byte_string(BytesView value) {
  return "b" + quoted_bytes(value, hex_escape);
}

std::string shell_word(BytesView value) {
  return "'" + replaced(value, '\'', R"('\'')") + "'";
}

/// Dialects differ on backslashes, so a value that has one is given in hex.
std::string sql_literal(BytesView value) {
  if (printable(value) != value || value.find('\\') != BytesView::npos) {
    return "X'" + to_hex(value) + "'";
  }
  return "'" + replaced(value, '\'', "''") + "'";
}

std::string number_list(BytesView value) {
  std::string out;
  for (const char c : value) {
    out += fmt::format("{}{:#04x}", out.empty() ? "" : ", ", static_cast<std::uint8_t>(c));
  }
  return out;
}

std::string trimmed(BytesView value) {
  return std::string(value.substr(0, value.find_last_not_of(" \t\r\n") + 1));
}

/// One line, which ends neither a block comment nor, by a backslash, goes on into the next.
std::string comment_text(BytesView value) {
  std::string text = printable(value);
  for (std::size_t at = 0; (at = text.find("*/", at)) != std::string::npos;) text.insert(++at, " ");
  return text.ends_with('\\') ? text + "." : text;
}

std::string byte_count(BytesView value) {
  return std::to_string(value.size());
}

using Filter = std::string (*)(BytesView value);

const std::map<std::string, Filter>& filters() {
  static const std::map<std::string, Filter> all = {
      {"bytes", number_list}, {"c", c_literal},        {"comment", comment_text},
      {"go", go_literal},     {"hex", to_hex},         {"js", json_literal},
      {"json", json_literal}, {"python", byte_string}, {"rust", byte_string},
      {"shell", shell_word},  {"size", byte_count},    {"sql", sql_literal},
      {"trim", trimmed},      {"java", java_literal},  {"python_str", python_literal},
      {"rust_str", rust_text}};
  return all;
}

template <typename Value>
const Value& look_up(const std::map<std::string, Value>& table, const std::string& word,
                     std::string_view what) {
  if (const auto found = table.find(word); found != table.end()) return found->second;
  std::vector<std::string> words;
  words.reserve(table.size());
  for (const auto& entry : table) words.push_back(entry.first);
  throw Error(
      fmt::format(R"(unknown {} "{}"; the nearest is "{}")", what, word, nearest(word, words)));
}

std::string evaluate(std::string_view placeholder, const std::map<std::string, Bytes>& values) {
  std::vector<std::string> words(1);
  for (const char c : placeholder) {
    if (c == '|') {
      words.emplace_back();
    } else if (c != ' ') {
      words.back() += c;
    }
  }
  Bytes value = look_up(values, words.front(), "placeholder");
  for (std::size_t at = 1; at < words.size(); ++at) {
    value = look_up(filters(), words[at], "filter")(value);
  }
  return value;
}

/// The size of the placeholder that `text` starts with, braces included; 0 if there is none.
std::size_t placeholder_size(std::string_view text, const std::map<std::string, Bytes>& values) {
  if (!text.starts_with("{{")) return 0;
  const std::size_t end = text.find("}}");
  if (end == std::string_view::npos) return 0;
  const std::string_view inside = text.substr(2, end - 2);
  const std::vector<BytesView> names = pieces_of(inside.substr(0, inside.find('|')), ' ');
  // A part's name may have capitals and digits, but so may what else stands in braces.
  const bool is_name =
      (!names.empty() && values.contains(std::string(names[0]))) ||
      inside.find_first_not_of("abcdefghijklmnopqrstuvwxyz_| ") == std::string_view::npos;
  return is_name && !names.empty() ? end + 2 : 0;
}

/// The size of what is left out at the start of a line: a condition such as `{{#must_refuse}}`, and
/// the rest of the line too unless that value has some text.
std::size_t condition_size(std::string_view line, const std::map<std::string, Bytes>& values) {
  const std::size_t end = line.find("}}");
  if (!line.starts_with("{{#") || end == std::string_view::npos) return 0;
  const auto value = values.find(std::string(line.substr(3, end - 3)));
  if (value == values.end()) return 0;
  return value->second.empty() ? std::min(line.find('\n'), line.size() - 1) + 1 : end + 2;
}

}  // namespace

std::string fill_template(std::string_view text, const std::map<std::string, Bytes>& values,
                          std::string_view origin) {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    if (const std::size_t skipped =
            at == 0 || text[at - 1] == '\n' ? condition_size(text.substr(at), values) : 0) {
      at += skipped;
      continue;
    }
    const std::size_t size = placeholder_size(text.substr(at), values);
    if (size == 0) {
      out += text[at++];
      continue;
    }
    try {
      out += evaluate(text.substr(at + 2, size - 4), values);
    } catch (const Error& error) {
      const auto line = 1 + std::ranges::count(text.substr(0, at), '\n');
      throw Error(fmt::format("{}:{}: {}", origin, line, error.what()));
    }
    at += size;
  }
  return out;
}

std::string python_literal(BytesView value) {
  if (!is_utf8(value)) return byte_string(value);
  return quoted_text(value, [](std::uint32_t code) {
    return code < 0x10000 ? utf16_escape(code) : fmt::format("\\U{:08x}", code);
  });
}

}  // namespace outvote
