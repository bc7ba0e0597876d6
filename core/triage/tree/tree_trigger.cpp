#include <fmt/format.h>

#include <algorithm>

#include "core/findings/grouping.h"
#include "core/triage/tree/evaluator.h"
#include "core/triage/tree/tree_structure.h"

namespace outvote {
namespace {

using Kind = Syntax::Rule::Kind;
using Result = Probe::Result;
using Demand = TreePattern::Demand;

/// Fewer literals than this that show a fault are each a trigger, since they may be two faults.
constexpr std::size_t smallest_class = 3;
constexpr std::size_t most_cures = 2;
constexpr std::size_t most_dear_literals = 5;
constexpr std::size_t alike_per_operand = 8;
constexpr std::size_t most_words_shown = 4;

/// As in `(<> <> <>)`, where the operator is one of the holes.
bool says_nothing(BytesView outline) {
  Bytes rest(outline);
  for (std::size_t at = 0; (at = rest.find("<>")) != Bytes::npos;) rest.erase(at, 2);
  return rest.find_first_not_of("() ,;\n") == Bytes::npos;
}

std::string some_of(const std::set<Bytes>& words) {
  std::vector<Bytes> shown(words.begin(), words.end());
  std::ranges::stable_sort(shown, {}, &Bytes::size);
  if (shown.size() > most_words_shown) {
    shown.resize(most_words_shown - 1);
    shown.push_back(fmt::format("{} more", words.size() - shown.size()));
  }
  return fmt::format("{}", fmt::join(shown, " | "));
}

class TreeTrigger {
 public:
  TreeTrigger(Probe& probe, const Syntax& syntax, const Tree& core)
      : probe_(probe),
        syntax_(syntax),
        evaluator_(probe, syntax),
        core_(core),
        shown_(core),
        roles_(find_roles(probe, syntax, core)) {}

  Generalisation find() {
    std::optional<Path> outermost;
    for (const Site& site : syntax_.sites_of(core_)) {
      if (role_of(site) != Role::essential) continue;
      add_node(site);
      if (!outermost) outermost = site.path;
      while (!leads_into(site.path, *outermost)) outermost->pop_back();
    }
    result_.core = *syntax_.write(core_);
    result_.text = syntax_.sketch(node_at(shown_, *outermost));
    const bool latent = std::ranges::any_of(
        roles_, [](const auto& entry) { return entry.second == Role::exposer; });
    if (latent) result_.text = fmt::format("{}, as an operand", result_.text);
    result_.place = fmt::format("{}tree {}", latent ? latent_place : "", fmt::join(place_, "\n"));
    result_.pattern = {pattern_, true};
    std::vector<Tree> healed = pattern_.healed(syntax_, core_);
    const std::vector<Case> cases = evaluator_.written(healed);
    const std::vector<Result> results = probe_.run(cases);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (agrees(results[i])) result_.near_misses.push_back(cases[i]);
    }
    return std::move(result_);
  }

 private:
  Role role_of(const Site& site) const {
    const auto found = roles_.find(site.path);
    return found == roles_.end() ? Role::setting : found->second;
  }

  void add_node(const Site& site) {
    const Syntax::Rule& rule = syntax_.rule(*site.node);
    const std::vector<Site> operands = syntax_.operands_of(site);
    TreePattern::Node node{rule.outline, rule.typed_outline, operands.size()};
    Bytes name = rule.outline;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const Site& operand = operands[index];
      Demand demand = redraw(operand);
      demand.operand = index;
      show(operand, demand);
      const Syntax::Slot& slot = syntax_.slots()[operand.slot];
      const auto is_keyword = [&](std::uint32_t one) {
        return syntax_.rules()[one].kind == Kind::literal;
      };
      if (says_nothing(rule.outline) && std::ranges::all_of(slot.rules, is_keyword) &&
          demand.showing.size() < demand.others.size()) {
        name += " " + operand.node->word;
      }
      if (!demand.others.empty()) node.demands.push_back(std::move(demand));
    }
    pattern_.nodes.push_back(std::move(node));
    place_.insert(std::move(name));
  }

  /// Tries the slot's literals in place of an operand.
  Demand redraw(const Site& operand) {
    const std::vector<Tree>& literals = syntax_.slots()[operand.slot].literals;
    const std::size_t stride = probe_.dear() ? 1 + literals.size() / most_dear_literals : 1;
    std::vector<Tree> trees;
    for (std::size_t i = 0; i < literals.size(); i += stride) {
      trees.push_back(replaced(core_, operand.path, literals[i]));
    }
    const std::vector<Case> cases = evaluator_.written(trees);
    const std::vector<Result> results = probe_.run(cases);
    const bool is_literal = syntax_.is(*operand.node, Kind::literal);
    const std::size_t shows = std::ranges::count(results, Result::shows);
    Demand demand;
    for (std::size_t i = 0, seen = 0; i < cases.size(); ++i) {
      const Bytes& word = node_at(trees[i], operand.path).word;
      if (results[i] == Result::shows) {
        const bool in_class = shows >= smallest_class || shows == cases.size();
        (in_class ? demand.showing : demand.others).insert(word);
        if (seen++ % (1 + shows / alike_per_operand) == 0) result_.alike.push_back(cases[i]);
        continue;
      }
      demand.others.insert(word);
      if (results[i] != Result::accepted) continue;
      if (demand.cures.size() < most_cures) demand.cures.push_back(word);
      result_.near_misses.push_back(cases[i]);
    }
    if (is_literal) {
      demand.others.erase(operand.node->word);
      demand.showing.insert(operand.node->word);
    }
    demand.computed = !is_literal || demand.showing.size() >= 3 * demand.others.size();
    return demand;
  }

  void show(const Site& operand, const Demand& demand) {
    const std::string& type = syntax_.slots()[operand.slot].name;
    const std::string name = type.empty() ? "value" : type;
    const Role role = role_of(operand);
    std::string hole;
    if (role == Role::computed || role == Role::refused) {
      hole = (role == Role::refused ? "refused " : "computed ") + name;
    } else if (!syntax_.is(*operand.node, Kind::literal) || demand.showing.size() == 1) {
      return;
    } else if (demand.others.empty()) {
      hole = "any " + name;
    } else if (demand.others.size() < demand.showing.size()) {
      hole = fmt::format("{} but {}", name, some_of(demand.others));
    } else {
      hole = some_of(demand.showing);
    }
    node_at(shown_, operand.path) = {Tree::hole, "<" + hole + ">"};
  }

  Probe& probe_;
  const Syntax& syntax_;
  Evaluator evaluator_;
  const Tree& core_;
  Tree shown_;
  std::map<Path, Role> roles_;
  TreePattern pattern_;
  std::set<Bytes> place_;
  Generalisation result_;
};

}  // namespace

Generalisation generalise_tree(Probe& probe, const Syntax& syntax, const Tree& core) {
  return TreeTrigger(probe, syntax, core).find();
}

}  // namespace outvote
