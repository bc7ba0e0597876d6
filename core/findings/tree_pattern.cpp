#include "core/findings/tree_pattern.h"

#include <algorithm>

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

}  // namespace outvote
