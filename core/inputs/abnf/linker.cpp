#include "core/inputs/abnf/linker.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/inputs/abnf/shortest.h"

namespace outvote::abnf {
namespace {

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

void check_ends(const Grammar& grammar) {
  const std::vector<Shortest> shortest = find_shortest(grammar);
  for (const NodeId id : grammar.reachable) {
    if (!shortest[id].exists()) refuse_endless(grammar, shortest, id);
  }
}

}  // namespace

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
  check_ends(grammar);
}

}  // namespace outvote::abnf
