#include "transports/presets/templates/request_template.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/json/pointer.h"
#include "core/model/error.h"
#include "transports/failures.h"

namespace outvote::templates {
namespace {

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string one_line(std::string_view text) {
  std::string line;
  append_one_line(line, text);
  return line;
}

Obstacle parse_input(BytesView input, json::Document& document) {
  if (!is_utf8(input)) return "the input is not UTF-8";
  if (document.parse(input)) return std::nullopt;
  return fmt::format("the input is not JSON: {}", document.problem().cause);
}

}  // namespace

std::string fixed_message(std::string_view text) {
  json::Document document;
  if (!is_utf8(text)) throw Error("it is not UTF-8");
  if (!document.parse(text)) {
    const std::string_view rest = text.substr(document.problem().offset);
    throw Error(fmt::format("it is not JSON: {} at {}", document.problem().cause,
                            rest.empty() ? "its end" : quote_start(rest)));
  }
  return one_line(trim(text));
}

RequestTemplate::RequestTemplate(std::string_view text) {
  if (!is_utf8(text)) throw Error("it is not UTF-8");
  text = trim(text);
  bool in_string = false;
  std::size_t literal = 0;
  for (std::size_t at = 0; at < text.size();) {
    // Of three braces, the first opens an object whose first key is the hole.
    if (text.substr(at, 2) != "{{" || text.substr(at, 3) == "{{{") {
      if (text[at] == '"') in_string = !in_string;
      at += text[at] == '\\' ? 2 : 1;
      continue;
    }
    const std::size_t close = text.find("}}", at);
    if (close == std::string_view::npos) throw Error("a {{ has no }} after it");
    holes_.push_back(read_hole(text.substr(at + 2, close - at - 2), in_string));
    holes_.back().before = one_line(text.substr(literal, at - literal));
    at = literal = close + 2;
  }
  end_ = one_line(text.substr(literal));
  if (std::ranges::all_of(holes_, [](const Hole& hole) { return hole.filter == Filter::id; })) {
    throw Error("it does not use the input; put {{input|string}} or {{input|value}} in it");
  }
  // What is JSON with these is JSON with any input: nothing but a value can stand where they do.
  fixed_message(sample(1));
}

RequestTemplate::Hole RequestTemplate::read_hole(std::string_view inside, bool in_string) {
  constexpr std::array<std::string_view, 7> names = {"",      "string",    "hex",      "base64",
                                                     "value", "structure", "any_value"};
  if (trim(inside) == "id") return {.in_string = in_string};
  const std::size_t bar = std::min(inside.rfind('|'), inside.size());
  const std::string_view source = trim(inside.substr(0, bar));
  if (source != "input" && !source.starts_with("input/")) {
    throw Error("{{" + std::string(inside) + "}} is neither {{id}} nor {{input|FILTER}}");
  }
  const std::string_view filter = trim(inside.substr(std::min(bar + 1, inside.size())));
  const auto* name = std::find(names.begin() + 1, names.end(), filter);
  if (name == names.end()) {
    throw Error("{{" + std::string(inside) +
                "}} needs one of the filters string, hex and base64 for a JSON string, or value, "
                "structure and any_value for embedded JSON, as in {{input|string}}");
  }
  Hole hole{.filter = static_cast<Filter>(name - names.begin()),
            .pointer = std::string(source.substr(std::string_view("input").size())),
            .in_string = in_string};
  json::split_pointer(hole.pointer);
  if (in_string && hole.takes_json()) {
    throw Error("{{" + std::string(inside) +
                "}} stands inside a string; take away the quotes, or use the filter string");
  }
  return hole;
}

bool RequestTemplate::has_id() const {
  return std::ranges::find(holes_, Filter::id, &Hole::filter) != holes_.end();
}

std::string RequestTemplate::sample(std::uint32_t id) const {
  std::string out;
  for (const Hole& hole : holes_) {
    out += hole.before;
    if (hole.filter == Filter::id) {
      out += std::to_string(id);
    } else if (hole.takes_json()) {
      out += "[]";
    } else {
      append_text(hole, "", out);
    }
  }
  return out + end_;
}

Obstacle RequestTemplate::fill(BytesView input, std::uint32_t id, std::string& out) const {
  out.clear();
  const std::optional<CaseParts> parts = split_parts(input);
  std::optional<json::Document> document;
  for (const Hole& hole : holes_) {
    out += hole.before;
    Obstacle obstacle;
    if (hole.filter == Filter::id) {
      out += std::to_string(id);
    } else if (parts) {
      obstacle = append_part(hole, *parts, out);
    } else if (!hole.takes_json() && hole.pointer.empty()) {
      obstacle = append_text(hole, input, out);
    } else {
      if (!document) obstacle = parse_input(input, document.emplace());
      if (!obstacle) obstacle = append_json(hole, input, document->root(), out);
    }
    if (obstacle) return obstacle;
  }
  out += end_;
  return std::nullopt;
}

Obstacle RequestTemplate::append_part(Hole hole, const CaseParts& parts, std::string& out) {
  Bytes text;
  if (hole.pointer.empty()) {
    text = hole.takes_json() ? as_json_object(parts).value_or("") : join_parts(parts);
  } else {
    const std::string name = json::split_pointer(hole.pointer).front();
    const Bytes* part = find_part(parts, name);
    if (part == nullptr) return "the input has no part " + name;
    text = *part;
    hole.pointer.erase(0, name.size() + 1);
  }
  if (!hole.takes_json() && hole.pointer.empty()) return append_text(hole, text, out);
  json::Document document;
  const Obstacle obstacle = parse_input(text, document);
  return obstacle ? obstacle : append_json(hole, text, document.root(), out);
}

Obstacle RequestTemplate::append_text(const Hole& hole, BytesView text, std::string& out) {
  if (hole.filter == Filter::string && !is_utf8(text)) return "the input is not UTF-8";
  if (!hole.in_string) out += '"';
  if (hole.filter == Filter::string) append_string_content(out, text);
  if (hole.filter == Filter::hex) append_hex(out, text);
  if (hole.filter == Filter::base64) append_base64(out, text);
  if (!hole.in_string) out += '"';
  return std::nullopt;
}

Obstacle RequestTemplate::append_json(const Hole& hole, BytesView input, json::Value root,
                                      std::string& out) {
  const std::optional<json::Value> part = root.find(hole.pointer);
  if (!part) return "the input has nothing at " + hole.pointer;
  if (!hole.takes_json()) {
    if (part->kind() != json::Kind::string) return "the input has no string at " + hole.pointer;
    return append_text(hole, part->string(), out);
  }
  if (hole.filter == Filter::structure && !part->is_container()) {
    return "the input is neither an array nor an object";
  }
  if (hole.filter != Filter::any_value) {
    if (Obstacle obstacle = find_unportable(*part)) return obstacle;
  }
  append_one_line(out, hole.pointer.empty() ? trim(input) : part->text());
  return std::nullopt;
}

}  // namespace outvote::templates
