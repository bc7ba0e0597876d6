#include "core/triage/confirm.h"

#include <map>

#include "core/findings/grouping.h"
#include "core/model/crash.h"
#include "core/model/dissent.h"
#include "core/model/stopwatch.h"

namespace outvote {
namespace {

/// Catches most flaky faults that three runs would take for repeatable, where runs are cheap.
constexpr std::size_t runs_per_process = 6;
constexpr std::size_t runs_before_reducing = 2;
/// By then it has shown in the campaign's process and in triage's too, so one more must do.
constexpr double dear_process_seconds = 0.5;
constexpr double cheap_run_seconds = 0.05;

}  // namespace

void check_steady(Experiments& experiments, const Case& subject, Pair pair, const Contrast& seen) {
  if (seen.own.status == Status::timeout || seen.other.status == Status::timeout) return;
  for (std::size_t run = 0; run < runs_before_reducing; ++run) {
    const Stopwatch watch;
    const Example again = experiments.ask(subject, pair.both());
    MemberList changed;
    for (const std::size_t member : pair.both()) {
      const Answer& before = member == pair.member ? seen.own : seen.other;
      if (!experiments.same({before}, {again.answers[member]})) changed.push_back(member);
    }
    if (!changed.empty()) throw NotRepeated{changed};
    if (watch.seconds() > cheap_run_seconds) break;
  }
}

namespace {

/// Whether the machine, rather than the input, may be behind it.
bool may_be_accident(AnswerView answer) {
  return answer.status == Status::absent || answer.status == Status::timeout ||
         killed_from_outside(answer);
}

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

}  // namespace

void confirm(Experiments& experiments, Pair pair, CoreRecord& record) {
  Example& example = record.smallest;
  ask_again_after_accidents(experiments, pair, example);
  const Signature signature = effective_signature(record, experiments.judge());
  const MemberList cast = united(cast_of(signature), pair.both());
  const MemberList doubted = cast.size() <= 2 ? cast : dissenters(signature);
  // The campaign has waited out a hang twice already, and each further run costs as much.
  const bool hangs = has_status(signature, Status::timeout);
  const Rerun plan{.processes = hangs ? 1 : confirming_processes,
                   .runs_per_process = hangs || experiments.keeps_fresh() ? 1 : runs_per_process,
                   .fresh = doubted,
                   .first_fresh = cast};

  std::map<std::size_t, std::vector<Answer>> varying;
  const Stopwatch whole;
  const std::uint32_t processes = experiments.rerun(plan, [&](Rerun::Try now) {
    const Stopwatch watch;
    const Example again = experiments.ask(example.subject, cast, retry_patience);
    for (const std::size_t member : cast) {
      const AnswerView before = example.answers[member].view();
      if (experiments.judge().same(before, again.answers[member].view())) {
        // The example may come from a batch, in which only a failure keeps its log.
        if (answered(before.status)) example.answers[member].log = again.answers[member].log;
        continue;
      }
      if (contains(pair.both(), member)) throw NotRepeated{};
      if (may_be_accident(again.answers[member].view())) continue;
      varying[member].push_back(again.answers[member]);
    }
    // The first run of a process includes its start.
    const bool is_cheap = now.run == 0 || watch.seconds() <= cheap_run_seconds;
    if (is_cheap && now.run + 1 < plan.runs_per_process) return Rerun::Next::run;
    const bool is_dear = whole.seconds() > dear_process_seconds * (now.process + 1);
    return is_dear ? Rerun::Next::stop : Rerun::Next::process;
  });
  record.confirmation = {Stability::repeatable, processes, processes};
  place_unsteady(experiments.judge(), varying, record);
}

}  // namespace outvote
