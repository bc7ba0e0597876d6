#include "core/inputs/shapes/syntax.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace outvote {
namespace {

using Kind = Syntax::Rule::Kind;

constexpr std::size_t contexts_per_slot = 16;

void collect(const Syntax& syntax, Site& here, std::vector<Site>& sites) {
  sites.push_back(here);
  const Tree& node = *here.node;
  for (std::uint32_t part = 0; part < node.parts.size(); ++part) {
    here.node = &node.parts[part];
    here.slot = syntax.slot_of(node, part);
    here.path.push_back(part);
    collect(syntax, here, sites);
    here.path.pop_back();
  }
}

/// A node with a hole in one of its parts, which turns a context of one slot into one of another.
struct Wrapper {
  Tree node;
  std::uint32_t part;
  std::size_t size;
};

std::vector<Wrapper> wrappers_of(const Syntax& syntax, std::uint32_t rule) {
  std::vector<Wrapper> wrappers;
  const std::optional<Tree> node = syntax.simplest_of(rule, 1);
  for (std::uint32_t part = 0; node && part < node->parts.size(); ++part) {
    Tree open = replaced(*node, {part}, {});
    const std::size_t size = syntax.sketch(open).size();
    wrappers.push_back({std::move(open), part, size});
  }
  return wrappers;
}

}  // namespace

Tree& node_at(Tree& root, const Path& path) {
  Tree* node = &root;
  for (const std::uint32_t part : path) node = &node->parts[part];
  return *node;
}

const Tree& node_at(const Tree& root, const Path& path) {
  const Tree* node = &root;
  for (const std::uint32_t part : path) node = &node->parts[part];
  return *node;
}

Tree replaced(Tree root, const Path& path, Tree with) {
  node_at(root, path) = std::move(with);
  return root;
}

bool leads_into(const Path& path, const Path& outer) {
  return path.size() >= outer.size() && std::equal(outer.begin(), outer.end(), path.begin());
}

std::uint32_t Syntax::slot_of(const Tree& parent, std::size_t part) const {
  return rule(parent).slots[is(parent, Kind::list) ? 0 : part];
}

std::vector<Site> Syntax::sites_of(const Tree& root, std::uint32_t slot) const {
  std::vector<Site> sites;
  Site here{&root, {}, slot};
  collect(*this, here, sites);
  return sites;
}

std::vector<Site> Syntax::operands_of(const Site& site) const {
  std::vector<Site> operands;
  for (std::uint32_t part = 0; part < site.node->parts.size(); ++part) {
    Site operand{&site.node->parts[part], site.path, slot_of(*site.node, part)};
    operand.path.push_back(part);
    if (is(*operand.node, Kind::list)) {
      std::ranges::move(operands_of(operand), std::back_inserter(operands));
    } else if (!is(*operand.node, Kind::declaration)) {
      operands.push_back(std::move(operand));
    }
  }
  return operands;
}

std::optional<Tree> Syntax::fitted(const Tree& node, std::uint32_t slot) const {
  if (std::ranges::binary_search(slots_[slot].rules, node.rule)) return node;
  if (!is(node, Kind::literal)) return std::nullopt;
  const auto alike = std::ranges::find(slots_[slot].literals, node.word, &Tree::word);
  if (alike == slots_[slot].literals.end()) return std::nullopt;
  return *alike;
}

std::optional<Tree> Syntax::simplest_of(std::uint32_t rule, std::uint32_t items) const {
  const Rule& made = rules_[rule];
  if (made.kind == Kind::use || made.kind == Kind::literal) return std::nullopt;
  Tree node{rule};
  const std::size_t count =
      made.kind == Kind::list ? std::clamp(items, made.least, made.most) : made.slots.size();
  for (std::size_t part = 0; part < count; ++part) {
    const std::optional<Tree>& simplest = slots_[slot_of(node, part)].simplest;
    if (!simplest) return std::nullopt;
    node.parts.push_back(*simplest);
  }
  return node;
}

void Syntax::find_simplest(const std::vector<bool>& self_contained) {
  std::vector<std::size_t> sizes(slots_.size(), SIZE_MAX);
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    for (const Tree& literal : slots_[slot].literals) {
      if (!self_contained[literal.rule]) continue;
      slots_[slot].simplest = literal;
      sizes[slot] = 0;
      break;
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      for (const std::uint32_t rule : slots_[slot].rules) {
        if (sizes[slot] == 0 || !self_contained[rule]) continue;
        std::optional<Tree> node = simplest_of(rule);
        // As the body of `if <>:`, a `print(0)` shows what the condition came to, and `x = 0` not.
        const auto declares = [&](const Tree& part) { return is(part, Kind::declaration); };
        const std::size_t size = !node ? SIZE_MAX
                                 : std::ranges::any_of(node->parts, declares)
                                     ? SIZE_MAX / 2 + sketch(*node).size()
                                     : sketch(*node).size();
        if (size >= sizes[slot]) continue;
        slots_[slot].simplest = std::move(node);
        sizes[slot] = size;
        changed = true;
      }
    }
  }
}

std::vector<std::vector<Context>> find_contexts(const Syntax& syntax) {
  std::vector<std::vector<Wrapper>> wrappers;
  wrappers.reserve(syntax.rules().size());
  for (std::uint32_t rule = 0; rule < syntax.rules().size(); ++rule) {
    wrappers.push_back(wrappers_of(syntax, rule));
  }
  std::vector<std::vector<Context>> found(syntax.slots().size());
  // The size, then the outer context by its slot and rank, then the wrapper by its rule and part.
  using Way = std::tuple<std::size_t, std::uint32_t, std::size_t, std::uint32_t, std::uint32_t>;
  std::priority_queue<Way, std::vector<Way>, std::greater<>> ways;
  const auto keep = [&](std::uint32_t slot, Context context) {
    for (const std::uint32_t rule : syntax.slots()[slot].rules) {
      for (const Wrapper& wrapper : wrappers[rule]) {
        ways.emplace(context.size + wrapper.size, slot, found[slot].size(), rule, wrapper.part);
      }
    }
    found[slot].push_back(std::move(context));
  };
  keep(0, {});
  while (!ways.empty()) {
    const auto [size, outer_slot, rank, rule, part] = ways.top();
    ways.pop();
    const Wrapper& wrapper = wrappers[rule][part];
    const std::uint32_t slot = syntax.slot_of(wrapper.node, part);
    if (found[slot].size() >= contexts_per_slot) continue;
    const Context& outer = found[outer_slot][rank];
    Context context{outer.around(wrapper.node), outer.path, size};
    context.path.push_back(part);
    if (syntax.write(context.around(*syntax.slots()[slot].simplest))) {
      keep(slot, std::move(context));
    }
  }
  return found;
}

}  // namespace outvote
