#include "core/findings/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/model/error.h"
#include "core/reduce/tokens.h"

template <>
struct nlohmann::adl_serializer<outvote::ByteSet> {
  static void to_json(json& out, const outvote::ByteSet& set) { out = set.to_string(); }
  static void from_json(const json& in, outvote::ByteSet& set) {
    set = outvote::ByteSet(in.get<std::string>());
  }
};

namespace outvote {
namespace {

using Units = std::vector<Pattern::Unit>;
using Positions = std::vector<std::size_t>;
using Place = Pattern::Repair::Place;

/// A longer number or run is past some limit, and its exact size says no more than that.
constexpr std::size_t longest_exact_run = 8;

bool holds(const ByteSet& set, char byte) {
  return set[static_cast<unsigned char>(byte)];
}

/// Where `unit` can stand after the unit before it has stood at one of `before`.
Positions successors(const Pattern::Unit& unit, BytesView text, const Positions& before) {
  Positions found;
  std::size_t unseen = 0;
  for (const std::size_t last : before) {
    for (std::size_t at = std::max(unseen, last + 1); at < text.size(); ++at) {
      if (at > last + 1 && !holds(unit.gap, text[at - 1])) break;
      if (holds(unit.values, text[at])) found.push_back(at);
      unseen = at + 1;
    }
  }
  return found;
}

/// Where the unit at `index` stands in some match of all the units.
Positions places_of(const Units& units, std::size_t index, BytesView text) {
  std::vector<Positions> reached(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (holds(units[0].values, text[at])) reached[0].push_back(at);
  }
  while (reached.size() < units.size()) {
    if (reached.back().empty()) return {};
    reached.push_back(successors(units[reached.size()], text, reached.back()));
  }
  for (std::size_t next = units.size() - 1; next > index; --next) {
    const Positions& later = reached[next];
    std::size_t gap_end = 0;
    std::erase_if(reached[next - 1], [&](std::size_t at) {
      const auto nearest = std::ranges::upper_bound(later, at);
      if (nearest == later.end()) return true;
      // The places ascend, so each byte of a gap is looked at once.
      gap_end = std::max(gap_end, at + 1);
      while (gap_end < *nearest && holds(units[next].gap, text[gap_end])) ++gap_end;
      return gap_end < *nearest;
    });
  }
  return std::move(reached[index]);
}

/// Letters and digits are what reduction leaves where any would do, so they are not looked for.
bool is_fixed(const Pattern::Unit& unit) {
  return !unit.values['a'] && !unit.values['0'];
}

Positions places_within(const Units& units, std::size_t index, Pattern::Reach reach,
                        BytesView text) {
  if (reach == Pattern::Reach::whole) return places_of(units, index, text);
  Units fewer;
  std::size_t own = 0;
  for (std::size_t at = 0; at < units.size(); ++at) {
    if (at == index) own = fewer.size();
    const bool is_beside = at + 1 >= index && at <= index + 1;
    if (at != index && (!is_fixed(units[at]) || (reach == Pattern::Reach::near && !is_beside))) {
      continue;
    }
    fewer.push_back(units[at]);
    if (reach == Pattern::Reach::any) fewer.back().gap.set();
  }
  return places_of(fewer, own, text);
}

/// Whether the fixed units stand in `text` in their order.
bool holds_in_order(const Units& units, BytesView text) {
  const auto* next = text.begin();
  return std::ranges::all_of(units, [&](const Pattern::Unit& unit) {
    if (!is_fixed(unit)) return true;
    next = std::find_if(next, text.end(), [&](char byte) { return holds(unit.values, byte); });
    if (next == text.end()) return false;
    ++next;
    return true;
  });
}

Match match_node(const Pattern::Need& need, const InputTree& tree, std::size_t branch,
                 const TreeNode& node) {
  if (node.outline != need.rule) return Match::none;
  for (std::size_t index = 0; index < need.operands.size(); ++index) {
    const std::set<Bytes>& texts = need.operands[index];
    if (texts.empty()) continue;
    if (index >= node.operands.size() ||
        !texts.contains(Bytes(tree.nodes(branch)[node.operands[index]].in(tree.text(branch))))) {
      return need.is_exact ? Match::none : Match::loose;
    }
  }
  return Match::firm;
}

Match match_branch(const Pattern::Need& need, const InputTree& tree, std::size_t branch) {
  if (need.branch != tree.branches()[branch].name) return Match::none;
  const Bytes& text = tree.text(branch);
  if (tree.branches()[branch].maker != nullptr) {
    return std::ranges::binary_search(tree.rules(branch), need.rule) ? Match::firm : Match::none;
  }
  if (need.rule.empty()) {
    if (need.units.empty()) return text.empty() || tree.has_steps() ? Match::firm : Match::none;
    if (!holds_in_order(need.units, text)) return Match::none;
    return places_of(need.units, need.units.size() - 1, text).empty() ? Match::loose : Match::firm;
  }
  Match best = Match::none;
  if (!tree.is_typed(branch)) return best;
  for (const TreeNode& node : tree.nodes(branch)) {
    best = std::max(best, match_node(need, tree, branch, node));
  }
  return best;
}

std::vector<Range> ranges_in(const Pattern::Need& need, const Pattern::Repair& repair,
                             Pattern::Reach reach, const InputTree& tree, std::size_t branch) {
  const Bytes& text = tree.text(branch);
  if (repair.place == Place::end) return {{text.size(), text.size()}};
  std::vector<Range> ranges;
  if (need.rule.empty()) {
    for (const std::size_t at : places_within(need.units, repair.index, reach, text)) {
      const std::size_t size = repair.place == Place::before ? 0 : character_at(text, at).size();
      ranges.push_back(repair.place == Place::word ? word_around(text, at) : Range{at, at + size});
    }
    return ranges;
  }
  const Match wanted = reach == Pattern::Reach::any ? Match::loose : Match::firm;
  for (const TreeNode& node : tree.nodes(branch)) {
    if (match_node(need, tree, branch, node) < wanted) continue;
    if (repair.place == Place::operand && repair.index >= node.operands.size()) continue;
    const TreeNode& site =
        repair.place == Place::node ? node : tree.nodes(branch)[node.operands[repair.index]];
    ranges.push_back({site.begin, site.end});
  }
  std::ranges::stable_sort(ranges, {}, &Range::begin);
  return ranges;
}

}  // namespace

Pattern Pattern::spread(const InputTree& tree) {
  Pattern pattern;
  for (std::size_t branch = 0; branch < tree.branches().size(); ++branch) {
    const std::string& name = tree.branches()[branch].name;
    for (const std::string& rule : tree.rules(branch)) pattern.needs.push_back({name, rule});
    if (tree.branches()[branch].maker != nullptr || tree.text(branch).empty()) continue;
    Need& need = pattern.needs.emplace_back(Need{name});
    for (const unsigned char byte : tree.text(branch)) {
      need.units.push_back({ByteSet().set(byte), ByteSet().set()});
    }
  }
  return pattern;
}

Match Pattern::match(const InputTree& tree) const {
  Match all = needs.empty() ? Match::none : Match::firm;
  for (auto need = needs.begin(); need != needs.end() && all != Match::none; ++need) {
    // If the core lacks its end, then a text that has that end is not like it.
    const bool lacks_end =
        !repairs.empty() && repairs[0].place == Place::end && &needs[repairs[0].need] == &*need;
    Match best = Match::none;
    for (std::size_t branch = 0; branch < tree.branches().size(); ++branch) {
      if (lacks_end && tree.text(branch).ends_with(repairs[0].with)) continue;
      best = std::max(best, match_branch(*need, tree, branch));
    }
    all = std::min(all, best);
  }
  return all;
}

bool Pattern::is_absent_from(const InputTree& tree) const {
  const auto has_place = [&](const Repair& repair) {
    return !needs[repair.need].rule.empty() && !sites(tree, repair, Reach::any).empty();
  };
  return !repairs.empty() && match(tree) == Match::none && std::ranges::none_of(repairs, has_place);
}

bool Pattern::is_apart_from(const Pattern& other) const {
  const auto is_same_construct = [&](const Repair& own, const Repair& theirs) {
    return needs[own.need].rule == other.needs[theirs.need].rule;
  };
  return is_pinned &&
         std::ranges::find_first_of(repairs, other.repairs, is_same_construct) == repairs.end();
}

Bytes Pattern::spelling_in(const InputTree& tree) const {
  if (needs.empty()) return {};
  const std::vector<std::set<Bytes>>& operands = needs[0].operands;
  const std::size_t operand =
      std::ranges::find_if_not(operands, &std::set<Bytes>::empty) - operands.begin();
  if (needs[0].units.empty() && operand == operands.size()) return {};
  const Repair first{0, needs[0].units.empty() ? Place::operand : Place::character, operand};
  const Edit starts = sites(tree, first, Reach::whole);
  if (starts.size() != 1) return {};
  const BytesView text = tree.text(starts[0].branch);
  Bytes spelling;
  if (first.place == Place::operand) {
    for (const char byte : Range{starts[0].begin, starts[0].end}.in(text)) {
      const char kind = class_of(byte) == ByteClass::digit ? '0'
                        : is_alphanumeric(byte)            ? 'a'
                                                           : byte;
      if (!spelling.ends_with(kind)) spelling += kind;
    }
    return spelling;
  }
  BytesView before = text.substr(0, starts[0].begin);
  while (!before.empty() && is_alphanumeric(before.back())) before.remove_suffix(1);
  const bool is_joined = !before.empty() && class_of(before.back()) == ByteClass::punctuation &&
                         BytesView("()[]{},;:=\"'").find(before.back()) == BytesView::npos;
  return is_joined ? Bytes{before.back()} : Bytes();
}

Edit Pattern::sites(const InputTree& tree, const Repair& repair, Reach reach) const {
  const Need& need = needs[repair.need];
  Edit edit;
  for (std::size_t branch = 0; branch < tree.branches().size(); ++branch) {
    if (match_branch(need, tree, branch) == Match::none) continue;
    std::size_t end = 0;
    for (const Range range : ranges_in(need, repair, reach, tree, branch)) {
      if (range.begin < end) continue;
      edit.push_back({branch, range.begin, range.end, repair.with});
      end = range.end;
    }
  }
  return edit;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pattern::Unit, values, gap)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Pattern::Need, branch, rule, operands, units,
                                                is_exact)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pattern::Repair, need, place, index, with)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Pattern, needs, repairs, is_pinned)

// CBOR, since the strings need not be UTF-8.
Bytes encode(const Pattern& pattern) {
  Bytes bytes;
  if (!pattern.needs.empty()) nlohmann::json::to_cbor(nlohmann::json(pattern), bytes);
  return bytes;
}

Pattern decode_pattern(BytesView bytes) {
  try {
    Pattern pattern = bytes.empty() ? Pattern() : nlohmann::json::from_cbor(bytes).get<Pattern>();
    for (const Pattern::Repair& repair : pattern.repairs) {
      const Pattern::Need& need = pattern.needs.at(repair.need);
      if (need.rule.empty() && repair.place != Place::end && repair.index >= need.units.size()) {
        throw Error("a repair has no place");
      }
    }
    return pattern;
  } catch (const std::exception& error) {
    throw Error(std::string("a stored trigger is damaged: ") + error.what());
  }
}

Bytes skeleton_of(BytesView text) {
  Bytes skeleton;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    const bool is_number = class_of(text[begin]) == ByteClass::digit;
    end = is_number ? word_around(text, begin).end
                    : std::min(text.find_first_not_of(text[begin], begin), text.size());
    if (end - begin <= longest_exact_run) {
      skeleton += text.substr(begin, end - begin);
    } else {
      skeleton += is_number ? "<long number>" : fmt::format("<many {}>", text[begin]);
    }
  }
  return skeleton;
}

}  // namespace outvote
