#include "core/reduce/reduce.h"

#include <algorithm>

namespace outvote {
namespace {

/// As `test`, but what is outside the generator's language fails.
CaseTest within_language(const CaseTest& test, Generator& generator) {
  return [&test, &generator](std::span<const Case> candidates) {
    std::vector<bool> admitted;
    for (const Case& candidate : candidates) {
      admitted.push_back(candidate.generator || generator.accepts(candidate.input).value_or(false));
    }
    return test_admitted(test, candidates, std::move(admitted));
  };
}

/// As `test`, but what has lost the set-up step of `start` fails.
CaseTest with_set_up(CaseTest test, const Case& start) {
  if (!set_up_call(start)) return test;
  return [test = std::move(test), start](std::span<const Case> candidates) {
    std::vector<bool> admitted;
    for (const Case& candidate : candidates) admitted.push_back(keeps_set_up(start, candidate));
    return test_admitted(test, candidates, std::move(admitted));
  };
}

void shorten(Problem& problem) {
  for (std::size_t before = SIZE_MAX; weight_of(problem.best()) < before;) {
    before = weight_of(problem.best());
    delete_steps(problem);
    for (std::size_t step = 0; step < problem.best().step_count(); ++step) {
      shorten_text(View::of_step(problem, step));
      shorten_repeats(View::of_step(problem, step));
    }
  }
}

/// Simpler bytes can make room for further cuts, and those for simpler bytes.
void simplify(Problem& problem, Reduction& reduction) {
  for (Bytes before; !problem.spent();) {
    before = problem.best().input;
    // Scanning a class of bytes takes dozens of tries for each position.
    if (problem.slow() && weight_of(problem.best()) > 8) return;
    for (std::size_t step = 0; step < problem.best().step_count(); ++step) {
      reduction.leeway = simplify_bytes(View::of_step(problem, step));
    }
    if (problem.best().is_sequence()) reduction.leeway.clear();
    if (problem.best().input == before) return;
    const std::size_t weight = weight_of(problem.best());
    shorten(problem);
    if (weight_of(problem.best()) == weight) return;
    reduction.leeway.clear();
  }
}

}  // namespace

Reduction reduce(Case start, const CaseTest& test, const ReduceOptions& options) {
  Generator* generator = options.generator;
  const bool has_language = generator != nullptr && generator->accepts(start.input).value_or(false);
  CaseTest narrowed = with_set_up(has_language ? within_language(test, *generator) : test, start);
  Problem problem(std::move(start), std::move(narrowed), options.max_tries, options.out_of_time);
  Reduction reduction;
  const bool generated = generator != nullptr && problem.best().generator;
  if (generated && generator->steerable()) shrink_choices(problem, *generator);
  reduction.last_generated = problem.best();
  reduction.minimal = !problem.spent();
  if (!options.keep_choices && (!generated || has_language || options.cut_generated_text)) {
    const auto* finder = has_language ? dynamic_cast<const PartFinder*>(generator) : nullptr;
    if (finder != nullptr) cut_parts(View::of_step(problem, 0), *finder);
    shorten(problem);
    reduction.minimal = !problem.spent();
    if (options.simplify) simplify(problem, reduction);
  }
  reduction.smallest = problem.best();
  reduction.tries = problem.tries();
  return reduction;
}

}  // namespace outvote
