#include "oracle/vectors/checker.h"

#include <algorithm>

#include "oracle/vectors/step_checker.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

using Outcome = VectorResult::Outcome;

constexpr std::size_t batch_size = 64;
constexpr std::size_t batch_bytes = std::size_t{2} << 20;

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

std::vector<TestedVector> check_vectors(const VectorSuite& vectors, PanelRunner& runner,
                                        bool partial, const std::atomic<bool>& stop,
                                        const std::function<void(std::size_t)>& count) {
  const StepChecker checker(runner.judge(), partial);
  std::vector<TestedVector> tested;
  while (tested.size() < vectors.size() && !stop) {
    std::vector<std::shared_ptr<const TestVector>> batch;
    std::vector<Case> cases;
    const std::size_t end = std::min(vectors.size(), tested.size() + batch_size);
    for (std::size_t index = tested.size(), bytes = 0; index < end && bytes < batch_bytes;
         ++index) {
      batch.push_back(vectors.at(index));
      cases.push_back(batch.back()->subject);
      bytes += batch.back()->size();
    }
    const std::size_t covered = runner.ask(cases, {.stop = &stop});
    for (std::size_t index = 0; index < covered; ++index) {
      tested.push_back(check(*batch[index], index, runner, checker));
    }
    if (count) count(covered);
  }
  return tested;
}

Case input_up_to(const TestVector& vector, std::size_t step) {
  return deciding_part({.subject = vector.subject, .step = step});
}

}  // namespace outvote
