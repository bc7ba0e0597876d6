#include "core/triage/tree/tree_structure.h"

#include <utility>

#include "core/triage/tree/evaluator.h"

namespace outvote {
namespace {

using Kind = Syntax::Rule::Kind;

constexpr std::size_t most_cuts = 48;
constexpr std::size_t most_literals_as_cuts = 3;

class TreeStructure final : public Structure {
 public:
  TreeStructure(const Case& subject, const Syntax& syntax, Tree tree)
      : subject_(subject),
        syntax_(syntax),
        tree_(std::move(tree)),
        sites_(syntax.sites_of(tree_)) {}

  Match match(const Pattern& pattern) const override {
    const auto* tree = std::get_if<TreePattern>(&pattern.form);
    return tree != nullptr ? tree->match(syntax_, sites_) : Match::none;
  }

  std::vector<Case> healed(const Pattern& pattern) const override {
    const auto* tree = std::get_if<TreePattern>(&pattern.form);
    if (tree == nullptr) return {};
    std::vector<Case> cases;
    for (const Tree& each : tree->healed(syntax_, tree_)) {
      if (std::optional<Case> made = syntax_.write(each)) cases.push_back(std::move(*made));
    }
    return cases;
  }

  Reduction reduce(Probe& probe) const override {
    // What the shapes make is meant to be valid, so at first only the end result is checked.
    Tree smallest = reduce_tree(probe, syntax_, tree_);
    if (!probe.experiments().valid(*syntax_.write(smallest))) {
      const auto barred_before = std::exchange(probe.bars, nullptr);
      probe.bars = [&](const Case& candidate) {
        return (barred_before && barred_before(candidate)) || !probe.experiments().valid(candidate);
      };
      probe.first_differing({&subject_, 1});
      smallest = reduce_tree(probe, syntax_, tree_);
      probe.bars = barred_before;
    }
    return {.smallest = *syntax_.write(smallest), .minimal = !probe.spent()};
  }

  Generalisation generalise(Probe& probe) const override {
    const Tree simplest = simplify_literals(probe, syntax_, tree_);
    const Case normal = *syntax_.write(simplest);
    if (probe.is_known(normal)) return {.core = normal};
    const bool valid = probe.experiments().valid(normal);
    return generalise_tree(probe, syntax_, valid ? simplest : tree_);
  }

  std::vector<Case> cuts(Probe& probe) const override {
    Evaluator evaluator(probe, syntax_);
    std::vector<Tree> trees;
    for (const Site& site : sites_) {
      // A statement that is one word, such as `break`, has a simplest form too.
      const bool is_value = syntax_.slots()[site.slot].simplest &&
                            syntax_.is(*syntax_.slots()[site.slot].simplest, Kind::literal);
      const bool is_word = syntax_.is(*site.node, Kind::literal) && !is_value;
      if (site.path.empty() || !(syntax_.is(*site.node, Kind::operation) || is_word)) continue;
      if (std::optional<Tree> whole = evaluator.alone(*site.node))
        trees.push_back(std::move(*whole));
      const std::optional<Tree>& simplest = syntax_.slots()[site.slot].simplest;
      if (simplest) trees.push_back(replaced(tree_, site.path, *simplest));
      const std::vector<Tree>& literals = syntax_.slots()[site.slot].literals;
      const bool few = literals.size() <= most_literals_as_cuts;
      if (!few && (probe.dear() || probe.spent())) continue;
      for (const Tree& literal : few ? literals : evaluator.with_same_answer(site, literals)) {
        if (literal != simplest) trees.push_back(replaced(tree_, site.path, literal));
      }
    }
    std::erase(trees, tree_);
    trees.resize(std::min(trees.size(), most_cuts));
    return evaluator.written(trees);
  }

 private:
  const Case& subject_;
  const Syntax& syntax_;
  Tree tree_;
  std::vector<Site> sites_;
};

}  // namespace

std::unique_ptr<Structure> make_tree_structure(const Case& subject, const Syntax& syntax,
                                               Tree tree) {
  return std::make_unique<TreeStructure>(subject, syntax, std::move(tree));
}

}  // namespace outvote
