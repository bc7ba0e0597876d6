#include "core/findings/pattern.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/model/error.h"

template <>
struct nlohmann::adl_serializer<outvote::ByteSet> {
  static void to_json(json& out, const outvote::ByteSet& set) { out = set.to_string(); }
  static void from_json(const json& in, outvote::ByteSet& set) {
    set = outvote::ByteSet(in.get<std::string>());
  }
};

namespace outvote {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextPattern::Unit, values, gap)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextPattern::Cure, unit, with, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextPattern, units, window_begin, window_end, not_before,
                                   not_after, cures, missing_end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TreePattern::Demand, operand, showing, others, cures, computed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TreePattern::Node, outline, typed_outline, operands, demands)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TreePattern, nodes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RulePattern, rules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JsonPattern::Leaf, kinds, text, cure)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JsonPattern, keys, leaves)

void to_json(nlohmann::json& out, const Pattern& pattern);
void from_json(const nlohmann::json& in, Pattern& pattern);
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartsPattern, names, patterns)

void to_json(nlohmann::json& out, const Pattern& pattern) {
  out = {{"cured_by_refusal", pattern.cured_by_refusal}};
  if (const auto* text = std::get_if<TextPattern>(&pattern.form)) out["text"] = *text;
  if (const auto* tree = std::get_if<TreePattern>(&pattern.form)) out["tree"] = *tree;
  if (const auto* rules = std::get_if<RulePattern>(&pattern.form)) out["rules"] = *rules;
  if (const auto* data = std::get_if<JsonPattern>(&pattern.form)) out["json"] = *data;
  if (const auto* parts = std::get_if<PartsPattern>(&pattern.form)) out["parts"] = *parts;
}

void from_json(const nlohmann::json& in, Pattern& pattern) {
  pattern.cured_by_refusal = in.at("cured_by_refusal");
  if (in.contains("text")) pattern.form = in["text"].get<TextPattern>();
  if (in.contains("tree")) pattern.form = in["tree"].get<TreePattern>();
  if (in.contains("rules")) pattern.form = in["rules"].get<RulePattern>();
  if (in.contains("json")) pattern.form = in["json"].get<JsonPattern>();
  if (in.contains("parts")) pattern.form = in["parts"].get<PartsPattern>();
}

bool Pattern::is_tree() const {
  const auto* parts = std::get_if<PartsPattern>(&form);
  return parts != nullptr ? std::ranges::all_of(parts->patterns, &Pattern::is_tree)
                          : std::holds_alternative<TreePattern>(form);
}

bool Pattern::is_text() const {
  const auto* parts = std::get_if<PartsPattern>(&form);
  return parts != nullptr ? std::ranges::any_of(parts->patterns, &Pattern::is_text)
                          : std::holds_alternative<TextPattern>(form);
}

// CBOR, since the strings need not be UTF-8.
Bytes encode(const Pattern& pattern) {
  Bytes bytes;
  nlohmann::json::to_cbor(nlohmann::json(pattern), bytes);
  return bytes;
}

Pattern decode_pattern(BytesView bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).get<Pattern>();
  } catch (const std::exception& error) {
    throw Error(std::string("a stored trigger is damaged: ") + error.what());
  }
}

}  // namespace outvote
