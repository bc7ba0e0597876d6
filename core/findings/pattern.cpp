#include "core/findings/pattern.h"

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

// CBOR, since the strings need not be UTF-8.
Bytes encode(const Pattern& pattern) {
  nlohmann::json out{{"cured_by_refusal", pattern.cured_by_refusal}};
  if (const auto* text = std::get_if<TextPattern>(&pattern.form)) out["text"] = *text;
  if (const auto* tree = std::get_if<TreePattern>(&pattern.form)) out["tree"] = *tree;
  if (const auto* rules = std::get_if<RulePattern>(&pattern.form)) out["rules"] = *rules;
  Bytes bytes;
  nlohmann::json::to_cbor(out, bytes);
  return bytes;
}

Pattern decode_pattern(BytesView bytes) {
  try {
    const nlohmann::json in = nlohmann::json::from_cbor(bytes);
    Pattern pattern{.cured_by_refusal = in.at("cured_by_refusal")};
    if (in.contains("text")) pattern.form = in["text"].get<TextPattern>();
    if (in.contains("tree")) pattern.form = in["tree"].get<TreePattern>();
    if (in.contains("rules")) pattern.form = in["rules"].get<RulePattern>();
    return pattern;
  } catch (const std::exception& error) {
    throw Error(std::string("a stored trigger is damaged: ") + error.what());
  }
}

}  // namespace outvote
