#include <algorithm>
#include <set>

#include "core/triage/tree/evaluator.h"
#include "core/triage/tree/tree_structure.h"

namespace outvote {
namespace {

using Kind = Syntax::Rule::Kind;
using Result = Probe::Result;
using Trees = std::vector<Tree>;

constexpr std::size_t tries_per_rule = 2;
constexpr std::size_t most_dear_tries = 12;
/// One other rule that shows the symptom may well be a sibling with a fault of its own.
constexpr std::size_t convincing_rules = 2;
/// A value that only a few operations get wrong is their fault, and no latent one of its own.
constexpr double least_exposing_share = 0.15;

/// Of the other rules that were put in a node's place, how many kept the fault.
struct Freedom {
  std::set<Bytes> tried;
  std::set<Bytes> showing;

  void note(const Bytes& outline, bool shows) {
    tried.insert(outline);
    if (shows) showing.insert(outline);
  }
  double share() const {
    return tried.empty() ? 0
                         : static_cast<double>(showing.size()) / static_cast<double>(tried.size());
  }
  bool convincing() const { return showing.size() >= convincing_rules; }
  bool most() const { return share() >= 0.5; }
};

class RoleFinder {
 public:
  RoleFinder(Probe& probe, const Syntax& syntax, const Tree& core)
      : probe_(probe), syntax_(syntax), evaluator_(probe, syntax), core_(core) {}

  std::map<Path, Role> find() {
    const std::vector<Site> sites = syntax_.sites_of(core_);
    const Site* top = &sites.front();
    for (const Site& site : sites) {
      if (!syntax_.is(*site.node, Kind::operation) || !leads_into(site.path, top->path)) continue;
      const std::optional<Tree> whole = evaluator_.alone(*site.node);
      if (whole && evaluator_.run({*whole})[0] == Result::shows) top = &site;
    }
    settle_outside(*top);
    examine_operands(*top);
    for (const Site& site : sites) {
      const auto role = roles_.find(site.path);
      const bool essential = role != roles_.end() && role->second == Role::essential;
      if (essential && count(Role::essential) > 1 && is_interchangeable(site)) {
        role->second = Role::setting;
      }
    }
    return roles_;
  }

 private:
  std::size_t count(Role role) const {
    return std::ranges::count_if(roles_, [&](const auto& entry) { return entry.second == role; });
  }

  const Bytes& outline(const Tree& node) const { return syntax_.rule(node).outline; }

  /// All but `site` and its parts is a setting.
  void settle_outside(const Site& site) {
    roles_.clear();
    for (const Site& other : syntax_.sites_of(core_)) {
      if (!leads_into(other.path, site.path)) roles_[other.path] = Role::setting;
    }
    roles_[site.path] = Role::essential;
  }

  /// Returns false if one of them turned out to carry the fault alone.
  bool examine_operands(const Site& site) {
    for (const Site& operand : syntax_.operands_of(site)) {
      const bool plain =
          syntax_.is(*operand.node, Kind::literal) &&
          syntax_.slots()[operand.slot].literals.front() == syntax_.slots()[operand.slot].simplest;
      if (plain || syntax_.is(*operand.node, Kind::use)) {
        roles_[operand.path] = Role::literal;
        continue;
      }
      const Trees literals =
          evaluator_.with_same_answer(operand, syntax_.slots()[operand.slot].literals);
      const Trees operations = evaluator_.operations_for(operand.slot);
      const Freedom as_carrier =
          freedom_of(operand, evaluator_.with_same_answer(operand, operations));
      const Freedom as_context =
          literals.empty() ? Freedom() : freedom_around(operand, literals[0]);
      if (as_context.convincing() && as_context.share() >= least_exposing_share &&
          as_context.showing.size() > as_carrier.showing.size()) {
        settle_outside(operand);
        roles_[site.path] = Role::exposer;
        examine_operands(operand);
        return false;
      }
      if (as_carrier.convincing() || (as_carrier.most() && as_carrier.tried.size() > 1) ||
          (literals.empty() && is_a_value(operand) &&
           freedom_of(operand, operations).convincing())) {
        roles_[operand.path] = is_refused(operand) ? Role::refused : Role::computed;
        continue;
      }
      roles_[operand.path] = Role::essential;
      if (!examine_operands(operand)) return false;
    }
    return true;
  }

  /// Whether literals can stand in its place, as they cannot in that of a statement.
  bool is_a_value(const Site& site) const {
    const std::optional<Tree>& simplest = syntax_.slots()[site.slot].simplest;
    return simplest && syntax_.is(*simplest, Kind::literal);
  }

  bool is_refused(const Site& site) {
    const std::optional<Tree> whole = evaluator_.alone(*site.node);
    return whole && evaluator_.run({*whole})[0] == Result::refused;
  }

  Freedom freedom_of(const Site& site, const Trees& stand_ins) {
    std::map<Bytes, std::size_t> uses{{outline(*site.node), tries_per_rule}};
    Trees trees;
    for (const Tree& stand_in : stand_ins) {
      if (probe_.dear() && trees.size() == most_dear_tries) break;
      if (uses[outline(stand_in)]++ >= tries_per_rule) continue;
      trees.push_back(replaced(core_, site.path, stand_in));
    }
    const std::vector<Result> results = evaluator_.run(trees);
    Freedom freedom;
    for (std::size_t i = 0; i < trees.size(); ++i) {
      if (results[i] == Result::silent) continue;
      freedom.note(outline(node_at(trees[i], site.path)), results[i] == Result::shows);
    }
    return freedom;
  }

  /// Under which other operations the node diverges, while `literal` with its answer does not.
  Freedom freedom_around(const Site& site, const Tree& literal) {
    Trees trees;
    std::vector<Bytes> outlines;
    for (std::uint32_t rule = 0; rule < syntax_.rules().size(); ++rule) {
      if (probe_.dear() && outlines.size() == most_dear_tries) break;
      const std::optional<Tree> holder = syntax_.simplest_of(rule, 1);
      if (!holder || !syntax_.is(*holder, Kind::operation)) continue;
      for (const Site& operand : syntax_.operands_of({&*holder})) {
        const std::optional<Tree> control = syntax_.fitted(literal, operand.slot);
        if (!control || !syntax_.fitted(*site.node, operand.slot)) continue;
        const auto with_node = evaluator_.alone(replaced(*holder, operand.path, *site.node));
        const auto with_literal = evaluator_.alone(replaced(*holder, operand.path, *control));
        if (!with_node || !with_literal) continue;
        trees.insert(trees.end(), {*with_node, *with_literal});
        outlines.push_back(outline(*holder));
        break;
      }
    }
    const std::vector<Result> results = evaluator_.run(trees);
    Freedom freedom;
    for (std::size_t i = 0; i < outlines.size(); ++i) {
      if (!agrees(results[2 * i + 1]) || results[2 * i] == Result::silent) continue;
      freedom.note(outlines[i], !agrees(results[2 * i]));
    }
    return freedom;
  }

  /// Whether other rules do as well in its place, given the parts of it that are no literals.
  bool is_interchangeable(const Site& site) {
    // A value's own rule has been judged by `freedom_of`, unless it only passes another on.
    const auto holds_essential = [&](const auto& entry) {
      return entry.second == Role::essential && entry.first != site.path &&
             leads_into(entry.first, site.path);
    };
    if (is_a_value(site) && std::ranges::none_of(roles_, holds_essential)) return false;
    Trees stand_ins;
    for (const std::uint32_t rule : syntax_.slots()[site.slot].rules) {
      std::optional<Tree> other = syntax_.simplest_of(rule, 1);
      if (other && take_over_parts(*other, *site.node)) stand_ins.push_back(std::move(*other));
    }
    const Freedom freedom = freedom_of(site, stand_ins);
    return freedom.convincing() || (freedom.showing.size() == 1 && freedom.most());
  }

  /// Gives `other` the parts of `node` that are no literals, in their order. False if some find no
  /// place.
  bool take_over_parts(Tree& other, const Tree& node) const {
    std::size_t next = 0;
    for (const Tree& part : node.parts) {
      if (syntax_.is(part, Kind::literal)) continue;
      while (next < other.parts.size() && !take_over(other, next, part)) ++next;
      if (next++ < other.parts.size()) continue;
      if (!syntax_.is(part, Kind::declaration) && part != syntax_.simplest_of(part.rule))
        return false;
      next = 0;
    }
    return true;
  }

  bool take_over(Tree& other, std::size_t index, const Tree& part) const {
    Tree& place = other.parts[index];
    if (syntax_.fitted(part, syntax_.slot_of(other, index))) {
      place = part;
      return true;
    }
    const Syntax::Rule& given = syntax_.rule(part);
    const Syntax::Rule& wanted = syntax_.rule(place);
    const bool holds_names_or_items = given.kind == Kind::list || given.kind == Kind::declaration;
    if (!holds_names_or_items || given.outline != wanted.outline) return false;
    place = {place.rule, part.word, part.parts};
    return true;
  }

  Probe& probe_;
  const Syntax& syntax_;
  Evaluator evaluator_;
  const Tree& core_;
  std::map<Path, Role> roles_;
};

}  // namespace

std::map<Path, Role> find_roles(Probe& probe, const Syntax& syntax, const Tree& core) {
  return RoleFinder(probe, syntax, core).find();
}

}  // namespace outvote
