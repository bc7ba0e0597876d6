#include "oracle/panel/table.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "core/model/files.h"
#include "core/model/nearest.h"
#include "core/model/regex.h"
#include "oracle/panel/quantities.h"

namespace outvote {
namespace {

template <typename Value>
std::string spelled_out(const Value& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

void read_scalar(const toml::node& node, Setting& out) {
  using Type = Setting::Type;
  if (const auto* string = node.as_string()) {
    out.type = Type::string;
    out.text = string->get();
  } else if (const auto* integer = node.as_integer()) {
    out.type = Type::integer;
    out.text = std::to_string(integer->get());
  } else if (const auto* real = node.as_floating_point()) {
    out.type = Type::real;
    out.text = fmt::format("{}", real->get());
  } else if (const auto* boolean = node.as_boolean()) {
    out.type = Type::boolean;
    out.text = boolean->get() ? "true" : "false";
  } else {
    out.type = Type::date;
    if (const auto* date = node.as_date()) out.text = spelled_out(date->get());
    if (const auto* time = node.as_time()) out.text = spelled_out(time->get());
    if (const auto* moment = node.as_date_time()) out.text = spelled_out(moment->get());
  }
}

Setting convert(const toml::node& node, std::string_view key, const std::string& file) {
  Setting out{std::string(key), fmt::format("{}:{}", file, node.source().begin.line)};
  if (const toml::array* array = node.as_array()) {
    out.type = Setting::Type::list;
    for (const toml::node& item : *array) out.children.push_back(convert(item, key, file));
  } else if (const toml::table* table = node.as_table()) {
    std::vector<std::pair<std::string_view, const toml::node*>> entries;
    for (const auto& [name, value] : *table) entries.emplace_back(name.str(), &value);
    std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
      return a.second->source().begin < b.second->source().begin;
    });
    for (const auto& [name, value] : entries) out.children.push_back(convert(*value, name, file));
  } else {
    read_scalar(node, out);
  }
  return out;
}

/// toml++ limits the nesting of lists and inline tables, but not that of dotted names, and then
/// overflows the stack.
void check_dotted_names(std::string_view text, const std::string& origin) {
  constexpr std::size_t most_parts = 16;
  // Strings and comments are tokens too, so that the dots in them are passed over.
  static const Regex token(R"re("""(?s:\\.|[^\\])*?"{3,5}|'''(?s:.)*?'{3,5})re"
                           R"re(|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|[.,=\n])re");
  std::size_t parts = 1;
  for (const std::string_view found : token.find_all(text)) {
    if (found.size() == 1 && found != ".") parts = 1;
    if (found != "." || ++parts <= most_parts) continue;
    throw Error(fmt::format("{}:{}: a dotted name may have at most {} parts", origin,
                            1 + std::count(text.begin(), found.begin(), '\n'), most_parts));
  }
}

std::string_view describe(Setting::Type type) {
  constexpr std::array<std::string_view, 7> descriptions{
      "a string",       "a whole number", "a decimal number", "a boolean",
      "a date or time", "a list",         "a table"};
  return descriptions.at(static_cast<std::size_t>(type));
}

std::string quoted_list(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) {
    list += list.empty() ? "\"" : ", \"";
    for (const char c : word) {
      if (c == '"' || c == '\\') list += '\\';
      list += c;
    }
    list += '"';
  }
  return list;
}

/// Splits much as a shell would, only to show the user what to write.
std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (const char c : line) {
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  return words;
}

}  // namespace

void Setting::fail(std::string_view cause) const {
  throw Error(fmt::format("{}: {}", origin, cause));
}

void Setting::expect(Type wanted, std::string_view description) const {
  if (type != wanted) fail(fmt::format("{} must be {}, not {}", key, description, describe(type)));
}

void Setting::fail_choice(const std::vector<std::string>& words) const {
  fail(fmt::format("{} must be one of {}, not \"{}\"", key, quoted_list(words), text));
}

const std::string& Setting::string() const {
  expect(Type::string, "a string in quotes");
  return text;
}

const std::string& Setting::label() const {
  if (string().empty()) fail(fmt::format("{} must not be empty", key));
  if (std::any_of(text.begin(), text.end(),
                  [](unsigned char c) { return c < 0x20 || c == 0x7f; })) {
    fail(fmt::format("{} must not hold a control character", key));
  }
  return text;
}

bool Setting::boolean() const {
  expect(Type::boolean, "true or false");
  return text == "true";
}

std::int64_t Setting::integer(std::int64_t least, std::int64_t most) const {
  expect(Type::integer, "a whole number");
  const std::int64_t value = std::stoll(text);
  if (value < least || value > most) {
    fail(fmt::format("{} must be from {} to {}, not {}", key, least, most, value));
  }
  return value;
}

std::chrono::nanoseconds Setting::duration() const {
  expect(Type::string, R"(a duration with its unit, such as "2s")");
  return check([&] { return parse_duration(text); });
}

std::size_t Setting::size() const {
  if (type != Type::integer) expect(Type::string, R"(a size, such as 4096 or "16MiB")");
  return check([&] { return parse_size(text); });
}

std::vector<std::string> Setting::command() const {
  if (type == Type::string) {
    fail(fmt::format("{0} must be a list of arguments, since no shell reads it: write {0} = [{1}]",
                     key, quoted_list(split_words(text))));
  }
  expect(Type::list, "a list of arguments");
  std::vector<std::string> arguments;
  for (const Setting& argument : children) {
    if (argument.type != Type::string) {
      argument.fail(fmt::format("each argument of {} must be a string in quotes", key));
    }
    if (argument.text.find('\0') != std::string::npos) {
      argument.fail(fmt::format("an argument of {} cannot hold a NUL", key));
    }
    arguments.push_back(argument.text);
  }
  if (arguments.empty() || arguments.front().empty()) fail(fmt::format("{} names no program", key));
  return arguments;
}

std::filesystem::path Setting::existing_path(const std::filesystem::path& folder) const {
  std::filesystem::path path = folder / label();
  std::error_code error;
  if (!std::filesystem::exists(path, error)) {
    fail(fmt::format("{}: {}: {}", key, path.string(),
                     error ? error.message() : "no such file or folder"));
  }
  return path;
}

std::filesystem::path Setting::existing_file(const std::filesystem::path& folder) const {
  std::filesystem::path path = existing_path(folder);
  if (std::filesystem::is_directory(path)) {
    fail(fmt::format("{}: {} is a folder, not a file", key, path.string()));
  }
  return path;
}

Table Setting::table() const {
  expect(Type::table, "a table");
  return Table(*this);
}

std::vector<Setting> Setting::items() const {
  return type == Type::list ? children : std::vector<Setting>{*this};
}

Table Table::read(const std::filesystem::path& file) {
  return parse(read_text_file(file), file.string());
}

Table Table::parse(std::string_view text, const std::string& origin) {
  check_dotted_names(text, origin);
  try {
    return Table(convert(toml::parse(text), "", origin));
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: not valid TOML: {}", origin, error.source().begin.line,
                            error.description()));
  }
}

void Table::allow_only(const std::vector<std::string>& keys, std::string_view where) const {
  for (const Setting& setting : settings()) {
    if (std::find(keys.begin(), keys.end(), setting.key) != keys.end()) continue;
    setting.fail(fmt::format(R"(unknown key "{}" in {}; the nearest is "{}")", setting.key, where,
                             nearest(setting.key, keys)));
  }
}

const Setting* Table::find(std::string_view key) const {
  for (const Setting& setting : settings()) {
    if (setting.key == key) return &setting;
  }
  return nullptr;
}

const Setting& Table::require(std::string_view key) const {
  const Setting* setting = find(key);
  if (setting == nullptr) {
    fail(fmt::format("{} lacks the key \"{}\"", self_.key.empty() ? "the file" : self_.key, key));
  }
  return *setting;
}

Table Table::section(std::string_view key) const {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->table() : Table({std::string(key), origin()});
}

std::vector<Setting> Table::items(std::string_view key) const {
  const Setting* setting = find(key);
  return setting != nullptr ? setting->items() : std::vector<Setting>();
}

std::vector<std::string> Table::labels(std::string_view key) const {
  std::vector<std::string> list;
  for (const Setting& item : items(key)) list.push_back(item.label());
  return list;
}

void Table::set(Setting setting) {
  std::erase_if(self_.children, [&](const Setting& other) { return other.key == setting.key; });
  self_.children.push_back(std::move(setting));
}

}  // namespace outvote
