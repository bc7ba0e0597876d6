#include <algorithm>
#include <bit>
#include <map>

#include "core/reduce/passes.h"
#include "core/reduce/tokens.h"

namespace outvote {
namespace {

// These bound the edits of a long case, in which each node has many that could replace it.
constexpr std::size_t most_hoists = 12;
constexpr std::size_t most_nodes_searched = 256;
constexpr std::size_t most_joint_cuts = 16;
constexpr std::size_t longest_joint_cut = 5;  // In tokens.

/// The indices of a branch's nodes, the largest first: one success there saves trying all within.
std::vector<std::size_t> largest_first(const std::vector<TreeNode>& nodes) {
  std::vector<std::size_t> order(nodes.size());
  for (std::size_t index = 0; index < order.size(); ++index) order[index] = index;
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t at) { return nodes[at].size(); });
  return order;
}

std::vector<Bytes> plainer_texts(const InputTree& tree, std::size_t branch, const TreeNode& node) {
  const BytesView own = node.in(tree.text(branch));
  if (tree.branches()[branch].maker != nullptr) {
    return {Bytes(1, '\0'), Bytes(std::min<std::size_t>(2, own.size()), '\0'),
            Bytes(own.size(), '\0')};
  }
  std::vector<Bytes> texts{"", "0", "a"};
  if (node.slot != 0) texts = tree.language(branch)->stand_ins(node.slot);
  if (tree.is_typed(branch)) {
    // Any literal is plainer than an operation or a name, and each is plainer than those after it.
    texts.erase(std::ranges::find(texts, own), texts.end());
    return texts;
  }
  // An array is plainer than an object, whose keys a query would have to name.
  if (const std::size_t colon = own.find(':'); own.starts_with('{') && colon != BytesView::npos) {
    texts.push_back("[" + Bytes(own.substr(colon + 1, own.size() - colon - 2)) + "]");
  }
  std::erase_if(texts, [&](const Bytes& text) { return text.size() >= own.size(); });
  return texts;
}

/// The few edits of one branch that are tried beside those of another.
Edits small_cuts(const InputTree& tree, std::size_t branch) {
  const std::span<const Bytes> samples = tree.branches()[branch].samples;
  const Bytes& text = tree.text(branch);
  if (samples.empty() || text == samples.front() || text.size() > most_nodes_searched) return {};
  Edits edits = hoists(tree, branch);
  const std::vector<Range> tokens =
      tree.is_free_text(branch) ? tokens_of(text) : std::vector<Range>();
  for (std::size_t length = 1; length <= longest_joint_cut; ++length) {
    for (std::size_t first = 0; first + length <= tokens.size(); ++first) {
      edits.push_back({{branch, tokens[first].begin, tokens[first + length - 1].end}});
    }
  }
  Edits kept;
  std::unordered_set<Bytes> seen;
  for (auto edit = edits.begin(); edit != edits.end() && kept.size() < most_joint_cuts; ++edit) {
    const std::optional<Case> made = tree.edited({&*edit, 1})[0];
    if (made && seen.insert(made->input).second) kept.push_back(*edit);
  }
  return kept;
}

}  // namespace

Edits plainest_branch(const InputTree& tree, std::size_t branch) {
  const std::span<const Bytes> samples = tree.branches()[branch].samples;
  if (samples.empty()) return {tree.replacing(branch, "")};
  if (tree.branches()[branch].maker != nullptr) return {};
  return {tree.replacing(branch, samples.front())};
}

void delete_steps(Problem& problem) {
  if (!problem.tree().has_steps()) return;
  const auto count = [&] { return problem.tree().branches().size(); };
  const std::size_t kept = problem.tree().subject().steps[0].verb == Verb::call ? 1 : 0;
  for (std::size_t length = std::bit_floor(count() / 2); length > 0; length /= 2) {
    // From the end, since the steps after the one that diverges are never needed.
    for (std::size_t end = count(); end > kept;) {
      Edit edit;
      const std::size_t begin = std::max(kept, end - std::min(end, length));
      for (std::size_t step = begin; step < end; ++step) {
        edit.push_back({.branch = step, .drops_step = true});
      }
      if (edit.size() < count()) problem.attempt({&edit, 1});
      end = begin;
    }
  }
}

Edits innermost_parts(const InputTree& tree, std::size_t branch) {
  if (!tree.is_typed(branch)) return {};
  Edits edits;
  for (Bytes& text : tree.language(branch)->innermost(tree.text(branch))) {
    edits.push_back(tree.replacing(branch, std::move(text)));
  }
  return edits;
}

void go_innermost(Problem& problem, const CaseTest& test) {
  for (std::size_t branch = 0; branch < problem.tree().branches().size(); ++branch) {
    problem.attempt_with(test, innermost_parts(problem.tree(), branch));
  }
}

Edits item_deletions(const InputTree& tree, std::size_t branch) {
  std::map<std::uint32_t, std::vector<const TreeNode*>> lists;
  for (const TreeNode& node : tree.nodes(branch)) {
    if (node.list) lists[*node.list].push_back(&node);
  }
  Edits edits;
  for (const auto& [list, items] : lists) {
    for (std::size_t length = std::bit_ceil(items.size()); length > 0; length /= 2) {
      for (std::size_t first = 0; first < items.size(); first += length) {
        const std::size_t end = std::min(items.size(), first + length);
        const bool is_tail = end == items.size();
        edits.push_back(
            {{branch, is_tail && first > 0 ? items[first - 1]->end : items[first]->begin,
              is_tail ? items.back()->end : items[end]->begin}});
      }
    }
  }
  std::ranges::stable_sort(edits, std::greater(),
                           [](const Edit& edit) { return edit[0].end - edit[0].begin; });
  return edits;
}

Edits hoists(const InputTree& tree, std::size_t branch) {
  const std::vector<TreeNode>& nodes = tree.nodes(branch);
  const Language* language = tree.language(branch);
  Edits edits;
  for (const std::size_t index : largest_first(nodes)) {
    const TreeNode& outer = nodes[index];
    std::vector<BytesView> texts;
    const std::size_t last = std::min(nodes.size(), index + most_nodes_searched);
    for (std::size_t at = index + 1; at < last && nodes[at].begin < outer.end; ++at) {
      const TreeNode& inner = nodes[at];
      const bool fits = language != nullptr && outer.slot != 0
                            ? language->fits(inner.kind, outer.slot)
                            : inner.kind == outer.slot;
      const BytesView text = inner.in(tree.text(branch));
      const bool within = inner.end <= outer.end && inner.size() < outer.size() && !text.empty();
      if (fits && within && std::ranges::count(texts, text) == 0) texts.push_back(text);
    }
    std::ranges::stable_sort(texts, std::greater(), &BytesView::size);
    texts.resize(std::min(texts.size(), most_hoists));
    for (const BytesView text : texts) edits.push_back({{branch, outer.begin, outer.end, text}});
  }
  return edits;
}

Edits stand_ins(const InputTree& tree, std::size_t branch, std::size_t most) {
  const std::vector<TreeNode>& nodes = tree.nodes(branch);
  Edits edits;
  for (const std::size_t index : largest_first(nodes)) {
    const TreeNode& node = nodes[index];
    std::vector<Bytes> texts = plainer_texts(tree, branch, node);
    texts.resize(std::min(texts.size(), most));
    for (Bytes& text : texts) {
      edits.push_back({{branch, node.begin, node.end, tree.hold(std::move(text))}});
    }
  }
  return edits;
}

Edits rewrites(const InputTree& tree, std::size_t branch) {
  if (!tree.is_typed(branch)) return {};
  const std::vector<TreeNode>& nodes = tree.nodes(branch);
  const Bytes& text = tree.text(branch);
  Edits edits;
  for (std::vector<Rewrite>& of_node : tree.language(branch)->rewrites(text)) {
    std::erase_if(of_node, [](const Rewrite& rewrite) { return !rewrite.simpler; });
    of_node.resize(std::min(of_node.size(), 4 * most_hoists));
    for (Rewrite& rewrite : of_node)
      edits.push_back(tree.replacing(branch, std::move(rewrite.text)));
  }
  for (const TreeNode& node : nodes) {
    if (node.operands.size() < 2) continue;
    const TreeNode& first = nodes[node.operands[0]];
    const TreeNode& second = nodes[node.operands[1]];
    if (first.in(text) != second.in(text)) continue;
    for (Bytes& plainer : plainer_texts(tree, branch, first)) {
      const BytesView with = tree.hold(std::move(plainer));
      edits.push_back(
          {{branch, first.begin, first.end, with}, {branch, second.begin, second.end, with}});
    }
  }
  return edits;
}

Edits node_edits(const InputTree& tree, std::size_t branch) {
  Edits all;
  for (const Edits& edits :
       {item_deletions(tree, branch), hoists(tree, branch), stand_ins(tree, branch, SIZE_MAX),
        innermost_parts(tree, branch), rewrites(tree, branch)}) {
    all.insert(all.end(), edits.begin(), edits.end());
  }
  return all;
}

Edits joint_cuts(const InputTree& tree, std::size_t branch) {
  Edits edits;
  for (std::size_t other = branch + 1; other < tree.branches().size(); ++other) {
    const Edits theirs = small_cuts(tree, other);
    for (const Edit& own : theirs.empty() ? Edits() : small_cuts(tree, branch)) {
      for (const Edit& their : theirs) edits.push_back({own[0], their[0]});
    }
  }
  return edits;
}

}  // namespace outvote
