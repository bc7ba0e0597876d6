#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "core/inputs/random.h"
#include "core/triage/generalise/generalise.h"

namespace outvote {
namespace {

using Result = Generaliser::Result;

constexpr std::size_t redraws = 192;
constexpr std::size_t most_words_shown = 4;

std::string some_of(const std::set<Bytes>& words) {
  std::vector<Bytes> shown(words.begin(), words.end());
  std::ranges::stable_sort(shown, {}, &Bytes::size);
  if (shown.size() > most_words_shown) {
    shown.resize(most_words_shown - 1);
    shown.push_back(fmt::format("{} more", words.size() - shown.size()));
  }
  return fmt::format("{}", fmt::join(shown, " | "));
}

/// What the literals of its slot do in the place of one operand.
struct Leeway {
  std::set<Bytes> showing;
  std::set<Bytes> others;

  /// Empty if only its own text will do.
  std::string hole(std::string_view type) const {
    if (showing.size() < 2) return {};
    if (others.empty()) return fmt::format("<any {}>", type);
    if (others.size() < showing.size()) return fmt::format("<{} but {}>", type, some_of(others));
    return fmt::format("<{}>", some_of(showing));
  }
};

}  // namespace

void Generaliser::foresee_changes(std::size_t branch,
                                  const std::vector<std::vector<Rewrite>>& rewrites) {
  Edits edits;
  for (std::size_t index = 0; const TreeNode& node : tree().nodes(branch)) {
    for (Bytes& literal : tree().language(branch)->stand_ins(node.slot))
      edits.push_back({{branch, node.begin, node.end, tree().hold(std::move(literal))}});
    for (const Rewrite& rewrite : rewrites[index++] | std::views::take(redraws / dear_stride))
      edits.push_back(tree().replacing(branch, rewrite.text));
  }
  std::vector<Case> cases;
  for (std::optional<Case>& made : tree().edited(edits)) {
    if (made) cases.push_back(std::move(*made));
  }
  experiments_.foresee(cases, core_.pair.both(), options_for(core_.symptom));
}

std::string Generaliser::add_nodes(std::size_t branch) {
  using Place = Pattern::Repair::Place;
  const std::vector<TreeNode>& nodes = tree().nodes(branch);
  const Language& language = *tree().language(branch);
  const Bytes& text = tree().text(branch);
  std::vector<Pattern::Need>& needs = found_.pattern.needs;
  const std::vector<std::vector<Rewrite>> rewrites = language.rewrites(text);
  const bool is_bare = language.innermost(text).empty();

  if (experiments_.batch_of(core_.pair.both()) > 1) foresee_changes(branch, rewrites);

  const auto try_literals = [&](const TreeNode& node, Pattern::Repair repair) {
    const std::vector<Bytes> literals = language.stand_ins(node.slot);
    std::vector<Change> changes;
    for (std::size_t at = 0; at < literals.size(); at += is_dear() ? dear_stride : 1) {
      repair.with = literals[at];
      changes.push_back({{{branch, node.begin, node.end, tree().hold(literals[at])}}, repair});
    }
    Leeway leeway{{Bytes(node.in(text))}};
    auto change = changes.begin();
    for (const Result result : run(changes)) {
      const Bytes word(change++->edit[0].with);
      if (word != node.in(text))
        (result == Result::shows ? leeway.showing : leeway.others).insert(word);
    }
    return leeway;
  };
  // A name has no outline, but nor has a literal that is empty.
  const auto is_computed = [&](std::size_t operand) {
    const TreeNode& node = nodes[operand];
    return !node.operands.empty() || (node.outline.empty() && node.size() > 0);
  };
  // In `(find('a','b') + 0)`, a value that is wrong under `-` and `*` too is no fault of the `+`.
  // Nor is a statement needed that others can replace, as one that only fills up a block.
  const auto is_setting = [&](std::size_t index) {
    const bool may_be_setting =
        !needs.empty() && std::ranges::any_of(nodes[index].operands, is_computed);
    if (!may_be_setting && !nodes[index].list) return false;
    std::vector<Change> changes;
    for (const Rewrite& rewrite : rewrites[index])
      changes.push_back({tree().replacing(branch, rewrite.text)});
    changes.resize(
        std::min(changes.size(), redraws / (is_dear() ? dear_stride * dear_stride : dear_stride)));
    const std::vector<Result> results = run(changes);
    const auto shows = std::ranges::count(results, Result::shows);
    return (may_be_setting && shows > 2) || (shows > 0 && 2 * shows >= std::ssize(results));
  };

  std::map<std::size_t, std::string> holes;  // By node.
  std::set<Bytes> outlines;
  // The innermost first, so that of equally good repairs those nearest to the fault are kept.
  for (std::size_t index = nodes.size(); index-- > 0;) {
    const TreeNode& node = nodes[index];
    // A literal is needed as such only if it is a statement, as `break`, or the whole input.
    const bool stands_alone =
        index == 0 || (node.list && language.stand_ins(node.slot).size() <= most_words_shown);
    if (node.outline.empty() || (node.operands.empty() && !stands_alone)) continue;
    if (is_setting(index)) continue;
    const std::size_t need = needs.size();
    needs.push_back({tree().branches()[branch].name, Bytes(node.outline), {}, {}, is_bare});
    Bytes outline(node.outline);
    for (const std::size_t operand : node.operands) {
      const TreeNode& inner = nodes[operand];
      std::set<Bytes>& allowed = needs[need].operands.emplace_back();
      if (is_computed(operand)) continue;
      const Leeway leeway =
          try_literals(inner, {need, Place::operand, needs[need].operands.size() - 1});
      if (!leeway.others.empty()) allowed = leeway.showing;
      const std::string_view type = language.slot_name(inner.slot);
      holes[operand] = leeway.hole(type.empty() ? "value" : type);
      // In `(<> <> <>)` the operator is an operand, and says more than the outline does.
      const bool says_nothing = node.outline.find_first_not_of("<>() ,;\n") == BytesView::npos;
      if (says_nothing && allowed.size() == 1) outline += " " + *allowed.begin();
    }
    // To replace a statement would cure any fault in it.
    if (node.operands.empty() || (index > 0 && !node.list)) try_literals(node, {need, Place::node});
    outlines.insert(std::move(outline));
  }
  if (outlines.empty()) outlines.insert(text);
  found_.place += fmt::format("{}\n", fmt::join(outlines, "\n"));

  std::string shown;
  std::size_t copied = nodes[0].begin;
  for (const auto& [index, hole] : holes) {
    if (hole.empty() || nodes[index].begin < copied) continue;
    shown.append(text, copied, nodes[index].begin - copied).append(hole);
    copied = nodes[index].end;
  }
  return shown.append(text, copied, std::max(copied, nodes[0].end) - copied);
}

/// Each try changes one choice. A rule is needed unless several cases that lack it show the symptom
/// still.
std::string Generaliser::add_rules(std::size_t branch) {
  const Bytes& choices = tree().text(branch);
  std::vector<std::size_t> offsets;
  for (std::size_t at = 0; at < choices.size(); ++at) {
    if (choices[at] != 0) offsets.push_back(at);
  }
  Random random(0);
  Edits edits;
  for (std::size_t draw = 0; draw < redraws; draw += is_dear() ? dear_stride : 1) {
    // Zeros at the end are left out of the choices, but are choices all the same.
    Bytes redrawn = choices + Bytes(4, '\0');
    const bool anywhere = offsets.empty() || edits.size() % 2 == 1;
    redrawn[anywhere ? random.below(redrawn.size()) : offsets[edits.size() / 2 % offsets.size()]] =
        static_cast<char>(random.next());
    edits.push_back(tree().replacing(branch, std::move(redrawn)));
  }
  std::vector<Change> changes;
  for (const Edit& edit : edits) changes.push_back({edit});
  const std::vector<Result> results = run(changes);

  const std::vector<std::string>& rules = tree().rules(branch);
  std::map<std::string, std::size_t> shown_without;
  std::map<std::string, std::size_t> gone_without;
  std::set<Bytes> seen;
  auto result = results.begin();
  for (std::optional<Case>& made : tree().edited(edits)) {
    const Result own = *result++;
    if (!made || own == Result::untried || !seen.insert(made->input).second) continue;
    std::vector<std::string> lacking;
    std::ranges::set_difference(rules, experiments_.tree_of(std::move(*made)).rules(branch),
                                std::back_inserter(lacking));
    // Where several rules went at once, there is no telling which of them was missed.
    if (own != Result::shows && lacking.size() > 1) continue;
    for (const std::string& rule : lacking)
      ++(own == Result::shows ? shown_without : gone_without)[rule];
  }
  std::vector<std::string> needed = rules;
  std::erase_if(needed, [&](const std::string& rule) {
    return shown_without[rule] > std::min<std::size_t>(1, gone_without[rule]);
  });
  // If it can do without each, it is filed under those that it does without least often.
  for (std::size_t times = 1; needed.empty() && !rules.empty(); ++times) {
    std::ranges::copy_if(rules, std::back_inserter(needed),
                         [&](const std::string& rule) { return shown_without[rule] == times; });
  }
  for (const std::string& rule : needed) {
    found_.pattern.needs.push_back({tree().branches()[branch].name, rule});
  }
  found_.place += needed.empty() ? skeleton_of(tree().subject().input)
                                 : fmt::format("{}\n", fmt::join(needed, " "));
  return needed.empty() ? "" : fmt::format("a case that uses {}", fmt::join(needed, ", "));
}

}  // namespace outvote
