#include "core/findings/json_pattern.h"

#include <algorithm>

#include "core/json/edit.h"

namespace outvote {
namespace {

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

}  // namespace outvote
