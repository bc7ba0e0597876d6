#include "core/json/edit.h"

namespace outvote::json {
namespace {

void list_values(Value value, std::vector<Value>& out) {
  out.push_back(value);
  for (const Value child : value) list_values(child, out);
}

}  // namespace

std::vector<Value> all_values(Value root) {
  std::vector<Value> values;
  list_values(root, values);
  return values;
}

Bytes write_changed(Value root, const Change& value, const Change& key) {
  if (std::optional<Bytes> text = value ? value(root) : std::nullopt) return std::move(*text);
  if (!root.is_container()) return Bytes(root.text());
  const bool is_object = root.kind() == Kind::object;
  Bytes out;
  for (const Value child : root) {
    const Bytes text = write_changed(child, value, key);
    if (text.empty()) continue;
    if (is_object) {
      const std::optional<Bytes> name = key ? key(child) : std::nullopt;
      add_member(out, name ? *name : child.escaped_key(), text);
    } else {
      out.append(out.empty() ? "" : ",").append(text);
    }
  }
  return is_object ? "{" + out + "}" : "[" + out + "]";
}

Change only_at(Value target, Bytes with) {
  return [target, with = std::move(with)](Value value) {
    return value.precedes(target) || target.precedes(value) ? std::nullopt : std::optional(with);
  };
}

void add_member(std::string& members, std::string_view key, std::string_view value) {
  members.append(members.empty() ? "\"" : ",\"").append(key).append("\":").append(value);
}

}  // namespace outvote::json
