#include "core/json/edit.h"

namespace outvote::json {
namespace {

void list_values(Value value, std::vector<Value>& out) {
  out.push_back(value);
  for (const Value child : value) list_values(child, out);
}

/// Returns false if the value is left out.
bool append_changed(Bytes& out, Value root, const Change& value, const Change& key) {
  const std::optional<Bytes> text = value ? value(root) : std::nullopt;
  if (text || !root.is_container()) {
    out += text ? BytesView(*text) : root.text();
    return !text || !text->empty();
  }
  const bool is_object = root.kind() == Kind::object;
  out += is_object ? '{' : '[';
  const std::size_t start = out.size();
  for (const Value child : root) {
    const std::size_t before = out.size();
    if (before > start) out += ',';
    if (is_object) {
      const std::optional<Bytes> name = key ? key(child) : std::nullopt;
      out.append("\"").append(name ? BytesView(*name) : child.escaped_key()).append("\":");
    }
    if (!append_changed(out, child, value, key)) out.resize(before);
  }
  out += is_object ? '}' : ']';
  return true;
}

}  // namespace

std::vector<Value> all_values(Value root) {
  std::vector<Value> values;
  list_values(root, values);
  return values;
}

Bytes write_changed(Value root, const Change& value, const Change& key) {
  Bytes out;
  append_changed(out, root, value, key);
  return out;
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
