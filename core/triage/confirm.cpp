#include "core/triage/confirm.h"

#include <algorithm>
#include <map>

#include "core/findings/grouping.h"
#include "core/model/crash.h"

namespace outvote {
namespace {

/// Catches most flaky faults that three runs would take for repeatable, where runs are cheap.
constexpr std::size_t runs_per_process = 6;
/// By then it has shown in the campaign's process and in triage's too, so one more must do.
constexpr double dear_process_seconds = 0.5;

/// Asks those again, in fresh processes, who met an accident when the panel voted on `example`. To
/// set them aside would give the others a majority that they may not have.
void ask_again_after_accidents(Experiments& experiments, Pair pair, Example& example) {
  MemberList unheard = experiments.everyone();
  std::erase_if(unheard, [&](std::size_t member) {
    return contains(pair.both(), member) || !may_be_accident(example.answers[member].view());
  });
  if (unheard.empty()) return;
  experiments.refresh(unheard);
  // The pair is asked too, so that a sequence is decided at the same step.
  const Example again =
      experiments.ask(example.subject, united(unheard, pair.both()), retry_patience);
  if (again.step != example.step) return;
  for (const std::size_t member : unheard) example.answers[member] = again.answers[member];
  sign_anew(experiments.judge(), example);
}

/// `varying` holds the further answers of those who did not always answer as in the core's
/// example. One that sides with a single camp whenever it sides with any keeps that vote, since the
/// others might have a false majority without it. The rest are set aside.
void place_unsteady(const Judge& judge, const std::map<std::size_t, std::vector<Answer>>& varying,
                    CoreRecord& record) {
  Example& example = record.smallest;
  for (auto [member, answers] : varying) {
    answers.push_back(example.answers[member]);
    std::map<std::uint8_t, const Answer*> sides;
    for (const Answer& answer : answers) {
      for (const std::size_t other : participants(example.signature)) {
        if (answered(answer.status) && !varying.contains(other) &&
            judge.same(answer.view(), example.answers[other].view())) {
          sides[example.signature.camp(other)] = &answer;
        }
      }
    }
    if (sides.size() == 1) {
      example.answers[member] = *sides.begin()->second;
    } else {
      record.set_aside = united(record.set_aside, {member});
    }
  }
  if (!varying.empty()) sign_anew(judge, example);
}

/// Whether the member has given another wrong value, as one does that reads freed memory.
bool is_wrong_again(const Example& before, const Example& again, Pair pair) {
  return before.signature.status(pair.member) == Status::ok &&
         again.signature.status(pair.member) == Status::ok && separates(before.signature, pair) &&
         separates(again.signature, pair);
}

/// The reruns of one core.
struct Trial {
  UnconfirmedCore* core;
  MemberList cast;  ///< The few that it takes to show the disagreement.
  std::map<std::size_t, std::vector<Answer>> varying;
  std::uint32_t runs = 0;
  bool owner_varies = false;

  /// Runs it once more, unless it has failed to repeat.
  void run(Experiments& experiments) {
    if (core->failed) return;
    Example& example = core->record.smallest;
    const Example again = experiments.ask(example.subject, cast, retry_patience);
    ++runs;
    for (const std::size_t member : cast) {
      const AnswerView before = example.answers[member].view();
      if (experiments.judge().same(before, again.answers[member].view())) {
        // The example may come from a batch, in which only a failure keeps its log.
        if (answered(before.status)) example.answers[member].log = again.answers[member].log;
      } else if (member == core->record.owner && member == core->pair.member &&
                 is_wrong_again(example, again, core->pair)) {
        owner_varies = true;
      } else if (contains(core->pair.both(), member)) {
        core->failed = true;
      } else if (!may_be_accident(again.answers[member].view())) {
        varying[member].push_back(again.answers[member]);
      }
    }
  }
};

/// The cores share each fresh process.
void confirm_together(Experiments& experiments, const std::vector<UnconfirmedCore*>& cores) {
  Rerun plan{.runs_per_process = experiments.keeps_fresh() ? 1 : runs_per_process,
             .first_fresh = MemberList()};
  std::vector<Trial> trials;
  for (UnconfirmedCore* core : cores) {
    ask_again_after_accidents(experiments, core->pair, core->record.smallest);
    const Signature signature = effective_signature(core->record);
    const MemberList cast = united(cast_of(signature), core->pair.both());
    trials.push_back({core, cast});
    plan.first_fresh = united(*plan.first_fresh, cast);
    plan.fresh = united(plan.fresh, cast.size() <= 2 ? cast : dissenters(signature));
    // The campaign has waited out a hang twice already, and each further run costs as much.
    if (has_status(signature, Status::timeout)) plan.processes = plan.runs_per_process = 1;
  }
  const auto count = static_cast<double>(trials.size());
  const Stopwatch whole;
  const std::uint32_t processes = experiments.rerun(plan, [&](Rerun::Try now) {
    const Stopwatch watch;
    // Another order shows up an answer that depends on the core before it.
    if (now.run == 0) std::ranges::reverse(trials);
    for (Trial& trial : trials) trial.run(experiments);
    // The first run of a process includes its start.
    const bool is_cheap = now.run == 0 || watch.seconds() <= moment_seconds * count;
    if (is_cheap && now.run + 1 < plan.runs_per_process) return Rerun::Next::run;
    const bool is_dear = whole.seconds() > dear_process_seconds * (now.process + 1);
    return is_dear ? Rerun::Next::stop : Rerun::Next::process;
  });
  for (const Trial& trial : trials) {
    if (trial.core->failed) continue;
    trial.core->record.confirmation = {Stability::repeatable, processes, processes};
    if (trial.owner_varies) {
      trial.core->record.confirmation = {
          Stability::flaky, trial.runs, trial.runs, {trial.core->pair.member}};
    }
    place_unsteady(experiments.judge(), trial.varying, trial.core->record);
  }
}

}  // namespace

Example check_steady(Experiments& experiments, const Case& subject, Pair pair, bool may_vary) {
  Example first = experiments.ask(subject, pair.both());
  // The first run may include a start or a compile, and so does not tell what the next will cost.
  const Stopwatch watch;
  for (std::size_t run = 1; run < runs_per_process && watch.seconds() <= moment_seconds &&
                            !has_status(first.signature, Status::timeout);
       ++run) {
    const Example again = experiments.ask(subject, pair.both());
    MemberList changed = pair.both();
    std::erase_if(changed, [&](std::size_t member) {
      return experiments.same({first.answers[member]}, {again.answers[member]}) ||
             (member == pair.member && may_vary && is_wrong_again(first, again, pair));
    });
    if (!changed.empty()) throw NotRepeated{changed};
  }
  return first;
}

void confirm(Experiments& experiments, std::span<UnconfirmedCore> cores) {
  std::vector<UnconfirmedCore*> plain;
  for (UnconfirmedCore& core : cores) {
    const Example& example = core.record.smallest;
    // A sequence may build up state, and so gets processes of its own.
    if (example.subject.is_sequence() || has_status(example.signature, Status::timeout)) {
      confirm_together(experiments, {&core});
    } else {
      plain.push_back(&core);
    }
  }
  if (!plain.empty()) confirm_together(experiments, plain);
}

}  // namespace outvote
