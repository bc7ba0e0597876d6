#include "oracle/baseline/build.h"

#include "core/execution/rerun.h"
#include "oracle/process/process.h"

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
      answers.push_back(std::move(last_answers(runner_, index, cases[index]).front()));
    }
    cases = cases.subspan(covered);
  }
  return answers;
}

Answer BaselineBuild::ask_repeatedly(const Case& subject, std::uint32_t tries) {
  const std::vector<Case> repeats(subject.is_sequence() ? 1 : runs_per_process, subject);
  std::optional<Answer> first;
  bool varies = false;
  rerun(runner_, {.processes = tries, .fresh = runner_.everyone()}, [&](Rerun::Try) {
    for (const Answer& answer : ask(repeats)) {
      if (!first) first = answer;
      varies |= !live_.judge->same(first->view(), answer.view());
    }
    return varies ? Rerun::Next::stop : Rerun::Next::run;
  });
  return varies ? Answer{Status::absent, "its answer varies"} : first.value_or(Answer{});
}

}  // namespace outvote
