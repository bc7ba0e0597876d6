#include "core/inputs/abnf/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/inputs/abnf/derivation.h"
#include "core/inputs/random.h"
#include "core/model/error.h"

namespace outvote::abnf {
namespace {

constexpr std::uint32_t longest_filler = 33;

/// What lies behind an alternative or a repeated item.
struct Outlook {
  std::uint32_t variety = 0;  ///< About the number of terminals, with wide ranges counting more.
  bool recursive = false;     ///< It leads back to where it was chosen.

  /// Such as white space. Much of it seldom matters, and is costly to recognise where two stretches
  /// meet, as they do in JSON.
  bool is_filler() const { return variety <= 4; }
};

class OddsMaker {
 public:
  OddsMaker(const Grammar& grammar, Plan& plan)
      : grammar_(grammar),
        plan_(plan),
        outlooks_(grammar.nodes.size()),
        last_visitor_(grammar.nodes.size(), grammar.start) {
    plan.odds.resize(grammar.nodes.size());
    for (const NodeId id : grammar.reachable) {
      const Node& node = grammar.nodes[id];
      if (node.kind != Node::Kind::alternation && node.kind != Node::Kind::repetition) continue;
      std::vector<NodeId>& options = plan.odds[id].options;
      for (const NodeId child : node.children) {
        if (!plan.shortest[child].exists()) continue;
        outlooks_[child] = look(id, child);
        options.push_back(child);
      }
      std::ranges::stable_sort(options, {}, [&](NodeId child) { return plan.shortest[child]; });
    }
  }

  void apply(double damping, const std::vector<double>& weights) {
    for (const NodeId id : grammar_.reachable) {
      Odds& odds = plan_.odds[id];
      if (odds.options.empty()) continue;
      const Node& node = grammar_.nodes[id];
      if (node.kind == Node::Kind::alternation) {
        odds.bounds = to_bounds(shares(odds.options, damping, weights));
      } else {
        odds.more = threshold(node, damping, weights[node.children.front()]);
        if (outlooks_[node.children.front()].is_filler()) odds.longest_run = longest_filler;
      }
    }
  }

  /// Whether few random streams of a usual length run out before their case ends.
  bool cases_end() const {
    constexpr int samples = 128;
    Random random(0);
    Bytes choices(512, '\0');
    Bytes text;
    int unfinished = 0;
    for (int sample = 0; sample < samples; ++sample) {
      for (char& each : choices) each = static_cast<char>(random.next());
      if (derive(grammar_, plan_, choices, text) == choices.size()) ++unfinished;
    }
    return unfinished <= samples / 6;
  }

 private:
  /// Looks only so far, since the odds need not be exact and a grammar may be huge.
  Outlook look(NodeId parent, NodeId child) {
    constexpr std::size_t farthest = 1000;
    Outlook outlook;
    std::vector<NodeId> found{child};
    last_visitor_[child] = child;
    for (std::size_t next = 0; next < found.size(); ++next) {
      const Node& node = grammar_.nodes[found[next]];
      outlook.recursive |= found[next] == parent;
      if (node.children.empty()) outlook.variety += 1 + std::bit_width(node.high - node.low);
      for (const NodeId further : node.children) {
        if (found.size() == farthest) break;
        if (last_visitor_[further] == child || !plan_.shortest[further].exists()) continue;
        last_visitor_[further] = child;
        found.push_back(further);
      }
    }
    return outlook;
  }

  std::vector<double> shares(const std::vector<NodeId>& options, double damping,
                             const std::vector<double>& weights) const {
    std::vector<double> shares;
    for (const NodeId option : options) {
      const Outlook& outlook = outlooks_[option];
      const bool damped = outlook.recursive && option != options.front();
      shares.push_back(std::sqrt(std::max(outlook.variety, 1U)) * (damped ? damping : 1) *
                       weights[option]);
    }
    return shares;
  }

  /// A draw takes one byte, unless some share is too small for that. No option is left out.
  static std::vector<std::uint32_t> to_bounds(const std::vector<double>& shares) {
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    const bool coarse = std::ranges::min(shares) / sum >= 1.0 / 256;
    const std::size_t draws = coarse ? 256 : std::max<std::size_t>(65536, 2 * shares.size());
    const auto spare = static_cast<double>(draws - shares.size());
    std::vector<std::uint32_t> bounds;
    double so_far = 0;
    for (const double share : shares) {
      so_far += share;
      bounds.push_back(
          static_cast<std::uint32_t>(bounds.size() + 1 + std::llround(so_far / sum * spare)));
    }
    return bounds;
  }

  std::uint32_t threshold(const Node& repetition, double damping, double weight) const {
    const Outlook& outlook = outlooks_[repetition.children.front()];
    double odds = 1;
    if (repetition.high - repetition.low > 1) {
      odds = outlook.is_filler() ? 0.4 : 2.5;
    }
    odds *= weight * (outlook.recursive ? damping : std::sqrt(damping));
    return static_cast<std::uint32_t>(std::clamp(std::lround(256 / (1 + odds)), 1L, 255L));
  }

  const Grammar& grammar_;
  Plan& plan_;
  std::vector<Outlook> outlooks_;
  std::vector<NodeId> last_visitor_;
};

/// Fills `plan.odds`; the rest of `plan` must be set. An alternative is the likelier the more lies
/// behind it, and recursion is damped until most cases end by themselves. The user's `weights`, by
/// node, multiply the odds of taking that node after that.
void set_odds(const Grammar& grammar, const std::vector<double>& weights, Plan& plan) {
  OddsMaker maker(grammar, plan);
  const std::vector<double> unweighted(weights.size(), 1);
  double chosen = 1;
  for (const double damping : {1.0, 0.8, 0.64, 0.5, 0.4, 0.3, 0.2, 0.1}) {
    chosen = damping;
    maker.apply(damping, unweighted);
    if (maker.cases_end()) break;
  }
  maker.apply(chosen, weights);
}

constexpr std::uint32_t deepest_shortest = 1000;
constexpr std::uint64_t largest_case = std::uint64_t{1} << 30;
constexpr double heaviest = 1000;

[[noreturn]] void refuse(const Grammar& grammar, const RuleWeight& given, std::string_view fault) {
  throw Error(fmt::format("{}: the weight of '{}' {}",
                          given.origin.empty() ? grammar.where({}) : given.origin, given.rule,
                          fault));
}

RuleId weighted_rule(const Grammar& grammar, const RuleWeight& given) {
  const std::optional<RuleId> rule = grammar.find(given.rule);
  if (!rule) refuse(grammar, given, "names no rule of the grammar" + grammar.suggest(given.rule));
  const bool in_range = given.weight >= 1 / heaviest && given.weight <= heaviest;
  if (!in_range && given.weight != 0) refuse(grammar, given, "must be 0, or from 0.001 to 1000");
  return *rule;
}

/// Whether `id` names `rule` with no further choice or rule in between.
bool needs(const Grammar& grammar, NodeId id, RuleId rule) {
  const Node& node = grammar.nodes[id];
  if (node.kind == Node::Kind::reference) return node.rule == rule;
  const bool certain = node.kind == Node::Kind::concatenation ||
                       (node.kind == Node::Kind::repetition && node.low > 0);
  return certain && std::ranges::any_of(node.children,
                                        [&](NodeId child) { return needs(grammar, child, rule); });
}

/// The alternatives and repeated items that a weight on `rule` acts on.
std::vector<NodeId> weighed_nodes(const Grammar& grammar, RuleId rule) {
  std::vector<NodeId> found;
  for (const NodeId id : grammar.reachable) {
    const Node& node = grammar.nodes[id];
    const bool repeats = node.kind == Node::Kind::repetition && node.low < node.high;
    if (!repeats && node.kind != Node::Kind::alternation) continue;
    const bool is_the_rule = repeats && id == grammar.rules[rule].body;
    for (const NodeId child : node.children) {
      if (is_the_rule || needs(grammar, child, rule)) found.push_back(child);
    }
  }
  return found;
}

std::vector<double> node_weights(const Grammar& grammar, const GrammarConfig& config) {
  std::vector<double> weights(grammar.nodes.size(), 1);
  for (const RuleWeight& given : config.weights) {
    if (given.weight == 0) continue;
    const std::vector<NodeId> nodes = weighed_nodes(grammar, weighted_rule(grammar, given));
    if (nodes.empty()) {
      refuse(
          grammar, given,
          "changes nothing: no alternative, option or repetition that `start` leads to names it");
    }
    for (const NodeId id : nodes) {
      weights[id] = std::clamp(weights[id] * given.weight, 1e-9, 1e9);
    }
  }
  return weights;
}

std::vector<RuleId> avoided_rules(const Grammar& grammar, const GrammarConfig& config) {
  std::vector<RuleId> avoided;
  for (const std::string& name : config.avoid) {
    if (const std::optional<RuleId> rule = grammar.find(name)) avoided.push_back(*rule);
  }
  for (const RuleWeight& given : config.weights) {
    if (given.weight == 0) avoided.push_back(weighted_rule(grammar, given));
  }
  return avoided;
}

void check_something_is_left(const Grammar& grammar, const Plan& plan,
                             const std::vector<RuleId>& avoided) {
  const Rule& start = grammar.rules[grammar.nodes[grammar.start].rule];
  const Shortest shortest = plan.shortest[grammar.start];
  if (!shortest.exists()) {
    std::string names;
    for (const RuleId rule : avoided) {
      names.append(names.empty() ? "" : ", ").append(grammar.rules[rule].name);
    }
    grammar.fail(start.place,
                 fmt::format("nothing is left of '{}' when avoiding {}", start.name, names));
  }
  if (shortest.size > plan.max_size) {
    grammar.fail(start.place, fmt::format("'{}' needs at least {} bytes, but `max_size` is {}",
                                          start.name, shortest.size, plan.max_size));
  }
}

/// Derivation recurses, so its depth must have a bound.
void check_depth(const Grammar& grammar, const Plan& plan) {
  for (const NodeId id : grammar.reachable) {
    const Node& node = grammar.nodes[id];
    if (node.kind != Node::Kind::reference || plan.shortest[id].depth <= deepest_shortest) continue;
    const Rule& rule = grammar.rules[node.rule];
    grammar.fail(rule.place,
                 fmt::format("the shortest form of '{}' nests more than {} rules and groups deep",
                             rule.name, deepest_shortest));
  }
}

}  // namespace

Plan make_plan(const Grammar& grammar, const GrammarConfig& config) {
  const std::vector<RuleId> avoided = avoided_rules(grammar, config);
  Plan plan{.shortest = find_shortest(grammar, avoided),
            .max_size = std::min<std::uint64_t>(config.max_size, largest_case)};
  check_something_is_left(grammar, plan, avoided);
  check_depth(grammar, plan);
  set_odds(grammar, node_weights(grammar, config), plan);
  return plan;
}

}  // namespace outvote::abnf
