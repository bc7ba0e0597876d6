// The only unit that sees toml++, which is slow to compile.

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "core/model/files.h"
#include "oracle/panel/table.h"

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

}  // namespace

Table Table::read(const std::filesystem::path& file) {
  return parse(read_text_file(file), file.string());
}

Table Table::parse(std::string_view text, const std::string& origin) {
  try {
    return Table(convert(toml::parse(text), "", origin));
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: not valid TOML: {}", origin, error.source().begin.line,
                            error.description()));
  }
}

}  // namespace outvote
