#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/model/implementation.h"
#include "transports/config.h"
#include "transports/waiting.h"

// The pipe, FFI and socket transports each know how to talk to one process, and no more: that is a
// Session. `launch_sessions` does the rest for all of them. It sends `init`, replaces a process
// that has died, and finds the case that killed it.
//
// Say that a pipe has the cases a, b and c in flight, and its process dies after answering a. The
// session reports a Breakdown with the suspects b and c. They go to a new process one at a time. If
// b kills that one too, the answers are ok, crash, ok. batch_progress.h keeps this account.

namespace outvote {

/// Why a session ended, and which cases may have caused it.
struct Breakdown {
  Answer failure;  ///< A crash, a timeout, or `absent` for an answer that we could not take.
  /// The suspects run from the first case without all its answers up to this index.
  std::size_t end_case = 0;
  /// The first step without an answer was the only one that the process could be working on.
  bool pinned = false;
};

struct Exchange {
  std::size_t cases = 0;  ///< So many were answered in whole.
  std::size_t bytes = 0;  ///< In their answers.
  std::optional<Breakdown> breakdown;
};

/// The life of one process or connection of an implementation: all that a transport must supply to
/// get `init`, restarts and fair blame from `launch_sessions`. Destroying it ends the process.
/// Used by one thread at a time.
class Session {
 public:
  virtual ~Session() = default;

  /// Appends an answer per step until all are answered, the session breaks down, `options` says
  /// stop, or at least one case is answered and `out` is full. The last case may be left half
  /// done. `timeout` is for one step and includes the patience. After a breakdown or a stop the
  /// session is not used again.
  virtual Exchange exchange(std::span<const Case> cases, const BatchOptions& options,
                            Duration timeout, AnswerList& out) = 0;

  virtual bool alive() = 0;

  /// The tail of what the process has written to standard error since the last case began.
  virtual std::string log() = 0;

  /// Whether a sanitizer has reported a fault there since the last call.
  virtual bool take_sanitizer_report() = 0;

  /// Replaces the process by a fresh one, if it has a quicker way to do so than opening a new
  /// session. Returns whether it did; it may then be used again, even after a breakdown.
  virtual bool renew() { return false; }
};

/// Starts a process without waiting for it. Throws an Error that gives the cause alone.
/// `config` outlives the session.
using OpenSession = std::function<std::unique_ptr<Session>(const TransportConfig& config)>;

/// An implementation made of one session after another. It decides which case a breakdown is
/// charged to:
///
/// - a crash or a sanitizer's report, to a case that was alone in a fresh process;
/// - a timeout, to the only step in flight. The batch ends there.
///
/// After any other breakdown the suspects are run again one at a time. If none of them fails, the
/// breakdown is reported as an UnexplainedDeath. Throws LaunchError. `config` must outlive it.
std::unique_ptr<Implementation> launch_sessions(const TransportConfig& config, OpenSession open,
                                                const std::atomic<bool>* stop);

/// Walks over the steps of a span of cases.
class StepCursor {
 public:
  explicit StepCursor(std::span<const Case> cases) : cases_(cases) {}

  bool done() const { return case_ >= cases_.size(); }
  StepView step() const { return cases_[case_].step(step_); }

  void advance() {
    if (++step_ < cases_[case_].step_count()) return;
    step_ = 0;
    ++case_;
  }

  std::size_t cases_passed() const { return case_; }
  std::size_t cases_begun() const { return case_ + (step_ > 0 ? 1 : 0); }

  /// Ends the walk after `count` cases, at least `cases_begun`.
  void limit_to(std::size_t count) { cases_ = cases_.first(count); }

 private:
  std::span<const Case> cases_;
  std::size_t case_ = 0;
  std::size_t step_ = 0;
};

}  // namespace outvote
