#include "core/reduce/reduce.h"

#include <algorithm>

#include "core/reduce/passes.h"

namespace outvote {
namespace {

constexpr std::size_t few_stand_ins = 3;

Problem::Pass plainest(std::size_t most) {
  return
      [most](const InputTree& tree, std::size_t branch) { return stand_ins(tree, branch, most); };
}

/// The passes go from coarse to fine, and any success leads back to the coarsest.
void run_passes(Problem& problem, const ReduceOptions& options, const CaseTest& test) {
  const std::vector<std::function<void()>> stages = {
      [&] {
        problem.sweep(plainest_branch);
        delete_steps(problem);
        problem.sweep(shorter_repeats);
        go_innermost(problem, options.test_of_parts ? options.test_of_parts : test);
        problem.sweep(item_deletions);
        problem.sweep(hoists);
      },
      [&] {
        problem.sweep(plainest(few_stand_ins));
        delete_runs(problem);
      },
      [&] {
        problem.sweep(plainest(SIZE_MAX));
        problem.sweep(double_cuts);
        problem.sweep(rewrites);
        problem.sweep(renamings);
        simplify_characters(problem);
      },
      [&] { problem.sweep(joint_cuts); }};
  for (auto stage = stages.begin(); stage != stages.end() && !problem.spent();) {
    const std::uint64_t before = problem.steps();
    (*stage)();
    stage = problem.steps() > before ? stages.begin() : stage + 1;
  }
}

}  // namespace

Reduction reduce(Case start, const CaseForms& forms, const CaseTest& test,
                 const ReduceOptions& options) {
  Problem problem(std::move(start), forms, test, options);
  run_passes(problem, options, test);
  const InputTree& tree = problem.tree();
  Reduction reduction{tree.subject(), tree.subject(), problem.tries(), !problem.spent()};
  if (!options.cut_generated_text || !tree.subject().generator || !tree.branches()[0].maker) {
    return reduction;
  }
  ReduceOptions rest = options;
  rest.max_tries -= reduction.tries;
  Reduction text = reduce({tree.subject().input, tree.subject().steps}, forms, test, rest);
  if (text.smallest.input != reduction.smallest.input)
    reduction.smallest = std::move(text.smallest);
  reduction.tries += text.tries;
  reduction.minimal = text.minimal;
  return reduction;
}

}  // namespace outvote
