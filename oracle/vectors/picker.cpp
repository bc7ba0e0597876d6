#include "oracle/vectors/picker.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/json/edit.h"
#include "core/json/escape.h"
#include "core/json/pointer.h"
#include "oracle/panel/case_form.h"
#include "transports/presets/templates/reply_rules.h"

namespace outvote {
namespace {

constexpr std::array<std::string_view, 3> title_keys = {"name", "description", "comment"};

/// Whether `pick` takes the member `key`, or something inside it.
bool touches(const Pick& pick, const Bytes& key) {
  if (pick.kind == Pick::Kind::prefix) return key.starts_with(pick.path);
  if (pick.kind == Pick::Kind::pointer)
    return pick.path.empty() || json::split_pointer(pick.path)[0] == key;
  return std::ranges::any_of(pick.items, [&](const Pick& item) { return touches(item, key); });
}

Bytes decode(json::Value value, StringsAs strings, const Pick& pick) {
  if (value.kind() != json::Kind::string || strings == StringsAs::json) return json::write(value);
  Bytes text = value.string();
  if (strings == StringsAs::text) return text;
  std::optional<Bytes> bytes = from_hex(text.substr(text.starts_with("0x") ? 2 : 0));
  if (!bytes) throw Error(fmt::format("the string at '{}' is not hex", pick.path));
  return std::move(*bytes);
}

/// Whether a key holds words about a test, and no data.
bool is_title_key(std::string_view key) {
  return std::ranges::count(title_keys, key) > 0;
}

}  // namespace

Picker::Picker(const JsonEntry& entry, const VectorsConfig& config)
    : entry_(entry), config_(config), input_(config.input) {
  static const std::vector<Pick> usual = {{Pick::Kind::prefix, "expected-"},
                                          {Pick::Kind::prefix, "expected_"},
                                          {Pick::Kind::pointer, "/expected"},
                                          {Pick::Kind::pointer, "/output"}};
  for (const Pick& pick : config.expected ? std::span(&*config.expected, 1) : std::span(usual)) {
    if (!expected_ && as_json(pick)) expected_ = pick;
  }
  if (!input_) input_ = find_input_pick();
}

std::optional<Pick> Picker::find_input_pick() const {
  if (!config_.parts.empty()) {
    Pick parts{Pick::Kind::object};
    for (const PartConfig& part : config_.parts) {
      parts.items.push_back({.path = "/" + part.name, .key = part.name});
    }
    return parts;
  }
  if ((expected_ && expected_->kind == Pick::Kind::prefix) || !entry_.find("/input"))
    return std::nullopt;
  return Pick{Pick::Kind::pointer, "/input"};
}

std::string Picker::title() const {
  for (const std::string_view key : title_keys) {
    const std::optional<json::Value> title = entry_.own().find(fmt::format("/{}", key));
    if (title && title->kind() == json::Kind::string) return title->string();
  }
  return {};
}

bool Picker::is_marked(const std::vector<std::string>& marks) const {
  return std::ranges::any_of(marks, [&](const std::string& text) {
    const auto mark = templates::Mark::parse(text, Status::ok);
    // A test's own word counts before its group's.
    const auto scope = std::ranges::find_if(
        entry_.scopes, [&](json::Value each) { return mark.path.find(each).has_value(); });
    return scope != entry_.scopes.end() && mark.find(*scope);
  });
}

bool Picker::is_spoken_for(const Bytes& key) const {
  const auto is_its_mark = [&](const std::string& mark) {
    return touches({.path = templates::Mark::parse(mark, Status::ok).path.text()}, key);
  };
  return (config_.omit ? std::ranges::count(*config_.omit, key) > 0 : key == "name") ||
         (config_.input && touches(*config_.input, key)) ||
         (config_.any_of && touches(*config_.any_of, key)) ||
         std::ranges::any_of(config_.refused, is_its_mark) ||
         std::ranges::any_of(config_.may_refuse, is_its_mark) ||
         std::ranges::any_of(config_.disabled, is_its_mark);
}

std::optional<std::string> Picker::as_json(const Pick& pick) const {
  if (pick.kind == Pick::Kind::pointer) {
    const std::optional<json::Value> value = entry_.find(pick.path);
    return value ? std::optional(json::write(*value)) : std::nullopt;
  }
  std::string members;
  for (const Pick& item : pick.items) {
    const std::optional<std::string> value = as_json(item);
    if (pick.kind == Pick::Kind::list && !value) return std::nullopt;
    if (pick.kind == Pick::Kind::list) members.append(members.empty() ? "" : ",").append(*value);
    if (pick.kind == Pick::Kind::object && value)
      json::add_member(members, json::escape(item.key), *value);
  }
  const bool takes_the_rest = pick.path.empty() && &pick != (input_ ? &*input_ : nullptr);
  for (const json::Value member : entry_.own()) {
    const Bytes key = pick.kind == Pick::Kind::prefix ? member.key() : "";
    if (key.empty() || !touches(pick, key) || (takes_the_rest && is_spoken_for(key))) continue;
    json::add_member(members, json::escape(key.substr(pick.path.size())), json::write(member));
  }
  if (members.empty()) return std::nullopt;
  return pick.kind == Pick::Kind::list ? "[" + members + "]" : "{" + members + "}";
}

std::optional<Bytes> Picker::as_bytes(const Pick& pick, StringsAs strings) const {
  if (pick.kind != Pick::Kind::pointer) return as_json(pick);
  const std::optional<json::Value> value = entry_.find(pick.path);
  return value ? std::optional(decode(*value, strings, pick)) : std::nullopt;
}

std::vector<Answer> Picker::allowed_values() const {
  std::vector<Answer> answers;
  json::Document list;
  if (config_.any_of && list.parse(as_json(*config_.any_of).value_or("")) &&
      list.root().kind() == json::Kind::array) {
    for (const json::Value value : list.root()) {
      answers.push_back({Status::ok, decode(value, config_.expected_strings, *config_.any_of)});
    }
  }
  if (answers.empty() && expected_) {
    answers.push_back({Status::ok, as_bytes(*expected_, config_.expected_strings).value_or("")});
  }
  return answers;
}

std::optional<Expectation> Picker::expectation() const {
  if (is_marked(config_.refused)) return Expectation::refusal();
  std::vector<Answer> answers = allowed_values();
  if (is_marked(config_.may_refuse)) {
    if (answers.empty()) return Expectation{Expectation::Kind::either};
    answers.push_back({Status::error});
  }
  if (!answers.empty()) return Expectation::one_of(std::move(answers));
  if (is_marked({"/refused == true"})) return Expectation::refusal();
  // Some suites say only what is valid.
  const auto is_stated = [&](const std::string& mark) {
    const templates::Path path = templates::Mark::parse(mark, Status::ok).path;
    return std::ranges::any_of(entry_.scopes,
                               [&](json::Value each) { return path.find(each).has_value(); });
  };
  const bool is_valid =
      config_.expected ? std::ranges::any_of(config_.refused, is_stated) : !config_.refused.empty();
  if (!is_valid || !has_input()) return std::nullopt;
  return Expectation{Expectation::Kind::any_value};
}

bool Picker::has_input() const {
  if (input_) {
    const auto is_own = [&](json::Value member) { return touches(*input_, member.key()); };
    // A group's fields alone do not make a test of a comment in its list.
    bool any_own = entry_.own().kind() == json::Kind::array;
    for (const json::Value member : entry_.own()) any_own = any_own || is_own(member);
    return any_own && as_json(*input_);
  }
  for (const json::Value member : entry_.own()) {
    if (!is_title_key(member.key()) && !is_spoken_for(member.key())) return true;
  }
  return false;
}

std::string Picker::other_keys() const {
  std::string members;
  for (const json::Value member : entry_.own()) {
    const Bytes key = member.key();
    const bool is_answer = expected_ ? touches(*expected_, key) : key == "refused";
    if (!is_answer && !is_spoken_for(key))
      json::add_member(members, json::escape(key), json::write(member));
  }
  if (members.empty()) throw Error("it has no input");
  return "{" + members + "}";
}

Case Picker::parts() const {
  CaseParts found;
  for (const Pick& pick : input_->items) {
    const bool is_json = part_named(pick.key, config_.parts).inputs.valid == TextForm::json;
    if (!is_json && as_json(pick) == "null") continue;
    if (std::optional<Bytes> text =
            as_bytes(pick, is_json ? StringsAs::json : config_.input_strings)) {
      found.push_back({pick.key, std::move(*text)});
    }
  }
  return case_from_parts(found, config_.parts);
}

Case Picker::input() const {
  if (!input_) return Case::of(other_keys());
  if (!config_.parts.empty() && input_->kind == Pick::Kind::object) return parts();
  std::optional<Bytes> input = as_bytes(*input_, config_.input_strings);
  if (!input) {
    throw Error(input_->items.empty() ? fmt::format("it has no input at '{}'", input_->path)
                                      : "it has none of the fields of `input`");
  }
  if (config_.parts.empty()) return Case::of(std::move(*input));
  return case_from_parts({{config_.parts.front().name, std::move(*input)}}, config_.parts);
}

}  // namespace outvote
