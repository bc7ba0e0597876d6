#include "oracle/vectors/json_entries.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/json/pointer.h"
#include "core/model/error.h"
#include "core/model/files.h"

namespace outvote {
namespace {

void descend(const JsonEntry& from, std::span<const std::string> steps,
             std::vector<JsonEntry>& out) {
  if (steps.empty()) return out.push_back(from);
  const bool any_depth = steps[0] == "**";
  if (any_depth) descend(from, steps.subspan(1), out);
  const bool is_array = from.own().kind() == json::Kind::array;
  std::size_t index = 0;
  for (const json::Value child : from.own()) {
    const std::string key = is_array ? std::to_string(index++) : child.key();
    if (!any_depth && steps[0] != "*" && steps[0] != key) continue;
    JsonEntry next{from.place, {child}};
    json::append_step(next.place, key);
    next.scopes.insert(next.scopes.end(), from.scopes.begin() + (is_array ? 1 : 0),
                       from.scopes.end());
    descend(next, any_depth ? steps : steps.subspan(1), out);
  }
}

}  // namespace

std::optional<json::Value> JsonEntry::find(std::string_view pointer) const {
  for (const json::Value scope : scopes) {
    if (const std::optional<json::Value> found = scope.find(pointer)) return found;
  }
  return std::nullopt;
}

std::vector<JsonEntry> find_entries(json::Value root, const std::optional<std::string>& list) {
  std::vector<JsonEntry> entries;
  if (list) {
    descend({"#", {root}}, json::split_pointer(*list + "/*"), entries);
  } else if (root.kind() != json::Kind::array) {
    entries.push_back({"", {root}});
  } else {
    for (const json::Value item : root)
      entries.push_back({fmt::format("[{}]", entries.size()), {item}});
  }
  return entries;
}

void read_json_file(const std::string& file, json::Document& document) {
  const std::string text = read_text_file(file);
  if (document.parse(text)) return;
  const std::string_view before = std::string_view(text).substr(0, document.problem().offset);
  throw Error(fmt::format("{}:{}: not valid JSON: {}", file, 1 + std::ranges::count(before, '\n'),
                          document.problem().cause));
}

}  // namespace outvote
