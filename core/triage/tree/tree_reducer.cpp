#include <algorithm>
#include <array>
#include <bit>

#include "core/triage/tree/evaluator.h"
#include "core/triage/tree/tree_structure.h"

namespace outvote {
namespace {

using Kind = Syntax::Rule::Kind;
using Trees = std::vector<Tree>;

constexpr std::size_t most_hoists = 24;
/// So many stand-ins for a part are tried at first, and no more where tries are dear.
constexpr std::size_t few_literals = 3;

std::size_t size_of(const Tree& tree) {
  std::size_t size = 1;
  for (const Tree& part : tree.parts) size += size_of(part);
  return size;
}

class TreeReducer {
 public:
  TreeReducer(Probe& probe, const Syntax& syntax, Tree tree)
      : probe_(probe), syntax_(syntax), evaluator_(probe, syntax), tree_(std::move(tree)) {}

  Tree reduce() {
    for (Tree before; before != tree_ && !probe_.spent();) {
      before = tree_;
      sweep(&TreeReducer::item_deletions, Guard::none);
      go_innermost();
      // Values first stay as they are, lest the case slide to a sibling that needs other ones.
      sweep(&TreeReducer::equal_literals, Guard::none);
      sweep(&TreeReducer::statement_hoists, Guard::none);
      sweep(&TreeReducer::value_hoists, Guard::known_with_same_answers);
      sweep(&TreeReducer::first_literals, Guard::known_with_same_answers);
      if (before == tree_) sweep(&TreeReducer::inlined_names, Guard::known_with_same_answers);
      if (before == tree_) sweep(&TreeReducer::simpler_statements, Guard::none);
      if (before != tree_ || probe_.dear()) continue;
      sweep(&TreeReducer::unwrapped_items, Guard::none);
      sweep(&TreeReducer::all_literals, Guard::same_answers);
    }
    return tree_;
  }

  Tree simplify() {
    for (Tree before; before != tree_ && !probe_.spent();) {
      before = tree_;
      sweep(&TreeReducer::simpler_literals, Guard::nothing_known);
      sweep(&TreeReducer::simpler_twins, Guard::known_with_same_answers);
      if (before != tree_) reduce();
    }
    return tree_;
  }

 private:
  /// What keeps a step from trading the fault for another. One that leaves both answers as they
  /// were has only written out a value that was there all along.
  enum class Guard : std::uint8_t {
    none,
    known_with_same_answers,  ///< It may bring in a known trigger only if the answers stay.
    same_answers,
    nothing_known,
  };

  bool admits(Guard guard, const Case& candidate) {
    if (guard == Guard::none) return true;
    const std::array both{*syntax_.write(tree_), candidate};
    if (guard != Guard::same_answers && !probe_.enters(both[0], both[1])) return true;
    if (guard == Guard::nothing_known) return false;
    const std::vector<Contrast> answers = probe_.compare(both);
    return probe_.experiments().same({answers[0].own, answers[0].other},
                                     {answers[1].own, answers[1].other});
  }

  /// `pass` gives what might stand in place of a node.
  void sweep(Trees (TreeReducer::*pass)(const Site&), Guard guard) {
    const auto guarded = [&](const Case& candidate) { return admits(guard, candidate); };
    std::vector<Site> sites = syntax_.sites_of(tree_);
    for (std::size_t next = 0; next < sites.size() && !probe_.spent();) {
      Trees trees = (this->*pass)(sites[next]);
      for (Tree& part : trees) part = replaced(tree_, sites[next].path, std::move(part));
      if (const auto hit = probe_.first_passing(evaluator_.written(trees), guarded)) {
        tree_ = std::move(trees[*hit]);
        sites = syntax_.sites_of(tree_);
      } else {
        ++next;
      }
    }
  }

  void go_innermost() {
    std::vector<Site> sites = syntax_.sites_of(tree_);
    std::erase_if(sites, [&](const Site& site) { return !is_computed(*site.node); });
    std::ranges::stable_sort(sites, {}, [](const Site& site) { return size_of(*site.node); });
    const std::size_t size = size_of(tree_);
    Trees trees;
    for (const Site& site : sites) {
      if (std::optional<Tree> whole = evaluator_.alone(*site.node)) {
        if (size_of(*whole) <= size) trees.push_back(std::move(*whole));
      } else if (is_a_value(site)) {
        // Left among the statements that happen to show it, it would meet others' faults in them.
        for (Tree& shown : evaluator_.after_its_declarations(tree_, site)) {
          if (size_of(shown) < size) trees.push_back(std::move(shown));
        }
      }
    }
    if (const auto hit = probe_.first_differing(evaluator_.written(trees))) {
      tree_ = std::move(trees[*hit]);
    }
  }

  /// A run of items goes, or an item gives way to the items of a list within it.
  Trees item_deletions(const Site& site) {
    const Tree& list = *site.node;
    if (!syntax_.is(list, Kind::list)) return {};
    Trees lists;
    const auto splice = [&](std::size_t first, std::size_t end, const Trees& with) {
      Trees& items = lists.emplace_back(list).parts;
      items.insert(items.erase(items.begin() + first, items.begin() + end), with.begin(),
                   with.end());
    };
    for (std::size_t length = std::bit_floor(list.parts.size()); length > 0; length /= 2) {
      // From the end, since what comes later may use the names that come earlier.
      for (std::size_t end = list.parts.size(); end > 0; end -= std::min(end, length)) {
        splice(end - std::min(end, length), end, {});
      }
    }
    const std::uint32_t slot = syntax_.slot_of(list, 0);
    for (std::size_t item = 0; item < list.parts.size(); ++item) {
      for (const Site& inner : syntax_.sites_of(list.parts[item], slot)) {
        const Trees& items = inner.node->parts;
        const auto fits = [&](const Tree& one) { return syntax_.fitted(one, slot) == one; };
        if (syntax_.is(*inner.node, Kind::list) && items.size() > 1 &&
            std::ranges::all_of(items, fits)) {
          splice(item, item + 1, items);
        }
      }
    }
    return lists;
  }

  Trees equal_literals(const Site& site) {
    if (!syntax_.is(*site.node, Kind::operation) || probe_.dear()) return {};
    return evaluator_.with_same_answer(site, syntax_.slots()[site.slot].literals);
  }

  Trees statement_hoists(const Site& site) { return is_a_value(site) ? Trees() : hoists(site); }
  Trees value_hoists(const Site& site) { return is_a_value(site) ? hoists(site) : Trees(); }

  Trees hoists(const Site& site) {
    if (!syntax_.is(*site.node, Kind::operation)) return {};
    Trees parts;
    for (const Site& inner : syntax_.sites_of(*site.node, site.slot)) {
      std::optional<Tree> part = syntax_.fitted(*inner.node, site.slot);
      if (!part || inner.path.empty() || std::ranges::count(parts, *part) > 0) continue;
      parts.push_back(std::move(*part));
    }
    std::ranges::stable_sort(parts, std::greater(), size_of);
    parts.resize(std::min(parts.size(), most_hoists));
    return parts;
  }

  bool is_computed(const Tree& node) const {
    return syntax_.is(node, Kind::operation) || syntax_.is(node, Kind::use);
  }

  bool is_a_value(const Site& site) const {
    const std::optional<Tree>& simplest = syntax_.slots()[site.slot].simplest;
    return !simplest || simplest->parts.empty();
  }

  Trees all_literals(const Site& site) {
    return is_computed(*site.node) && is_a_value(site) ? syntax_.slots()[site.slot].literals
                                                       : Trees();
  }

  Trees first_literals(const Site& site) {
    Trees parts = all_literals(site);
    parts.resize(std::min(parts.size(), few_literals));
    return parts;
  }

  /// The simplest of each kind that holds no others, and then each with one of the statement's own
  /// operands. So whatever makes a value visible comes to the one plainest way of doing that.
  Trees simpler_statements(const Site& site) {
    if (!syntax_.is(*site.node, Kind::operation) || is_a_value(site)) return {};
    const auto weight = [&](const Tree& tree) { return std::pair(size_of(tree), tree.rule); };
    Trees plain;
    Trees filled;
    for (const std::uint32_t rule : syntax_.slots()[site.slot].rules) {
      const std::optional<Tree> other = syntax_.simplest_of(rule);
      if (!other || weight(*other) >= weight(*site.node)) continue;
      const std::vector<Site> places = syntax_.operands_of({&*other});
      if (!std::ranges::all_of(places, [&](const Site& place) { return is_a_value(place); }))
        continue;
      plain.push_back(*other);
      for (const Site& place : places) {
        for (const Site& operand : syntax_.operands_of(site)) {
          std::optional<Tree> part = syntax_.fitted(*operand.node, place.slot);
          if (part) filled.push_back(replaced(*other, place.path, std::move(*part)));
        }
      }
    }
    std::erase_if(filled, [&](const Tree& tree) { return weight(tree) >= weight(*site.node); });
    std::ranges::stable_sort(plain, {}, weight);
    std::ranges::stable_sort(filled, {}, weight);
    filled.resize(std::min(filled.size(), most_hoists));
    std::ranges::move(filled, std::back_inserter(plain));
    if (probe_.dear()) plain.resize(std::min(plain.size(), few_literals));
    return plain;
  }

  /// An item gives way to the items within it, and a simpler statement for what else it did.
  Trees unwrapped_items(const Site& site) {
    const Tree& list = *site.node;
    Trees lists;
    for (std::size_t item = 0; syntax_.is(list, Kind::list) && item < list.parts.size(); ++item) {
      const Site outer{&list.parts[item], {}, syntax_.slot_of(list, 0)};
      for (const Tree& inner : outer.node->parts) {
        if (!syntax_.is(inner, Kind::list) || syntax_.slot_of(inner, 0) != outer.slot) continue;
        for (Tree& rest : simpler_statements(outer)) {
          Tree other = list;
          other.parts[item] = std::move(rest);
          other.parts.insert(other.parts.begin() + item, inner.parts.begin(), inner.parts.end());
          if (size_of(other) < size_of(list)) lists.push_back(std::move(other));
        }
      }
    }
    return lists;
  }

  /// Operands that must be equal can only be changed together.
  Trees simpler_twins(const Site& site) {
    if (!syntax_.is(*site.node, Kind::operation)) return {};
    const std::vector<Site> operands = syntax_.operands_of({site.node});
    Trees nodes;
    for (auto first = operands.begin(); first != operands.end(); ++first) {
      const auto is_twin = [&](const Site& other) { return *other.node == *first->node; };
      if (std::none_of(first + 1, operands.end(), is_twin)) continue;
      const bool is_literal = syntax_.is(*first->node, Kind::literal);
      for (const Tree& simpler : is_literal ? simpler_literals(*first) : first_literals(*first)) {
        Tree& node = nodes.emplace_back(*site.node);
        for (const Site& operand : operands) {
          if (is_twin(operand)) node_at(node, operand.path) = simpler;
        }
      }
    }
    return nodes;
  }

  /// The use of a name gives way to what stands beside its declaration. That may use only names
  /// from further out, or a parameter would give way to its function's result for ever.
  Trees inlined_names(const Site& site) {
    if (!syntax_.is(*site.node, Kind::use)) return {};
    Trees parts;
    for (const Site& holder : syntax_.sites_of(tree_)) {
      const auto declares = [&](const Tree& part) {
        return syntax_.is(part, Kind::declaration) && part.word == site.node->word;
      };
      if (std::ranges::none_of(holder.node->parts, declares)) continue;
      const std::vector<Bytes> own = words_in(holder, Kind::declaration);
      for (const Site& operand : syntax_.operands_of(holder)) {
        const std::vector<Bytes> used = words_in(operand, Kind::use);
        if (std::ranges::find_first_of(used, own) != used.end()) continue;
        std::optional<Tree> part = syntax_.fitted(*operand.node, site.slot);
        if (part) parts.push_back(std::move(*part));
      }
    }
    return parts;
  }

  std::vector<Bytes> words_in(const Site& site, Kind kind) const {
    std::vector<Bytes> words;
    for (const Site& inner : syntax_.sites_of(*site.node, site.slot)) {
      if (syntax_.is(*inner.node, kind)) words.push_back(inner.node->word);
    }
    return words;
  }

  Trees simpler_literals(const Site& site) {
    if (!syntax_.is(*site.node, Kind::literal)) return {};
    const Trees& literals = syntax_.slots()[site.slot].literals;
    Trees parts(literals.begin(), std::ranges::find(literals, site.node->word, &Tree::word));
    if (probe_.dear()) parts.resize(std::min(parts.size(), few_literals));
    return parts;
  }

  Probe& probe_;
  const Syntax& syntax_;
  Evaluator evaluator_;
  Tree tree_;
};

}  // namespace

Tree reduce_tree(Probe& probe, const Syntax& syntax, Tree tree) {
  return TreeReducer(probe, syntax, std::move(tree)).reduce();
}

Tree simplify_literals(Probe& probe, const Syntax& syntax, Tree tree) {
  return TreeReducer(probe, syntax, std::move(tree)).simplify();
}

}  // namespace outvote
