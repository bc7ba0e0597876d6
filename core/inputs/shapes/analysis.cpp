#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/inputs/shapes/grammar.h"

namespace outvote::shapes {
namespace {

using Ways = std::vector<Way>;

constexpr std::size_t max_ways = 256;
constexpr std::uint64_t max_cost = 1 << 20;
/// Less than any real name takes, so that the shortest case prefers a digit but little else.
constexpr std::uint64_t name_cost = 3;

/// Sorts them, cheapest first, and drops those that another beats on both cost and needs.
void prune(Ways& ways) {
  std::ranges::sort(ways, {}, [](const Way& way) { return std::tie(way.cost, way.needs); });
  Ways kept;
  for (const Way& way : ways) {
    const auto beats = [&](const Way& other) { return (other.needs & ~way.needs) == 0; };
    if (std::ranges::none_of(kept, beats)) kept.push_back(way);
  }
  ways = std::move(kept);
}

/// Follows a shape from left to right, gathering the ways to finish it.
class Walk {
 public:
  Walk(const Shape& shape, const std::vector<Ways>& ways, const std::vector<Conditions>& declares)
      : shape_(shape), ways_of_(ways), declares_(declares) {}

  /// The kinds of which the shape is sure to leave a name in scope. Call `run` first.
  Conditions declared() const { return declared_; }

  /// Stops early if there are more than `max_ways`.
  Ways run() {
    // Every shape costs more than its parts, so always taking the cheapest comes to an end.
    Ways ways{{.needs = shape_.contexts, .cost = 1}};
    for (std::size_t index = 0; index < shape_.pieces.size() && ways.size() <= max_ways; ++index) {
      const Ways parts = std::visit([&](const auto& what) { return of(what); },  //
                                    shape_.pieces[index].what);
      Ways joined;
      for (const Way& way : ways) {
        for (const Way& part : parts) {
          const std::uint64_t cost = way.cost + part.cost * copies(index);
          joined.push_back({.needs = way.needs | part.needs, .cost = std::min(cost, max_cost)});
        }
      }
      prune(joined);
      ways = std::move(joined);
    }
    return ways;
  }

 private:
  static Ways plain(std::uint64_t cost) { return {{.needs = 0, .cost = cost}}; }

  static Ways of(const Text& text) { return plain(text.text.size()); }
  static Ways of(const LineBreak& /*line_break*/) { return plain(1); }
  static Ways of(const Range& range) { return plain(decimal(range.simplest()).size()); }
  static Ways of(const Repeat& /*repeat*/) { return plain(0); }  // Paid for by `copies`.

  Ways of(const Declaration& declaration) {
    (declaration.local ? in_scope_ : declared_) |= condition_bit(declaration.kind);
    return plain(name_cost);
  }

  Ways of(const Variable& variable) const {
    return {{.needs = condition_bit(variable.kind) & ~in_scope_, .cost = name_cost}};
  }

  Ways of(const Hole& hole) {
    const std::uint64_t count = hole.list ? hole.list->least : 1;
    if (count == 0) return plain(0);
    const std::uint64_t gap = hole.list ? hole.list->separator.value_or("\n").size() : 0;
    Ways ways;
    for (const Way& way : ways_of_[hole.type]) {
      const Conditions needs = way.needs & ~hole.enter;
      if ((needs & hole.leave) != 0) continue;
      ways.push_back({.needs = needs & ~in_scope_, .cost = (way.cost + gap) * count - gap});
    }
    if (!hole.list || hole.list->keep) in_scope_ |= declares_[hole.type];
    if (!hole.list && !shape_.is_block) declared_ |= declares_[hole.type];
    return ways;
  }

  /// How often the text of a piece appears.
  std::uint64_t copies(std::size_t index) const {
    const auto& pieces = shape_.pieces;
    if (!pieces[index].labelled) return 1;
    const auto label = static_cast<std::size_t>(
        std::ranges::count(pieces.begin(), pieces.begin() + index, true, &Piece::labelled));
    return 1 + std::ranges::count_if(pieces, [&](const Piece& piece) {
             const auto* repeat = std::get_if<Repeat>(&piece.what);
             return repeat != nullptr && repeat->label == label;
           });
  }

  const Shape& shape_;
  const std::vector<Ways>& ways_of_;
  const std::vector<Conditions>& declares_;
  Conditions in_scope_ = 0;
  Conditions declared_ = 0;
};

/// Fills in the ways of each shape, and returns those of each type.
std::vector<Ways> find_ways(Grammar& grammar) {
  std::vector<Ways> ways_of(grammar.types.size());
  std::vector<Conditions> declares(grammar.types.size());
  for (bool changed = true; changed;) {
    changed = false;
    // Backwards, since a type is mostly numbered before the types of its holes.
    for (std::size_t index = grammar.types.size(); index-- > 0;) {
      Ways ways;
      Conditions declared = ~Conditions{0};
      for (Shape& shape : grammar.types[index].shapes) {
        Walk walk(shape, ways_of, declares);
        shape.ways = walk.run();
        if (shape.ways.size() > max_ways) {
          grammar.fail(shape.line,
                       "this shape depends on too many combinations of kinds and "
                       "contexts; give the types of its holes a plain shape each");
        }
        ways.insert(ways.end(), shape.ways.begin(), shape.ways.end());
        declared &= walk.declared();
      }
      prune(ways);
      changed |= ways != ways_of[index] || declared != declares[index];
      ways_of[index] = std::move(ways);
      declares[index] = declared;
    }
  }
  for (const Type& type : grammar.types) {
    for (const Shape& shape : type.shapes) {
      if (shape.ways.empty() || shape.ways.back().cost < max_cost) continue;
      grammar.fail(shape.line, "the shortest text of this shape is longer than 1 MiB");
    }
  }
  return ways_of;
}

bool needs_nothing(const Ways& ways) {
  return !ways.empty() && ways.back().needs == 0;
}

template <typename Action>
void for_each_hole(const Shape& shape, Action action) {
  for (const Piece& piece : shape.pieces) {
    if (const auto* hole = std::get_if<Hole>(&piece.what)) action(*hole);
  }
}

/// For each type, the types that have a hole of it.
std::vector<std::vector<std::size_t>> find_users(const Grammar& grammar) {
  std::vector<std::vector<std::size_t>> users(grammar.types.size());
  for (std::size_t index = 0; index < grammar.types.size(); ++index) {
    for (const Shape& shape : grammar.types[index].shapes) {
      for_each_hole(shape, [&](const Hole& hole) { users[hole.type].push_back(index); });
    }
  }
  return users;
}

/// Each cycle counts against the depth at its cheapest type only. So `print(<Int>)` stays open to
/// a deeply nested statement even if an Int can hold a function, which holds statements.
void mark_recursion(Grammar& grammar, const std::vector<Ways>& ways_of) {
  const auto users = find_users(grammar);
  for (std::size_t index = 0; index < grammar.types.size(); ++index) {
    std::vector<bool> leads_back(grammar.types.size());
    leads_back[index] = true;
    for (std::vector<std::size_t> pending{index}; !pending.empty();) {
      const std::size_t next = pending.back();
      pending.pop_back();
      for (const std::size_t user : users[next]) {
        if (leads_back[user] || ways_of[index].empty()) continue;
        if (ways_of[user][0].cost < ways_of[index][0].cost) continue;
        leads_back[user] = true;
        pending.push_back(user);
      }
    }
    Type& type = grammar.types[index];
    for (Shape& shape : type.shapes) {
      for_each_hole(shape, [&](const Hole& hole) { shape.recursive |= leads_back[hole.type]; });
      type.recursive |= shape.recursive;
    }
  }
}

/// Follows endless types from `index` to one that is endless by its own fault.
std::size_t find_culprit(const Grammar& grammar, const std::vector<Ways>& ways_of,
                         std::size_t index) {
  std::vector<bool> seen(grammar.types.size());
  std::size_t named = index;
  while (!seen[index]) {
    seen[index] = true;
    for_each_hole(grammar.types[index].shapes[0], [&](const Hole& hole) {
      if (ways_of[hole.type].empty() && (!hole.list || hole.list->least > 0)) index = hole.type;
    });
    if (!grammar.types[index].name.empty()) named = index;
  }
  return named;
}

}  // namespace

void check_endings(Grammar grammar) {
  const std::vector<Ways> ways_of = find_ways(grammar);
  for (std::size_t index = 0; index < grammar.types.size(); ++index) {
    if (!ways_of[index].empty() || grammar.types[index].name.empty()) continue;
    const Type& type = grammar.types[find_culprit(grammar, ways_of, index)];
    grammar.fail(type.line, fmt::format("type '{}' cannot end: each of its shapes has a hole that "
                                        "leads back to it or cannot be filled",
                                        type.name));
  }
  if (needs_nothing(ways_of[0])) return;
  std::size_t missing = 0;
  while ((ways_of[0][0].needs & condition_bit(missing)) == 0) ++missing;
  grammar.fail(grammar.types[0].line,
               fmt::format("the first type, '{}', makes the case, but it cannot end without '{}', "
                           "which is not in scope at the start",
                           grammar.types[0].name, grammar.conditions[missing]));
}

bool analyse(Grammar& grammar) {
  for (Type& type : grammar.types) {
    std::erase_if(type.shapes, [](const Shape& shape) { return shape.weight == 0; });
  }
  const std::vector<Ways> ways_of = find_ways(grammar);
  if (!needs_nothing(ways_of[0])) return false;
  for (Type& type : grammar.types) {
    std::erase_if(type.shapes, [](const Shape& shape) { return shape.ways.empty(); });
    std::ranges::stable_sort(type.shapes, {}, [](const Shape& one) { return one.ways[0].cost; });
    std::uint64_t sum = 0;
    for (const Shape& shape : type.shapes) {
      type.weight_sums.push_back(sum += shape.weight);
    }
  }
  mark_recursion(grammar, ways_of);
  return true;
}

}  // namespace outvote::shapes
