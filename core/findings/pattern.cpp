#include "core/findings/pattern.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/json/edit.h"
#include "core/model/error.h"

template <>
struct nlohmann::adl_serializer<outvote::ByteSet> {
  static void to_json(json& out, const outvote::ByteSet& set) { out = set.to_string(); }
  static void from_json(const json& in, outvote::ByteSet& set) {
    set = outvote::ByteSet(in.get<std::string>());
  }
};

namespace outvote {
namespace {

using Kind = Syntax::Rule::Kind;
using Node = TreePattern::Node;

constexpr std::size_t stand_ins = 2;

Match meets(const Syntax& syntax, const Tree& operand, const TreePattern::Demand& demand) {
  if (!syntax.is(operand, Kind::literal)) return demand.computed ? Match::firm : Match::loose;
  if (demand.showing.contains(operand.word)) return Match::firm;
  return demand.others.contains(operand.word) ? Match::none : Match::loose;
}

Match match_at(const Syntax& syntax, const Site& site, const Node& node) {
  const Syntax::Rule& rule = syntax.rule(*site.node);
  if (rule.outline != node.outline) return Match::none;
  Match match = rule.typed_outline == node.typed_outline ? Match::firm : Match::loose;
  if (node.demands.empty()) return match;
  const std::vector<Site> operands = syntax.operands_of(site);
  // In a list of another length, there is no telling which item is which.
  const bool lines_up = operands.size() == node.operands;
  for (const TreePattern::Demand& demand : node.demands) {
    const bool known = lines_up || (demand.operand < operands.size() &&
                                    operands[demand.operand].path.back() == demand.operand &&
                                    operands[demand.operand].path.size() == site.path.size() + 1);
    match = std::min(match,
                     known ? meets(syntax, *operands[demand.operand].node, demand) : Match::loose);
  }
  return match;
}

/// The sites that match best, the last first: changing one then leaves the others where they are.
std::vector<Site> occurrences(const Syntax& syntax, const std::vector<Site>& sites,
                              const Node& node) {
  for (const Match wanted : {Match::firm, Match::loose}) {
    std::vector<Site> found;
    std::copy_if(sites.rbegin(), sites.rend(), std::back_inserter(found),
                 [&](const Site& site) { return match_at(syntax, site, node) == wanted; });
    if (!found.empty()) return found;
  }
  return {};
}

Tree with_operand(const Syntax& syntax, Tree root, const std::vector<Site>& sites,
                  std::size_t index, const Bytes& word) {
  for (const Site& site : sites) {
    const std::vector<Site> operands = syntax.operands_of(site);
    if (index >= operands.size()) continue;
    const std::vector<Tree>& literals = syntax.slots()[operands[index].slot].literals;
    const auto literal = std::ranges::find(literals, word, &Tree::word);
    if (literal != literals.end()) node_at(root, operands[index].path) = *literal;
  }
  return root;
}

/// An item of a list goes, if the list can spare it; anything else gives way to a literal.
Tree without(const Syntax& syntax, Tree root, const std::vector<Site>& sites, std::size_t choice) {
  for (const Site& site : sites) {
    const Syntax::Slot& slot = syntax.slots()[site.slot];
    if (!site.path.empty() && choice == 0) {
      Tree& parent = node_at(root, {site.path.begin(), site.path.end() - 1});
      if (syntax.is(parent, Kind::list) && parent.parts.size() > syntax.rule(parent).least) {
        parent.parts.erase(parent.parts.begin() + site.path.back());
        continue;
      }
    }
    const bool literal =
        choice > 0 && choice < slot.literals.size() && slot.simplest == slot.literals.front();
    if (slot.simplest) node_at(root, site.path) = literal ? slot.literals[choice] : *slot.simplest;
  }
  return root;
}

std::string_view sample_like(json::Value value) {
  const std::string_view text = value.text();
  if (value.is_container()) {
    if (value.begin() != value.end()) return {};
    return value.kind() == json::Kind::array ? "[]" : "{}";
  }
  if (value.kind() == json::Kind::string) return text.size() == 2 ? text : R"("a")";
  if (value.kind() != json::Kind::number || text == "0") return text;
  if (text.starts_with('-')) return "-1";
  return text.find_first_of(".eE") == std::string_view::npos ? "1" : "1.5";
}

}  // namespace

Match TreePattern::match(const Syntax& syntax, const std::vector<Site>& sites) const {
  Match all = nodes.empty() ? Match::loose : Match::firm;
  for (const Node& node : nodes) {
    Match best = Match::none;
    for (const Site& site : sites) best = std::max(best, match_at(syntax, site, node));
    if (best == Match::none) return best;
    all = std::min(all, best);
  }
  return all;
}

std::vector<Tree> TreePattern::healed(const Syntax& syntax, const Tree& root) const {
  if (nodes.empty()) return {};
  const Node& innermost = nodes.back();
  const std::vector<Site> found = occurrences(syntax, syntax.sites_of(root), innermost);
  std::vector<Tree> trees;
  for (const Demand& demand : innermost.demands) {
    for (const Bytes& cure : demand.cures) {
      trees.push_back(with_operand(syntax, root, found, demand.operand, cure));
    }
  }
  for (std::size_t choice = trees.empty() ? 0 : stand_ins; choice < stand_ins; ++choice) {
    trees.push_back(without(syntax, root, found, choice));
  }
  std::erase(trees, root);
  return trees;
}

const LeafKind* kind_of_leaf(json::Value value) {
  const auto* kind = std::ranges::find(leaf_kinds, sample_like(value), &LeafKind::sample);
  return kind == leaf_kinds.end() ? nullptr : kind;
}

bool JsonPattern::Leaf::fits(json::Value value) const {
  const LeafKind* kind = kind_of_leaf(value);
  if (kind == nullptr) return false;
  return std::ranges::count(kinds, kind->name) > 0 ||
         (!text.empty() && value.text().find(text) != std::string_view::npos);
}

Match JsonPattern::match(BytesView text) const {
  json::Document document;
  if (!document.parse(text)) return Match::none;
  const std::vector<json::Value> values = json::all_values(document.root());
  const auto has_key = [&](const std::string& key) {
    return std::ranges::count(values, key, &json::Value::escaped_key) > 0;
  };
  const auto has_leaf = [&](const Leaf& leaf) {
    return std::ranges::any_of(values, [&](json::Value value) { return leaf.fits(value); });
  };
  return std::ranges::all_of(keys, has_key) && std::ranges::all_of(leaves, has_leaf) ? Match::firm
                                                                                     : Match::none;
}

std::vector<Bytes> JsonPattern::healed(BytesView text) const {
  json::Document document;
  if (!document.parse(text)) return {};
  std::vector<Bytes> texts;
  for (const Leaf& leaf : leaves) {
    if (leaf.cure.empty()) continue;
    texts.push_back(json::write_changed(document.root(), [&](json::Value value) {
      return leaf.fits(value) ? std::optional(leaf.cure) : std::nullopt;
    }));
  }
  return texts;
}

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
