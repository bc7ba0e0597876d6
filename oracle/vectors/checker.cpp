#include "oracle/vectors/checker.h"

#include <algorithm>

#include "oracle/vectors/step_checker.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

using Outcome = VectorResult::Outcome;

constexpr std::size_t batch_size = 64;

/// `index` is the vector's place in the runner's latest batch.
TestedVector check(const TestVector& vector, std::size_t index, PanelRunner& runner,
                   const StepChecker& checker) {
  TestedVector tested{vector.name, vector.subject.is_sequence()};
  tested.results.resize(runner.everyone().size());
  for (std::size_t step = 0; step < vector.steps.size(); ++step) {
    const std::span<const AnswerView> answers = runner.answers(index, step);
    bool any_failed = false;
    for (std::size_t member = 0; member < answers.size(); ++member) {
      VectorResult& result = tested.results[member];
      if (result.outcome == Outcome::failed || result.outcome == Outcome::absent) continue;
      VectorResult now = checker.check(vector.steps[step], answers[member]);
      now.step = step;
      if (tested.is_sequence) now.origin = vector.subject.steps[step].origin;
      any_failed |= now.outcome == Outcome::failed;
      const bool first_skip = now.outcome == Outcome::skipped && result.outcome == Outcome::passed;
      if (first_skip || now.outcome == Outcome::failed || now.outcome == Outcome::absent) {
        result = std::move(now);
      }
    }
    if (any_failed && !tested.contradiction) {
      tested.contradiction = checker.find_contradiction(vector.steps[step], answers);
    }
  }
  return tested;
}

}  // namespace

std::vector<TestedVector> check_vectors(std::span<const TestVector> vectors, PanelRunner& runner,
                                        bool partial, const std::atomic<bool>& stop) {
  const StepChecker checker(runner.judge(), partial);
  std::vector<TestedVector> tested;
  while (!vectors.empty() && !stop) {
    std::vector<Case> cases;
    for (const TestVector& vector : vectors.first(std::min(vectors.size(), batch_size))) {
      cases.push_back(vector.subject);
    }
    const std::size_t covered = runner.ask(cases, {.stop = &stop});
    for (std::size_t index = 0; index < covered; ++index) {
      tested.push_back(check(vectors[index], index, runner, checker));
    }
    vectors = vectors.subspan(covered);
  }
  return tested;
}

Case input_up_to(const TestVector& vector, std::size_t step) {
  return deciding_part({.subject = vector.subject, .step = step});
}

}  // namespace outvote
