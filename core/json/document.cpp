#include "core/json/document.h"

#include "core/json/edit.h"
#include "core/json/escape.h"
#include "core/json/pointer.h"

namespace outvote::json {
namespace {

std::optional<Value> find_child(Value parent, const std::string& step) {
  const std::string key = escape(step);
  std::optional<Value> found;
  std::size_t index = 0;
  for (const Value child : parent) {
    if (parent.kind() == Kind::array && std::to_string(index++) == step) return child;
    if (parent.kind() == Kind::object && child.escaped_key() == key) found = child;
  }
  return found;
}

}  // namespace

Bytes Value::key() const {
  return unescape(escaped_key());
}

Bytes Value::string() const {
  return kind() == Kind::string ? unescape(text().substr(1, text().size() - 2)) : Bytes();
}

std::optional<Value> Value::find(std::string_view pointer) const {
  std::optional<Value> value = *this;
  for (const std::string& step : split_pointer(pointer)) {
    value = find_child(*value, step);
    if (!value) break;
  }
  return value;
}

std::string write(Value value) {
  return write_changed(value, {});
}

}  // namespace outvote::json
