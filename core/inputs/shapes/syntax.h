#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/bytes.h"
#include "core/model/case.h"

namespace outvote {

// Typed syntax trees, as reduction edits them. `(1 + x)` is a node of the rule `(<Int> + <Int>)`,
// with a number in its first slot and the use of a name in its second.

struct Tree {
  /// The rule of a node that is no part of the language, and is written as its `word`.
  static constexpr std::uint32_t hole = UINT32_MAX;

  std::uint32_t rule = hole;
  Bytes word;  ///< The text of a leaf.
  std::vector<Tree> parts;

  bool operator==(const Tree&) const = default;
};

/// The indices of the parts that lead from a root to one node.
using Path = std::vector<std::uint32_t>;

/// A node, with where it stands. It borrows from the tree.
struct Site {
  const Tree* node = nullptr;
  Path path;
  std::uint32_t slot = 0;
};

Tree& node_at(Tree& root, const Path& path);
const Tree& node_at(const Tree& root, const Path& path);
Tree replaced(Tree root, const Path& path, Tree with);
/// Whether `path` leads to the node at `outer`, or to one below it.
bool leads_into(const Path& path, const Path& outer);

/// A whole case but for one hole.
struct Context {
  Tree tree;
  Path path;
  std::size_t size = 0;  ///< About how many bytes it adds.

  Tree around(Tree part) const { return replaced(tree, path, std::move(part)); }
};

/// A language of trees. Immutable, and so safe to share between threads.
class Syntax {
 public:
  struct Rule {
    enum class Kind : std::uint8_t { operation, literal, list, declaration, use };

    Kind kind = Kind::literal;
    std::string name;                  ///< Of its shape. May be empty.
    Bytes outline;                     ///< Its text with blank holes: `(<> + <>)`.
    Bytes typed_outline;               ///< With the names of its slots: `(<Int> + <Int>)`.
    std::vector<std::uint32_t> slots;  ///< By part. A list has one for all of its items.
    std::uint32_t least = 0;           ///< Items of a list.
    std::uint32_t most = 0;
  };

  /// A place in a rule, and what may stand there. A whole case stands in slot 0.
  struct Slot {
    std::string name;
    std::vector<std::uint32_t> rules;  ///< Ascending.
    std::vector<Tree> literals;        ///< Simplest first. Of a wide range, only its edges.
    std::optional<Tree> simplest;      ///< Among those that need no name or context around them.
  };

  virtual ~Syntax() = default;

  /// Nothing unless `text` is just how a tree is written, however its names are numbered.
  virtual std::optional<Tree> parse(BytesView text) const = 0;
  /// Nothing if a name is out of scope, or a rule is out of its context.
  virtual std::optional<Case> write(const Tree& tree) const = 0;
  /// The text of any tree or part, unchecked.
  virtual Bytes sketch(const Tree& tree) const = 0;
  /// The cheapest few ways to put something in `slot` of a case, the cheapest first.
  virtual const std::vector<Context>& contexts(std::uint32_t slot) const = 0;

  const std::vector<Rule>& rules() const { return rules_; }
  const std::vector<Slot>& slots() const { return slots_; }
  const Rule& rule(const Tree& node) const { return rules_[node.rule]; }
  bool is(const Tree& node, Rule::Kind kind) const { return rule(node).kind == kind; }
  std::uint32_t slot_of(const Tree& parent, std::size_t part) const;

  /// All nodes, each before its parts.
  std::vector<Site> sites_of(const Tree& root, std::uint32_t slot = 0) const;
  /// What stands in the slots of the operation at `site`, with the items in place of a list.
  std::vector<Site> operands_of(const Site& site) const;
  /// `node` as it can stand in `slot`, if it can. A literal of another type fits by its text.
  std::optional<Tree> fitted(const Tree& node, std::uint32_t slot) const;
  /// A node of `rule` with the simplest in every slot, and at least `items` in a list.
  std::optional<Tree> simplest_of(std::uint32_t rule, std::uint32_t items = 0) const;

 protected:
  /// Fills in `simplest`, once the rules and the rest of the slots are there.
  void find_simplest(const std::vector<bool>& self_contained);

  std::vector<Rule> rules_;
  std::vector<Slot> slots_;
};

/// By slot: as `Syntax::contexts` gives them.
std::vector<std::vector<Context>> find_contexts(const Syntax& syntax);

}  // namespace outvote
