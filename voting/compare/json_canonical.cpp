#include "voting/compare/json_canonical.h"

#include <algorithm>

#include "core/json/number.h"

namespace outvote::json {
namespace {

/// Every element is written with a comma after it, and the last one's makes way for the bracket.
void close(std::string& out, char bracket) {
  if (out.back() == ',') out.pop_back();
  out += bracket;
}

bool by_key(Value a, Value b) {
  const int order = a.escaped_key().compare(b.escaped_key());
  return order != 0 ? order < 0 : a.precedes(b);
}

}  // namespace

bool Canonicaliser::write(std::string_view text, const PathRules& rules, std::string& out) {
  const bool parsed = document_.parse(text, Dialect::non_finite);
  too_deep_ = !parsed && document_.too_deep();
  if (!parsed) return false;
  out.clear();
  members_.clear();
  walk_.start(rules);
  if (!walk_.here().ignored) return write_value(document_.root(), out);
  out = "null";
  return true;
}

bool Canonicaliser::write_value(Value value, std::string& out) {
  const std::string_view text = value.text();
  switch (value.kind()) {
    case Kind::array:
      return walk_.here().unordered ? write_unordered(value, out) : write_array(value, out);
    case Kind::object:
      return write_object(value, out);
    case Kind::non_finite:
      return write_non_finite(text, out);
    case Kind::number:
      append_number(out, text, walk_.here().precision);
      break;
    case Kind::string:
      out += walk_.here().one_nan && is_nan(text.substr(1, text.size() - 2)) ? "NaN" : text;
      break;
    case Kind::null:
    case Kind::boolean:
      out += text;
      break;
  }
  return true;
}

bool Canonicaliser::write_non_finite(std::string_view word, std::string& out) const {
  const Treatment here = walk_.here();
  if (!here.one_nan && !here.precision.as_double) return false;
  if (is_infinity(word)) {
    out += word.starts_with('-') ? "-Infinity" : "Infinity";
  } else {
    out += here.one_nan ? "NaN" : word;
  }
  return true;
}

bool Canonicaliser::write_array(Value array, std::string& out) {
  out += '[';
  std::size_t index = 0;
  std::size_t ignored = 0;
  for (const Value element : array) {
    walk_.enter_element(index++);
    if (walk_.here().ignored) {
      ++ignored;
    } else {
      // Ignored elements hold their places, so that those after them keep their indices.
      for (; ignored > 0; --ignored) out += "null,";
      if (!write_value(element, out)) return false;
      out += ',';
    }
    walk_.leave();
  }
  close(out, ']');
  return true;
}

bool Canonicaliser::write_unordered(Value array, std::string& out) {
  std::vector<std::string> forms;
  for (const Value element : array) {
    walk_.enter_element(0);
    if (!walk_.here().ignored && !write_value(element, forms.emplace_back())) return false;
    walk_.leave();
  }
  std::sort(forms.begin(), forms.end());
  out += '[';
  for (const std::string& form : forms) out.append(form).append(",");
  close(out, ']');
  return true;
}

bool Canonicaliser::write_object(Value object, std::string& out) {
  const std::size_t first = members_.size();
  for (const Value member : object) members_.push_back(member);
  const std::size_t end = members_.size();
  std::sort(members_.begin() + static_cast<std::ptrdiff_t>(first), members_.end(), by_key);

  out += '{';
  for (std::size_t at = first; at < end; ++at) {
    const Value member = members_[at];
    walk_.enter_member(member.escaped_key());
    if (!walk_.here().ignored) {
      out += '"';
      out += member.escaped_key();
      out += '"';
      out += ':';
      if (!write_value(member, out)) return false;
      out += ',';
    }
    walk_.leave();
  }
  close(out, '}');
  members_.erase(members_.begin() + static_cast<std::ptrdiff_t>(first), members_.end());
  return true;
}

}  // namespace outvote::json
