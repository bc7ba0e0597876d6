#include "core/inputs/abnf/grammar.h"

#include <fmt/core.h>

#include <algorithm>
#include <queue>

#include "core/model/error.h"
#include "core/model/nearest.h"

namespace outvote::abnf {
namespace {

/// Far above any `max_size`, and low enough that no sum or count overflows.
constexpr std::uint64_t huge = std::uint64_t{1} << 40;

/// How many of its children must be settled before the node is.
std::size_t children_needed(const Node& node) {
  if (node.kind == Node::Kind::alternation) return 1;
  if (node.kind == Node::Kind::repetition && node.low == 0) return 0;
  return node.children.size();
}

Shortest from_children(const Grammar& grammar, const Node& node,
                       const std::vector<Shortest>& settled) {
  Shortest result{.size = 0};
  if (node.kind == Node::Kind::range) {
    result.size = grammar.encoded_size(node.low);
  } else if (node.kind == Node::Kind::literal) {
    for (const char32_t value : node.values) result.size += grammar.encoded_size(value);
  } else if (node.kind == Node::Kind::alternation) {
    result = {};
    for (const NodeId child : node.children) result = std::min(result, settled[child]);
  } else if (children_needed(node) > 0) {
    for (const NodeId child : node.children) {
      result.size += settled[child].size;
      result.depth = std::max(result.depth, settled[child].depth);
    }
    if (node.kind == Node::Kind::repetition) result.size *= node.low;
  }
  return {std::min(result.size, huge), result.depth + 1};
}

void resolve(const Grammar& grammar, Node& node) {
  const std::optional<RuleId> rule = grammar.find(node.name);
  if (!rule) {
    grammar.fail(node.place,
                 fmt::format("the rule '{}' is not defined{}. If it comes from another document, "
                             "paste it in or give it an override",
                             node.name, grammar.suggest(node.name)));
  }
  node.rule = *rule;
  node.children = {grammar.rules[*rule].body};
}

void check_value(const Grammar& grammar, const Node& node, char32_t value) {
  std::string_view fault;
  if (grammar.encoding == GrammarEncoding::bytes) {
    if (value > 0xff) fault = "goes past %xFF, and the encoding is \"bytes\"";
  } else if (value > 0x10ffff) {
    fault = "goes past %x10FFFF, the last code point";
  } else if (is_surrogate(value)) {
    fault = "asks for a surrogate, which UTF-8 cannot hold";
  }
  if (!fault.empty()) grammar.fail(node.place, fmt::format("{} {}", node.name, fault));
}

void check_range(const Grammar& grammar, Node& node) {
  if (grammar.encoding == GrammarEncoding::utf8) {
    if (is_surrogate(node.low) && node.high > last_surrogate) node.low = last_surrogate + 1;
    if (is_surrogate(node.high) && node.low < first_surrogate) node.high = first_surrogate - 1;
  }
  check_value(grammar, node, node.high);
}

void link_node(const Grammar& grammar, Node& node, RuleId owner) {
  if (node.kind == Node::Kind::reference) resolve(grammar, node);
  if (node.kind == Node::Kind::range) check_range(grammar, node);
  for (const char32_t value : node.values) check_value(grammar, node, value);
  if (node.kind == Node::Kind::prose) {
    std::string text = node.name;
    std::ranges::replace(text, '\n', ' ');
    grammar.fail(node.place,
                 fmt::format("{} is prose, from which nothing can be generated; paste in the real "
                             "definition, or give the panel an override of '{}'",
                             text, grammar.rules[owner].name));
  }
}

/// Follows what cannot end from `id` to the loop behind it, and names that loop.
[[noreturn]] void refuse_endless(const Grammar& grammar, const std::vector<Shortest>& shortest,
                                 NodeId id) {
  std::vector<RuleId> path;
  std::vector<bool> on_path(grammar.rules.size());
  while (true) {
    const Node& node = grammar.nodes[id];
    if (node.kind == Node::Kind::reference) {
      path.push_back(node.rule);
      if (on_path[node.rule]) break;
      on_path[node.rule] = true;
    }
    id = *std::ranges::find_if(node.children,
                               [&](NodeId child) { return !shortest[child].exists(); });
  }
  std::string loop;
  for (auto step = std::ranges::find(path, path.back()); step != path.end(); ++step) {
    loop.append(loop.empty() ? "" : " -> ").append(grammar.rules[*step].name);
  }
  const Rule& rule = grammar.rules[path.back()];
  grammar.fail(rule.place, fmt::format("the rule '{}' cannot end: no alternative leads out of {}",
                                       rule.name, loop));
}

/// Terminals have their own starts, and pass them up to each node that may begin with them.
void find_starts(Grammar& grammar, const std::vector<Shortest>& shortest) {
  std::vector<std::vector<NodeId>> begun_by(grammar.nodes.size());
  for (const NodeId id : grammar.reachable) {
    Node& node = grammar.nodes[id];
    if (node.kind == Node::Kind::range) {
      for (std::size_t at = start_index(node.low); at <= start_index(node.high); ++at)
        node.starts.set(at);
    } else if (!node.values.empty()) {
      const char32_t first = node.values.front();
      node.starts.set(start_index(first));
      if (node.any_case && is_letter(first)) node.starts.set(other_case(first));
    }
    for (const NodeId child : node.children) {
      begun_by[child].push_back(id);
      if (node.kind == Node::Kind::concatenation && shortest[child].size > 0) break;
    }
  }
  for (std::vector<NodeId> changed = grammar.reachable; !changed.empty();) {
    const NodeId id = changed.back();
    changed.pop_back();
    for (const NodeId parent : begun_by[id]) {
      std::bitset<256>& starts = grammar.nodes[parent].starts;
      if ((grammar.nodes[id].starts & ~starts).none()) continue;
      starts |= grammar.nodes[id].starts;
      changed.push_back(parent);
    }
  }
}

void check_ends(const Grammar& grammar, const std::vector<Shortest>& shortest) {
  for (const NodeId id : grammar.reachable) {
    if (!shortest[id].exists()) refuse_endless(grammar, shortest, id);
  }
}

}  // namespace

NodeId Grammar::add(Node node) {
  if (nodes.size() >= most_nodes) {
    fail(node.place, fmt::format("a grammar may have at most {} elements", most_nodes));
  }
  nodes.push_back(std::move(node));
  return static_cast<NodeId>(nodes.size() - 1);
}

std::optional<RuleId> Grammar::find(std::string_view name) const {
  const auto found = by_name.find(lower_case(name));
  if (found == by_name.end()) return std::nullopt;
  return found->second;
}

std::string Grammar::suggest(std::string_view name) const {
  std::vector<std::string> names;
  for (const Rule& rule : rules) {
    if (rule.name != name) names.push_back(rule.name);
  }
  return fmt::format("; the nearest name is '{}'", nearest(name, names));
}

std::string Grammar::where(Place place) const {
  const std::string& source = sources[place.source];
  return place.line == 0 ? source : fmt::format("{}:{}", source, place.line);
}

void Grammar::fail(Place place, std::string_view message) const {
  throw Error(fmt::format("{}: {}", where(place), message));
}

void Grammar::encode(char32_t value, Bytes& out) const {
  if (encoded_size(value) == 1) {
    out.push_back(static_cast<char>(value));
  } else {
    append_utf8(out, value);
  }
}

std::size_t Grammar::encoded_size(char32_t value) const {
  if (value < 0x80 || encoding == GrammarEncoding::bytes) return 1;
  if (value < 0x800) return 2;
  return value < 0x10000 ? 3 : 4;
}

std::string lower_case(std::string_view name) {
  std::string lower(name);
  for (char& each : lower) {
    if (each >= 'A' && each <= 'Z') each = static_cast<char>(other_case(each));
  }
  return lower;
}

// Knuth's generalisation of Dijkstra's algorithm: nodes are settled from the shortest up.
std::vector<Shortest> find_shortest(const Grammar& grammar, const std::vector<RuleId>& avoided) {
  std::vector<Shortest> settled(grammar.nodes.size());
  std::vector<std::size_t> awaited(grammar.nodes.size());
  std::vector<std::vector<NodeId>> parents(grammar.nodes.size());
  using Candidate = std::pair<Shortest, NodeId>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> ready;

  for (const NodeId id : grammar.reachable) {
    const Node& node = grammar.nodes[id];
    if (node.kind == Node::Kind::reference && std::ranges::count(avoided, node.rule) > 0) continue;
    awaited[id] = children_needed(node);
    if (awaited[id] == 0) ready.emplace(from_children(grammar, node, settled), id);
    for (const NodeId child : node.children) parents[child].push_back(id);
  }
  while (!ready.empty()) {
    const auto [shortest, id] = ready.top();
    ready.pop();
    settled[id] = shortest;
    for (const NodeId parent : parents[id]) {
      if (awaited[parent] == 0) continue;
      if (--awaited[parent] == 0) {
        ready.emplace(from_children(grammar, grammar.nodes[parent], settled), parent);
      }
    }
  }
  return settled;
}

void link(Grammar& grammar) {
  std::vector<bool> seen(grammar.nodes.size());
  std::vector<RuleId> owners{0};
  grammar.reachable = {grammar.start};
  for (std::size_t next = 0; next < grammar.reachable.size(); ++next) {
    Node& node = grammar.nodes[grammar.reachable[next]];
    link_node(grammar, node, owners[next]);
    const RuleId owner = node.kind == Node::Kind::reference ? node.rule : owners[next];
    for (const NodeId child : node.children) {
      if (seen[child]) continue;
      seen[child] = true;
      grammar.reachable.push_back(child);
      owners.push_back(owner);
    }
  }
  const std::vector<Shortest> shortest = find_shortest(grammar);
  check_ends(grammar, shortest);
  find_starts(grammar, shortest);
}

}  // namespace outvote::abnf
