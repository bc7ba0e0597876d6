#include "core/timing/runner.h"

#include "core/model/stopwatch.h"

namespace outvote {
namespace {

/// The payload is filler, so an adapter that takes `nop` for `run` is never given the real work.
Case nop_of(std::size_t size) {
  return Case{.steps = {Step{Verb::nop, Bytes(size, '0')}}};
}

bool did_nothing(const Answer& answer) {
  return answer.status == Status::skip || (answer.status == Status::ok && answer.value.empty());
}

/// Whether later steps would meet another state than the case means them to.
bool ends_lap(Verb verb, Status status) {
  if (status == Status::skip) return verb == Verb::run || verb == Verb::call;
  return !answered(status);
}

void add_seconds(std::optional<VerbTime>& split, double seconds, std::optional<double> overhead) {
  if (!split) split = VerbTime{0, 0.0};
  split->seconds += seconds;
  if (split->overhead && overhead) {
    *split->overhead += *overhead;
  } else {
    split->overhead.reset();
  }
}

}  // namespace

Runner::Runner(Launcher& launcher, bool has_nop, const std::atomic<bool>* stop)
    : instance_(launcher.launch(stop)),
      has_nop_(has_nop),
      options_{.singly = true, .timed = true, .stop = stop} {
  if (has_nop_) probe_nop(launcher);
}

// An adapter that ignores the verb works on the filler, and that work must not be subtracted.
void Runner::probe_nop(Launcher& launcher) {
  constexpr std::size_t probe_size = 8;
  has_nop_ = did_nothing(send(nop_of(probe_size)).answer);
  if (!has_nop_) instance_ = launcher.launch(options_.stop);
}

Runner::Reply Runner::send(const Case& request) {
  answers_.clear();
  const Stopwatch watch;
  instance_->answer({&request, 1}, options_, answers_);
  const double seconds = watch.seconds();
  if (answers_.empty()) return {{Status::absent, "interrupted"}};
  return {Answer::copy_of(answers_[0]), seconds};
}

std::optional<double> Runner::time_nop(std::size_t size) {
  if (!has_nop_) return std::nullopt;
  // A process that has idled answers late. The first `nop` pays for that, so the second and the
  // step after it both meet a process that is awake.
  const Case nop = nop_of(size);
  Reply reply = send(nop);
  if (did_nothing(reply.answer)) reply = send(nop);
  has_nop_ = did_nothing(reply.answer);
  if (!has_nop_) return std::nullopt;
  return reply.seconds;
}

Lap Runner::run(const Case& subject) {
  Lap lap;
  for (std::size_t index = 0; index < subject.step_count() && lap.complete; ++index) {
    const auto [verb, payload] = subject.step(index);
    const Case request =
        subject.is_sequence() ? Case{.steps = {subject.steps[index]}} : Case::of(subject.input);
    const bool is_timed = verb == Verb::compile || verb == Verb::run;
    options_.continues = index > 0;
    const bool had_nop = has_nop_;
    const std::optional<double> overhead = is_timed ? time_nop(payload.size()) : std::nullopt;
    // What went wrong with the `nop` may have cost the state, which is no fault of the next step.
    if (had_nop && !has_nop_) return run(subject);

    Reply reply = send(request);
    if (is_timed && answered(reply.answer.status)) {
      add_seconds(verb == Verb::run ? lap.run : lap.compile, reply.seconds, overhead);
    }
    lap.complete = !ends_lap(verb, reply.answer.status);
    lap.answers.push_back(std::move(reply.answer));
  }
  lap.answers.resize(subject.step_count(), {Status::absent, "it ended at an earlier step"});
  return lap;
}

}  // namespace outvote
