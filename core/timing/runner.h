#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/model/implementation.h"

namespace outvote {

/// The time that the steps with one verb took together, and that as many `nop`s took.
struct VerbTime {
  double seconds = 0;
  std::optional<double> overhead;
};

/// One pass of one implementation through a case.
struct Lap {
  std::vector<Answer> answers;  ///< One per step.
  std::optional<VerbTime> compile;
  std::optional<VerbTime> run;
  bool complete = true;  ///< No step failed, and none that matters was skipped.
};

/// Takes one instance through cases a step at a time, with a clock on each `compile` and `run`.
/// Used by one thread at a time. `launcher` must outlive it.
class Runner {
 public:
  /// `has_nop` says that a `nop` travels as far as a `run` does, rather than being answered by the
  /// transport. Throws LaunchError.
  Runner(Launcher& launcher, bool has_nop, const std::atomic<bool>* stop);

  /// If stopped, the lap is not complete.
  Lap run(const Case& subject);

 private:
  struct Reply {
    Answer answer;
    double seconds = 0;
  };

  Reply send(const Case& request);
  /// The round trip of a `nop` with a payload of `size` bytes.
  std::optional<double> time_nop(std::size_t size);
  void probe_nop(Launcher& launcher);

  std::unique_ptr<Implementation> instance_;
  bool has_nop_;
  BatchOptions options_;
  AnswerList answers_;
};

}  // namespace outvote
