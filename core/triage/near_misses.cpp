#include "core/triage/near_misses.h"

#include <algorithm>

#include "core/reduce/alignment.h"
#include "core/reduce/passes.h"

namespace outvote {
namespace {

constexpr std::size_t most_changes = 512;
/// The neighbours of a large case are not worth their time, or their room in the store.
constexpr std::size_t most_neighbour_bytes = std::size_t{16} << 10;

/// Evenly spread, and in their order.
template <typename Item>
std::vector<Item> some_of(std::span<const Item> items, std::size_t most) {
  std::vector<Item> some;
  const std::size_t count = std::min(items.size(), most);
  some.reserve(count);
  for (std::size_t at = 0; at < count; ++at) some.push_back(items[at * items.size() / count]);
  return some;
}

Edits small_changes_to(const InputTree& tree) {
  Edits edits;
  for (std::size_t branch = 0; branch < tree.branches().size(); ++branch)
    std::ranges::move(small_changes(tree, branch), std::back_inserter(edits));
  return edits;
}

std::size_t changes_for(const Split& split) {
  return most_changes / (options_for(split.symptom).singly ? dear_stride * dear_stride : 1);
}

/// Steps may have been dropped, and then those that are left are as they were.
std::optional<std::size_t> branch_after(const InputTree& before, std::size_t branch,
                                        const InputTree& after) {
  if (before.branches().size() == after.branches().size()) return branch;
  for (std::size_t other = std::min(branch + 1, after.branches().size()); other-- > 0;) {
    if (after.branches()[other].name == before.branches()[branch].name &&
        after.text(other) == before.text(branch))
      return other;
  }
  return std::nullopt;
}

/// Others in the place of each sign that `after` lacks, or of the node that it has a literal for.
Edits replacements(const InputTree& tree, std::size_t branch, const Bytes& after) {
  const Bytes& text = tree.text(branch);
  Edits edits;
  if (tree.is_free_text(branch)) {
    const Alignment alignment(text, after);
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (alignment.follow({at, at + 1})) continue;
      std::ranges::move(other_signs(tree, branch, at), std::back_inserter(edits));
    }
  }
  if (!tree.is_typed(branch)) return edits;
  for (const TreeNode& node : tree.nodes(branch)) {
    if (node.operands.empty() || node.list) continue;
    const std::vector<Bytes> literals = tree.language(branch)->stand_ins(node.slot);
    const auto is_put = [&](const Bytes& literal) {
      return after == Bytes(text).replace(node.begin, node.size(), literal);
    };
    if (std::ranges::none_of(literals, is_put)) continue;
    for (const Bytes& literal : literals)
      edits.push_back({{branch, node.begin, node.end, tree.hold(literal)}});
  }
  return edits;
}

}  // namespace

NearMisses::NearMisses(Experiments& experiments, const Split& split, const Example& answers) {
  Edits edits = small_changes_to(split.tree);
  // The smallest come last, so that a long text is searched in coarse steps.
  std::ranges::stable_sort(edits, std::greater(),
                           [](const Edit& edit) { return edit[0].end - edit[0].begin; });
  edits.resize(std::min(edits.size(), changes_for(split)));
  const Answer& before = answers.answers[split.pair.witness];
  std::vector<std::pair<std::pair<std::size_t, std::size_t>, Splice>> cures;
  std::set<Bytes> seen;
  auto edit = edits.begin();
  for (const std::optional<Example>& healed : try_edits(experiments, split, edits)) {
    const Splice& splice = edit++->front();
    if (!healed || !is_cure(split.symptom, *healed, split.pair)) continue;
    if (splice.begin == splice.end || !seen.insert(healed->subject.input).second) continue;
    // One that leaves the right answer much as it was has taken out the fault, and little else.
    const Bytes& after = healed->answers[split.pair.witness].value;
    const std::size_t distance =
        before.status == Status::ok ? Alignment(before.value, after).distance() : 0;
    cures.push_back({{distance, splice.end - splice.begin}, splice});
  }
  std::ranges::stable_sort(cures, {}, [](const auto& cure) { return cure.first; });
  for (const auto& [rank, splice] : cures) {
    // To delete the whole line would cure any fault in it, and so tells nothing.
    const auto holds = [&, &outer = splice, &own = rank](const auto& other) {
      const Splice& inner = other.second;
      return inner.branch == outer.branch && outer.begin <= inner.begin && inner.end <= outer.end &&
             inner.end - inner.begin < outer.end - outer.begin && other.first < own;
    };
    if (std::ranges::any_of(cures, holds)) continue;
    repairs_.push_back({splice.branch, {splice.begin, splice.end}, Bytes(splice.with)});
    if (repairs_.size() == most_repairs) break;
  }
}

std::optional<NearMisses> NearMisses::carried(Experiments& experiments, const InputTree& before,
                                              const Split& after) const {
  if (empty()) return *this;
  std::vector<Repair> moved;
  Edits edits;
  for (const Repair& repair : repairs_) {
    const std::optional<std::size_t> branch = branch_after(before, repair.branch, after.tree);
    if (!branch) continue;
    const Bytes& text = after.tree.text(*branch);
    const std::optional<Range> range =
        Alignment(before.text(repair.branch), text).follow(repair.range);
    if (!range || range->in(text) == repair.with) continue;
    moved.push_back({*branch, *range, repair.with});
    edits.push_back({{*branch, range->begin, range->end, repair.with}});
  }
  NearMisses left;
  auto repair = moved.begin();
  for (const std::optional<Example>& healed : try_edits(experiments, after, edits)) {
    const Repair& own = *repair++;
    if (!healed) continue;
    if (is_cure(after.symptom, *healed, after.pair)) left.repairs_.push_back(own);
    if (separates(healed->signature, after.pair) &&
        persists(after.symptom, symptom_of(experiments.judge(), *healed, after.pair), true))
      return std::nullopt;
  }
  return left;
}

std::vector<Bytes> some_inputs_of(std::span<const Case> cases, std::size_t most) {
  std::vector<Bytes> inputs;
  std::size_t bytes = 0;
  for (Case& one : some_of(cases, most)) {
    if (bytes < most_neighbour_bytes && !one.is_sequence() &&
        std::ranges::count(inputs, one.input) == 0)
      bytes += inputs.emplace_back(std::move(one.input)).size();
  }
  return inputs;
}

std::vector<Case> cures_near(Experiments& experiments, const Split& split) {
  const Edits edits = some_of<Edit>(small_changes_to(split.tree), changes_for(split) / dear_stride);
  std::vector<Case> cures;
  for (std::optional<Example>& tried : try_edits(experiments, split, edits)) {
    if (tried && is_cure(split.symptom, *tried, split.pair))
      cures.push_back(std::move(tried->subject));
  }
  return cures;
}

bool loses_needed_part(Experiments& experiments, const Split& before, const Example& answers,
                       const InputTree& after) {
  Edits edits;
  for (std::size_t branch = 0; branch < before.tree.branches().size(); ++branch) {
    const std::optional<std::size_t> now = branch_after(before.tree, branch, after);
    if (!now) continue;
    std::ranges::move(replacements(before.tree, branch, after.text(*now)),
                      std::back_inserter(edits));
  }
  edits.resize(std::min(edits.size(), changes_for(before) / dear_stride));
  const std::size_t witness = before.pair.witness;
  return std::ranges::any_of(try_edits(experiments, before, edits), [&](const auto& healed) {
    return healed && is_cure(before.symptom, *healed, before.pair) &&
           (!before.tree.is_typed() ||
            healed->answers[witness].value == answers.answers[witness].value);
  });
}

}  // namespace outvote
