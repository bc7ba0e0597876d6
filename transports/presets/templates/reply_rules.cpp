#include "transports/presets/templates/reply_rules.h"

#include <algorithm>

#include "core/json/number.h"
#include "core/json/pointer.h"
#include "core/model/error.h"
#include "core/model/marked_value.h"
#include "transports/failures.h"

namespace outvote::templates {
namespace {

std::string_view unquoted(std::string_view text) {
  return text.starts_with('"') ? text.substr(1, text.size() - 2) : text;
}

Bytes as_words(json::Value value) {
  return value.kind() == json::Kind::string ? value.string() : json::write(value);
}

/// Without its id, which would make the same refusal read differently each time.
Bytes whole_reply(json::Value reply, const std::optional<Path>& id) {
  if (!id || reply.kind() != json::Kind::object) return json::write(reply);
  Bytes text;
  for (const json::Value member : reply) {
    if (id->steps().size() == 1 && member.key() == id->steps().front()) continue;
    text.append(text.empty() ? "\"" : ",\"").append(member.escaped_key()).append("\":");
    text += json::write(member);
  }
  return "{" + text + "}";
}

Answer read_parts(const ReplyRules& rules, json::Value parts) {
  const ReplyRules part_rules{.marks = rules.part_marks, .messages = rules.messages};
  std::optional<Answer> whole;
  bool any_plain = false;
  std::string list;
  for (const json::Value part : parts) {
    const std::optional<Answer> marked = part_rules.read_marks(part);
    list += list.empty() ? "" : ",";
    if (!marked) {
      any_plain = true;
      list += json::write(part);
      continue;
    }
    list += marked->status == Status::skip ? R"({"skipped":true})" : R"({"errored":true})";
    if (!whole || marked->status == Status::skip) whole = marked;
  }
  return whole && !any_plain ? *whole : Answer{Status::ok, "[" + list + "]"};
}

}  // namespace

Path::Path(std::string_view pointer) : text_(pointer), steps_(json::split_pointer(pointer)) {}

std::vector<json::Value> Path::find_all(json::Value root) const {
  std::vector<json::Value> found{root};
  for (const std::string& step : steps_) {
    std::vector<json::Value> children;
    for (const json::Value parent : found) {
      std::size_t index = 0;
      for (const json::Value child : parent) {
        const bool in_array = parent.kind() == json::Kind::array;
        if (step == "*" || step == (in_array ? std::to_string(index++) : child.key())) {
          children.push_back(child);
        }
      }
    }
    found = std::move(children);
  }
  return found;
}

std::optional<json::Value> Path::find(json::Value root) const {
  const std::vector<json::Value> found = find_all(root);
  return found.empty() ? std::nullopt : std::optional(found.back());
}

Mark Mark::parse(std::string_view text, Status status) {
  const std::size_t equals = text.find("==");
  if (equals == std::string_view::npos) return {status, Path(text)};
  json::Document value;
  if (!value.parse(text.substr(equals + 2))) {
    throw Error(R"(what follows == must be JSON, as in '/code == 3' or '/status == "failed"')");
  }
  const std::string_view pointer = text.substr(0, equals);
  return {status, Path(pointer.substr(0, pointer.find_last_not_of(' ') + 1)),
          json::write(value.root())};
}

std::optional<json::Value> Mark::find(json::Value reply) const {
  for (const json::Value found : path.find_all(reply)) {
    const bool is_empty_list = found.kind() == json::Kind::array && found.begin() == found.end();
    const bool is_set = found.text() != "null" && found.text() != "false" && !is_empty_list;
    if (value.empty() ? is_set : json::write(found) == value) return found;
  }
  return std::nullopt;
}

ReplyRules::Id ReplyRules::match(json::Value message, std::string_view expected) const {
  if (!id) return Id::unchecked;
  const std::optional<json::Value> given = id->find(message);
  if (!given) return Id::missing;
  if (given->kind() == json::Kind::null) return Id::null;
  if (given->text() == unquoted(expected)) return Id::same;
  if (given->kind() == json::Kind::string && given->text().find(unquoted(expected)) != Bytes::npos)
    return Id::same;
  // A program that holds every number as a double may write 1000000 as 1e+06.
  if (given->kind() != json::Kind::number) return Id::other;
  std::string digits;
  json::append_number(digits, given->text());
  return digits == expected ? Id::same : Id::other;
}

std::optional<Answer> ReplyRules::read_marks(json::Value reply) const {
  for (const Mark& mark : marks) {
    const std::optional<json::Value> set = mark.find(reply);
    if (!set) continue;
    std::optional<json::Value> message;
    for (const Path& path : messages) message = message ? message : path.find(reply);
    if (!message && mark.value.empty() && set->kind() != json::Kind::boolean) message = set;
    Bytes words = message ? as_words(*message) : whole_reply(reply, id);
    if (mark.status != Status::crash) return Answer{mark.status, std::move(words)};
    return Answer{mark.status, "its reply is marked as a crash at " + mark.path.text(),
                  words.substr(0, 4096)};
  }
  return std::nullopt;
}

std::optional<Answer> ReplyRules::read(json::Value reply) const {
  if (std::optional<Answer> marked = read_marks(reply)) return marked;
  const std::optional<json::Value> value = result.find(reply);
  if (!value) return std::nullopt;
  if (!part_marks.empty() && value->kind() == json::Kind::array) return read_parts(*this, *value);
  const auto is_set = [&](const Mark& mark) { return mark.find(reply).has_value(); };
  const Bytes head(std::ranges::any_of(unordered, is_set) ? unordered_mark : "");
  if (!result_is_text) return Answer{Status::ok, head + json::write(*value)};
  if (value->kind() == json::Kind::string) return Answer{Status::ok, head + value->string()};
  return Answer{Status::crash, "its result is no string, which `result_is_text` calls for",
                quote_start(value->text())};
}

}  // namespace outvote::templates
