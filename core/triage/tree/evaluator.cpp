#include "core/triage/tree/evaluator.h"

#include <algorithm>
#include <set>

#include "core/inputs/random.h"

namespace outvote {
namespace {

using Kind = Syntax::Rule::Kind;

constexpr std::size_t samples_per_context = 6;
constexpr std::size_t operations_per_slot = 400;
constexpr std::size_t dear_operations_per_slot = 40;

/// Redraws the literals of `node`.
void redraw(const Syntax& syntax, Tree& node, Random& random) {
  for (const Site& site : syntax.operands_of({&node})) {
    const std::vector<Tree>& literals = syntax.slots()[site.slot].literals;
    if (!literals.empty() && syntax.is(*site.node, Kind::literal)) {
      node_at(node, site.path) = random.pick(literals);
    }
  }
}

/// The lists that `path` leads through, the outermost first.
std::vector<Path> lists_around(const Syntax& syntax, const Tree& root, const Path& path) {
  std::vector<Path> lists;
  for (Path outer; outer.size() < path.size(); outer.push_back(path[outer.size()])) {
    if (syntax.is(node_at(root, outer), Kind::list)) lists.push_back(outer);
  }
  return lists;
}

}  // namespace

std::vector<Case> Evaluator::written(std::vector<Tree>& trees) const {
  std::vector<Case> cases;
  std::erase_if(trees, [&](const Tree& tree) {
    std::optional<Case> made = syntax_.write(tree);
    if (made) cases.push_back(std::move(*made));
    return !made;
  });
  return cases;
}

std::vector<Probe::Result> Evaluator::run(const std::vector<Tree>& trees) {
  std::vector<Case> cases;
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < trees.size(); ++index) {
    std::optional<Case> made = syntax_.write(trees[index]);
    if (!made) continue;
    cases.push_back(std::move(*made));
    indices.push_back(index);
  }
  std::vector<Probe::Result> results(trees.size(), Probe::Result::silent);
  const std::vector<Probe::Result> found = probe_.run(cases);
  for (std::size_t i = 0; i < found.size(); ++i) results[indices[i]] = found[i];
  return results;
}

std::size_t Evaluator::answers_in(const Context& context, const std::vector<Tree>& fillers) {
  std::vector<Tree> trees;
  trees.reserve(fillers.size());
  for (const Tree& filler : fillers) trees.push_back(context.around(filler));
  std::set<Bytes> answers;
  for (const Contrast& contrast : probe_.compare(written(trees))) {
    if (contrast.other.status == Status::ok) answers.insert(contrast.other.value);
  }
  return answers.size();
}

std::vector<Context> Evaluator::refilled(std::uint32_t slot) const {
  const Context& context = syntax_.contexts(slot).front();
  const Tree whole = context.around(*syntax_.slots()[slot].simplest);
  std::vector<Context> contexts;
  const Path parent(context.path.begin(), context.path.end() - 1);
  for (const Site& operand : syntax_.operands_of({&node_at(whole, parent), parent})) {
    if (leads_into(context.path, operand.path) || syntax_.is(*operand.node, Kind::literal))
      continue;
    for (const std::uint32_t rule : syntax_.slots()[operand.slot].rules) {
      const std::optional<Tree> other = syntax_.simplest_of(rule);
      if (other)
        contexts.push_back(
            {replaced(context.tree, operand.path, *other), context.path, context.size});
    }
  }
  return contexts;
}

const Context* Evaluator::telling_context(std::uint32_t slot) {
  const auto [known, added] = telling_.try_emplace(slot);
  std::optional<Context>& best = known->second;
  if (!added) return best ? &*best : nullptr;
  std::vector<Tree> all = syntax_.slots()[slot].literals;
  if (all.empty() || all.front() != syntax_.slots()[slot].simplest) all = operations_for(slot);
  std::vector<Tree> fillers;
  for (std::size_t i = 0; i < all.size(); i += 1 + all.size() / samples_per_context)
    fillers.push_back(all[i]);
  std::size_t most = 0;
  const auto search = [&](const std::vector<Context>& contexts) {
    for (const Context& context : contexts) {
      const std::size_t answers = answers_in(context, fillers);
      if (!best || answers > most) best = context;
      most = std::max(most, answers);
      if (answers == fillers.size() || context.path.empty()) break;
    }
  };
  search(syntax_.contexts(slot));
  // A condition shows only if what it guards does.
  if (best && most < 2 && !syntax_.contexts(slot).front().path.empty()) search(refilled(slot));
  return best ? &*best : nullptr;
}

const Context* Evaluator::context_for(const Tree& part) {
  const auto size = [&](std::uint32_t slot) { return syntax_.contexts(slot).front().size; };
  const Context* cheapest = nullptr;
  for (std::uint32_t slot = 0; slot < syntax_.slots().size(); ++slot) {
    const bool admits = std::ranges::binary_search(syntax_.slots()[slot].rules, part.rule);
    if (!admits || syntax_.contexts(slot).empty()) continue;
    if (cheapest != nullptr && size(slot) >= cheapest->size) continue;
    const Context* context = slot == 0 ? &syntax_.contexts(0).front() : telling_context(slot);
    if (cheapest == nullptr || context->size < cheapest->size) cheapest = context;
  }
  return cheapest;
}

std::optional<Tree> Evaluator::alone(const Tree& part) {
  const Context* context = context_for(part);
  if (context == nullptr) return std::nullopt;
  Tree whole = context->around(part);
  if (!syntax_.write(whole)) return std::nullopt;
  return whole;
}

std::vector<Tree> Evaluator::after_its_declarations(const Tree& root, const Site& site) {
  const Context* context = context_for(*site.node);
  if (context == nullptr) return {};
  const Tree whole = context->around(*site.node);
  const std::vector<Path> showing = lists_around(syntax_, whole, context->path);
  std::vector<Tree> trees;
  for (const Path& path : lists_around(syntax_, root, site.path)) {
    Tree list = node_at(root, path);
    const auto fits = [&](const Path& other) {
      return std::ranges::all_of(node_at(whole, other).parts, [&](const Tree& item) {
        return syntax_.fitted(item, syntax_.slot_of(list, 0)) == item;
      });
    };
    const auto other = std::ranges::find_if(showing, fits);
    if (other == showing.end()) continue;
    list.parts.resize(site.path[path.size()]);
    std::ranges::copy(node_at(whole, *other).parts, std::back_inserter(list.parts));
    trees.push_back(replaced(root, path, std::move(list)));
  }
  return trees;
}

std::vector<Tree> Evaluator::with_same_answer(const Site& site,
                                              const std::vector<Tree>& candidates) {
  const Context* context = candidates.empty() ? nullptr : telling_context(site.slot);
  if (context == nullptr) return {};
  const std::optional<Case> own = syntax_.write(context->around(*site.node));
  if (!own) return {};
  const Answer wanted = probe_.compare({&*own, 1})[0].other;
  std::vector<Tree> trees;
  trees.reserve(candidates.size());
  for (const Tree& candidate : candidates) trees.push_back(context->around(candidate));
  const std::vector<Contrast> contrasts = probe_.compare(written(trees));
  std::vector<Tree> same;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (contrasts[i].agree() &&
        probe_.experiments().judge().same(wanted.view(), contrasts[i].other.view())) {
      same.push_back(node_at(trees[i], context->path));
    }
  }
  return same;
}

std::vector<Tree> Evaluator::operations_for(std::uint32_t slot) const {
  std::vector<Tree> plain;
  for (const std::uint32_t rule : syntax_.slots()[slot].rules) {
    if (syntax_.rules()[rule].kind != Kind::operation) continue;
    if (std::optional<Tree> node = syntax_.simplest_of(rule)) plain.push_back(std::move(*node));
  }
  const std::size_t count = probe_.dear() ? dear_operations_per_slot : operations_per_slot;
  std::vector<Tree> drawn;
  Random random(0);
  for (std::size_t i = 0; !plain.empty() && i < count; ++i) {
    redraw(syntax_, drawn.emplace_back(plain[i % plain.size()]), random);
  }
  return drawn;
}

}  // namespace outvote
