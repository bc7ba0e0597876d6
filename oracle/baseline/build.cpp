#include "oracle/baseline/build.h"

#include "oracle/process/signals.h"

namespace outvote {
namespace {

/// Some answers vary from process to process, and others within one.
constexpr std::size_t runs_per_process = 2;

PanelConfig build_alone(const PanelConfig& panel, const Swap& swap) {
  PanelConfig alone = with_swap(panel, swap);
  keep_only(alone, {swap.name});
  alone.reference.reset();
  return alone;
}

}  // namespace

BaselineBuild::BaselineBuild(const PanelConfig& panel, const Swap& swap)
    : swap_(swap), live_(build_alone(panel, swap)), runner_(live_.roster, *live_.judge) {}

std::vector<Answer> BaselineBuild::ask(std::span<const Case> cases) {
  std::vector<Answer> answers;
  while (!cases.empty()) {
    const std::size_t covered = runner_.ask(cases, {.stop = &interrupted()});
    stop_if_interrupted();
    for (std::size_t index = 0; index < covered; ++index) {
      Answer& answer = answers.emplace_back();
      // One that dies on the way to the last step has failed, and is not merely absent.
      for (std::size_t step = 0; step < cases[index].step_count() && !failed(answer.status);
           ++step) {
        answer = Answer::copy_of(runner_.answers(index, step).front());
      }
    }
    cases = cases.subspan(covered);
  }
  return answers;
}

Answer BaselineBuild::ask_repeatedly(const Case& subject, std::uint32_t tries) {
  const std::vector<Case> repeats(subject.is_sequence() ? 1 : runs_per_process, subject);
  std::optional<Answer> first;
  for (std::uint32_t process = 0; process < tries; ++process) {
    runner_.refresh(runner_.everyone());
    for (const Answer& answer : ask(repeats)) {
      if (!first) first = answer;
      if (!live_.judge->same(first->view(), answer.view())) {
        return {Status::absent, "its answer varies"};
      }
    }
  }
  return first.value_or(Answer{});
}

}  // namespace outvote
