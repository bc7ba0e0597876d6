#include "core/inputs/shapes/language.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace outvote::shapes {
namespace {

using RuleKind = Syntax::Rule::Kind;
using Trees = std::vector<Tree>;

/// A context may hide a value, as `if <>: x = 0` does, so a part is tried in more than one.
constexpr std::size_t contexts_per_part = 2;

std::size_t node_count(const Tree& tree) {
  std::size_t count = 1;
  for (const Tree& part : tree.parts) count += node_count(part);
  return count;
}

std::vector<Bytes> names_in(const Syntax& syntax, const Tree& tree, RuleKind kind) {
  std::vector<Bytes> names;
  if (tree.rule == Tree::hole) return names;
  if (syntax.is(tree, kind)) names.push_back(tree.word);
  for (const Tree& part : tree.parts) {
    std::ranges::move(names_in(syntax, part, kind), std::back_inserter(names));
  }
  return names;
}

/// The cheapest contexts that could show what `part` comes to. One that only gives it a name, as
/// `x = <>` does, shows nothing.
std::vector<const Context*> contexts_for(const Syntax& syntax, const Tree& part) {
  std::vector<const Context*> found;
  for (std::uint32_t slot = 0; slot < syntax.slots().size(); ++slot) {
    if (!std::ranges::binary_search(syntax.slots()[slot].rules, part.rule)) continue;
    for (const Context& context : syntax.contexts(slot)) found.push_back(&context);
  }
  std::ranges::stable_sort(found, {}, [&](const Context* context) {
    return std::pair(!names_in(syntax, context->tree, RuleKind::declaration).empty(),
                     context->size);
  });
  found.resize(std::min(found.size(), contexts_per_part));
  return found;
}

/// The lists that `path` leads through, the outermost first.
std::vector<Path> lists_around(const Syntax& syntax, const Tree& root, const Path& path) {
  std::vector<Path> lists;
  for (Path outer; outer.size() < path.size(); outer.push_back(path[outer.size()])) {
    if (syntax.is(node_at(root, outer), RuleKind::list)) lists.push_back(outer);
  }
  return lists;
}

/// For a part that needs the names around it. In `x = 1; if (x < 2): f()`, the condition gives
/// `x = 1; if (x < 2): print(0)`: the context takes the place of the statement that holds the part.
Trees after_its_declarations(const Syntax& syntax, const Tree& root, const Site& site,
                             const Context& context) {
  const Tree whole = context.around(*site.node);
  const std::vector<Path> showing = lists_around(syntax, whole, context.path);
  Trees trees;
  for (const Path& path : lists_around(syntax, root, site.path)) {
    Tree list = node_at(root, path);
    const auto other = std::ranges::find_if(showing, [&](const Path& inner) {
      return std::ranges::all_of(node_at(whole, inner).parts, [&](const Tree& item) {
        return syntax.fitted(item, syntax.slot_of(list, 0)) == item;
      });
    });
    if (other == showing.end()) continue;
    list.parts.resize(site.path[path.size()]);
    std::ranges::copy(node_at(whole, *other).parts, std::back_inserter(list.parts));
    trees.push_back(replaced(root, path, std::move(list)));
  }
  return trees;
}

/// `other`, with as many of the parts of `node` as fit into it, in their order.
Tree with_parts_of(const Syntax& syntax, Tree other, const Tree& node) {
  std::size_t next = 0;
  for (const Tree& part : node.parts) {
    for (std::size_t index = next; index < other.parts.size(); ++index) {
      Tree& place = other.parts[index];
      const Syntax::Rule& given = syntax.rule(part);
      const bool holds_names = given.kind == RuleKind::list || given.kind == RuleKind::declaration;
      if (holds_names && given.outline == syntax.rule(place).outline) {
        place = {place.rule, part.word, part.parts};
      } else if (auto fitting = syntax.fitted(part, syntax.slot_of(other, index))) {
        place = std::move(*fitting);
      } else {
        continue;
      }
      next = index + 1;
      break;
    }
  }
  return other;
}

/// Each other rule of the slot, with the node's parts, with all but one, and with each of its
/// operands alone.
Trees other_rules(const Syntax& syntax, const Site& site) {
  Trees nodes;
  for (const std::uint32_t rule : syntax.slots()[site.slot].rules) {
    const std::optional<Tree> other = syntax.simplest_of(rule, 1);
    if (!other || rule == site.node->rule || !syntax.is(*other, RuleKind::operation)) continue;
    nodes.push_back(with_parts_of(syntax, *other, *site.node));
    for (std::size_t skipped = 1; skipped + 1 < site.node->parts.size(); ++skipped) {
      Tree fewer = *site.node;
      fewer.parts.erase(fewer.parts.begin() + static_cast<std::ptrdiff_t>(skipped));
      nodes.push_back(with_parts_of(syntax, *other, fewer));
    }
    for (const Site& place : syntax.operands_of({&*other})) {
      for (const Site& operand : syntax.operands_of(site)) {
        if (std::optional<Tree> part = syntax.fitted(*operand.node, place.slot)) {
          nodes.push_back(replaced(*other, place.path, std::move(*part)));
        }
      }
    }
  }
  std::erase_if(nodes, [&](const Tree& node) { return node == syntax.simplest_of(node.rule, 1); });
  return nodes;
}

/// An item of a list gives way to the items within it, and then to each of `rests` that is a plain
/// statement. So `try: a finally: print(x)` becomes `a; print(x)`.
Trees unwrapped(const Syntax& syntax, const Tree& root, const Site& site, const Trees& rests) {
  const auto is_list = [&](const Tree& part) { return syntax.is(part, RuleKind::list); };
  const auto inner = std::ranges::find_if(site.node->parts, is_list);
  if (site.path.empty() || inner == site.node->parts.end()) return {};
  const Path outer(site.path.begin(), site.path.end() - 1);
  const Tree& list = node_at(root, outer);
  if (!is_list(list) || syntax.slot_of(*inner, 0) != site.slot) return {};
  Trees roots;
  for (const Tree& rest : rests) {
    if (std::ranges::any_of(rest.parts, is_list)) continue;
    Tree longer = list;
    longer.parts[site.path.back()] = rest;
    longer.parts.insert(longer.parts.begin() + site.path.back(), inner->parts.begin(),
                        inner->parts.end());
    if (node_count(longer) < node_count(list))
      roots.push_back(replaced(root, outer, std::move(longer)));
  }
  return roots;
}

/// What stands beside the declaration of a name, as `5` does in `x = 5`. That may use only names
/// from further out, or a parameter would give way to its function's result for ever.
Trees values_of_name(const Syntax& syntax, const std::vector<Site>& sites, const Site& use) {
  Trees values;
  for (const Site& holder : sites) {
    const auto declares = [&](const Tree& part) {
      return syntax.is(part, RuleKind::declaration) && part.word == use.node->word;
    };
    if (std::ranges::none_of(holder.node->parts, declares)) continue;
    const std::vector<Bytes> own = names_in(syntax, *holder.node, RuleKind::declaration);
    for (const Site& operand : syntax.operands_of(holder)) {
      const std::vector<Bytes> used = names_in(syntax, *operand.node, RuleKind::use);
      if (std::ranges::find_first_of(used, own) != used.end()) continue;
      if (auto value = syntax.fitted(*operand.node, use.slot)) values.push_back(std::move(*value));
    }
  }
  return values;
}

}  // namespace

std::optional<std::vector<TreeNode>> ShapesLanguage::nodes_of(BytesView text) const {
  const std::optional<Tree> tree = syntax_.parse(text);
  if (!tree) return std::nullopt;
  const std::vector<Site> sites = syntax_.sites_of(*tree);
  const auto spans = syntax_.spans_of(*tree);
  std::map<const Tree*, std::size_t> indices;
  std::vector<TreeNode> nodes;
  for (const Site& site : sites) {
    const auto [begin, end] = spans.at(site.node);
    const Syntax::Rule& rule = syntax_.rule(*site.node);
    indices[site.node] = nodes.size();
    TreeNode& node = nodes.emplace_back(TreeNode{
        std::min(begin, text.size()), std::min(end, text.size()), site.slot + 1, site.node->rule});
    if (rule.kind == RuleKind::operation || rule.kind == RuleKind::literal) {
      node.outline = rule.outline;
    }
  }
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const Tree& node = *sites[index].node;
    if (syntax_.is(node, RuleKind::list)) {
      for (const Tree& item : node.parts) nodes[indices[&item]].list = index;
      continue;
    }
    for (const Site& operand : syntax_.operands_of(sites[index])) {
      nodes[index].operands.push_back(indices[operand.node]);
    }
  }
  return nodes;
}

std::optional<Bytes> ShapesLanguage::spelled(Bytes text) const {
  const std::optional<Tree> tree = syntax_.parse_leniently(text);
  const std::optional<Case> made = tree ? syntax_.write(*tree) : std::nullopt;
  return made ? std::optional(made->input) : std::nullopt;
}

std::vector<Bytes> ShapesLanguage::stand_ins(std::uint32_t slot) const {
  const Syntax::Slot& own = syntax_.slots()[slot - 1];
  std::vector<Bytes> texts;
  if (own.simplest && !syntax_.is(*own.simplest, RuleKind::literal)) {
    texts.push_back(syntax_.sketch(*own.simplest));
  }
  for (const Tree& literal : own.literals) texts.push_back(literal.word);
  if (own.literals.size() > 1 || !own.simplest) return texts;
  // Say a path is empty, `/<Key>` or `/<Key>/<Key>`. The empty one is its only literal, so `/a` and
  // `/a/a` stand in for it.
  const std::size_t first = texts.size();
  for (const std::uint32_t rule : own.rules) {
    const std::optional<Tree> other = syntax_.simplest_of(rule);
    const bool stands_in = other && syntax_.is(*other, RuleKind::operation) &&
                           own.simplest->parts.empty() && other != own.simplest;
    if (stands_in) texts.push_back(syntax_.sketch(*other));
  }
  std::ranges::stable_sort(std::span(texts).subspan(first), {}, &Bytes::size);
  return texts;
}

std::string_view ShapesLanguage::slot_name(std::uint32_t slot) const {
  return syntax_.slots()[slot - 1].name;
}

/// The items of a list fit where one such item does.
bool ShapesLanguage::fits(std::uint32_t kind, std::uint32_t slot) const {
  const Syntax::Rule& rule = syntax_.rules()[kind];
  return std::ranges::binary_search(syntax_.slots()[slot - 1].rules, kind) ||
         (rule.kind == RuleKind::list && rule.slots[0] == slot - 1);
}

std::vector<Bytes> ShapesLanguage::innermost(BytesView text) const {
  const std::optional<Tree> root = syntax_.parse(text);
  if (!root) return {};
  std::vector<Site> sites = syntax_.sites_of(*root);
  std::ranges::stable_sort(sites, {}, [](const Site& site) { return node_count(*site.node); });
  const std::size_t size = node_count(*root);
  std::vector<Bytes> texts;
  const auto add = [&](const Tree& tree) {
    std::optional<Case> made = syntax_.write(tree);
    if (made && node_count(tree) < size) texts.push_back(std::move(made->input));
    return made.has_value();
  };
  for (const Site& site : sites) {
    if (syntax_.is(*site.node, RuleKind::list) || syntax_.is(*site.node, RuleKind::declaration)) {
      continue;
    }
    for (const Context* context : contexts_for(syntax_, *site.node)) {
      if (add(context->around(*site.node))) continue;
      std::ranges::for_each(after_its_declarations(syntax_, *root, site, *context), add);
    }
  }
  return texts;
}

std::vector<std::vector<Rewrite>> ShapesLanguage::rewrites(BytesView text) const {
  const std::optional<Tree> root = syntax_.parse(text);
  if (!root) return {};
  const std::vector<Site> sites = syntax_.sites_of(*root);
  const auto weight = [](const Tree& tree) { return std::pair(node_count(tree), tree.rule); };
  std::vector<std::vector<Rewrite>> all;
  for (const Site& site : sites) {
    const bool is_name = syntax_.is(*site.node, RuleKind::use);
    Trees nodes = is_name ? values_of_name(syntax_, sites, site) : Trees();
    if (syntax_.is(*site.node, RuleKind::operation)) nodes = other_rules(syntax_, site);
    std::ranges::stable_sort(nodes, {}, weight);
    std::vector<Rewrite>& own = all.emplace_back();
    std::set<Bytes> seen;
    for (const Tree& node : nodes) {
      const std::optional<Case> made = syntax_.write(replaced(*root, site.path, node));
      if (!made || !seen.insert(made->input).second) continue;
      own.push_back({made->input, is_name || weight(node) < weight(*site.node)});
    }
    for (const Tree& tree : unwrapped(syntax_, *root, site, nodes)) {
      const std::optional<Case> made = syntax_.write(tree);
      if (made && seen.insert(made->input).second) own.push_back({made->input, true});
    }
  }
  return all;
}

}  // namespace outvote::shapes
