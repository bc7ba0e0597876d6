#include <fmt/format.h>

#include <algorithm>

#include "core/json/edit.h"
#include "core/triage/parts/parts_structure.h"

namespace outvote {
namespace {

using Result = Probe::Result;

/// Past so many values, a core is known only as it stands.
constexpr std::size_t most_values = 24;
constexpr std::size_t most_kinds_named = 3;

class JsonTrigger {
 public:
  JsonTrigger(Probe& probe, Bytes text, const std::set<Bytes>& free_words)
      : probe_(probe), free_words_(free_words) {
    adopt(std::move(text));
  }

  Generalisation find() {
    if (values_.empty() || values_.size() > most_values || probe_.dear()) {
      found_.text = found_.place = found_.core.input;
      found_.pattern.form = TextPattern::of(found_.core.input);
      found_.pattern.cured_by_refusal = true;
      return std::move(found_);
    }
    std::vector<Bytes> holes(values_.size());
    for (std::size_t at = 0; at < values_.size(); ++at) {
      if (kind_of_leaf(values_[at]) != nullptr) holes[at] = try_leaf(at);
      try_key(at);
    }
    found_.text = json::write_changed(document_.root(), [&](json::Value value) {
      const auto is_earlier = [&](json::Value other) { return other.precedes(value); };
      const Bytes& hole = holes[std::ranges::count_if(values_, is_earlier)];
      return hole.empty() ? std::nullopt : std::optional(hole);
    });
    found_.place = fmt::format("{}", fmt::join(needs_, ", "));
    found_.pattern.cured_by_refusal =
        std::ranges::all_of(pattern_.leaves, &Bytes::empty, &JsonPattern::Leaf::cure);
    found_.pattern.form = std::move(pattern_);
    return std::move(found_);
  }

 private:
  void adopt(Bytes text) {
    found_.core = Case::of(std::move(text));
    if (document_.parse(found_.core.input)) values_ = json::all_values(document_.root());
  }

  void try_key(std::size_t at) {
    const json::Value member = values_[at];
    const Bytes key(member.escaped_key());
    if (key.empty() || free_words_.contains(key)) return;
    const Case renamed =
        Case::of(json::write_changed(document_.root(), {}, json::only_at(member, "zq")));
    if (probe_.run({&renamed, 1})[0] == Result::shows) return;
    pattern_.keys.push_back(key);
    needs_.insert("key " + key);
  }

  /// Gives it the plainest value that will do. Returns how the trigger shows it, if not as it is.
  Bytes try_leaf(std::size_t at) {
    const json::Value leaf = values_[at];
    const Bytes content = leaf.kind() == json::Kind::string ? leaf.string() : Bytes(leaf.text());
    std::vector<Case> cases;
    cases.reserve(leaf_kinds.size());
    for (const LeafKind& kind : leaf_kinds) {
      cases.push_back(
          Case::of(json::write_changed(document_.root(), json::only_at(leaf, Bytes(kind.sample)))));
    }
    const std::vector<Result> results = probe_.run(cases);
    JsonPattern::Leaf need;
    std::optional<Bytes> plainest;
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (results[index] == Result::accepted) {
        if (need.cure.empty()) need.cure = leaf_kinds.at(index).sample;
        found_.near_misses.push_back(cases[index]);
      }
      if (results[index] != Result::shows) continue;
      need.kinds.emplace_back(leaf_kinds.at(index).name);
      if (!plainest) plainest = cases[index].input;
    }
    // One that another part names must be just that, but any of its kind could be named.
    const std::string own_kind(kind_of_leaf(leaf)->name);
    if (free_words_.contains(content) && !plainest) need.kinds = {own_kind};
    if (need.kinds.empty()) {
      const std::size_t quote = leaf.kind() == json::Kind::string ? 1 : 0;
      need.text = leaf.text().substr(quote, leaf.text().size() - 2 * quote);
    }
    if (plainest && probe_.experiments().valid(Case::of(*plainest))) adopt(std::move(*plainest));
    if (need.kinds.size() == leaf_kinds.size()) return "<any>";
    const std::string kinds = fmt::format("{}", fmt::join(need.kinds, " or "));
    needs_.insert(kinds + skeleton_of(need.text, {}));
    const std::size_t count = need.kinds.size();
    pattern_.leaves.push_back(std::move(need));
    if (count > most_kinds_named) return fmt::format("<any of {} kinds>", count);
    return count > 1 ? "<" + kinds + ">" : "";
  }

  Probe& probe_;
  const std::set<Bytes>& free_words_;
  json::Document document_;
  std::vector<json::Value>
      values_;  ///< A leaf is only ever replaced by a leaf, so each keeps its index.
  JsonPattern pattern_;
  std::set<std::string> needs_;
  Generalisation found_;
};

}  // namespace

Generalisation generalise_json(Probe& probe, const Case& core, const std::set<Bytes>& free_words) {
  return JsonTrigger(probe, core.input, free_words).find();
}

}  // namespace outvote
