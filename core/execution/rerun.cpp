#include "core/execution/rerun.h"

namespace outvote {

std::uint32_t rerun(PanelRunner& runner, const Rerun& plan,
                    const std::function<Rerun::Next(Rerun::Try)>& try_once) {
  for (std::uint32_t process = 0; process < plan.processes; ++process) {
    runner.refresh(process == 0 ? plan.first_fresh.value_or(plan.fresh) : plan.fresh);
    for (std::size_t run = 0; run < plan.runs_per_process; ++run) {
      const Rerun::Next next = try_once({process, run});
      if (next == Rerun::Next::stop) return process + 1;
      if (next == Rerun::Next::process) break;
    }
  }
  return plan.processes;
}

std::vector<Answer> last_answers(PanelRunner& runner, std::size_t index, const Case& subject) {
  std::vector<Answer> last;
  for (std::size_t step = 0; step < subject.step_count(); ++step) {
    const std::span<const AnswerView> answers = runner.answers(index, step);
    last.resize(answers.size());
    for (std::size_t member = 0; member < answers.size(); ++member) {
      if (!failed(last[member].status)) last[member] = Answer::copy_of(answers[member]);
    }
  }
  return last;
}

}  // namespace outvote
