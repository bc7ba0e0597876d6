#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "core/model/implementation.h"

// How a failure is laid to the case that caused it, and to no other.
//
// Say that the cases a, b and c are in flight when the process dies. Any of them may have killed
// it, and so may an earlier case. The transport opens an inquiry, and sends the suspects again, one
// at a time. If b kills the new process too, b is charged and the answers are ok, crash, ok. If all
// three are answered, no case is charged, and the death is reported as an UnexplainedDeath.
//
// Only the transport knows when a case was alone and how to get a fresh process:
// session/session.cpp decides that for pipes, libraries and sockets, and http/http.cpp for HTTP.

namespace outvote {

/// How far one call of `Implementation::answer` has got. The transport appends the answers that it
/// receives to `out` and calls `settle`. All other answers, and all deaths, are written here.
/// What it is given must outlive it.
class BatchProgress {
 public:
  using Sequel = UnexplainedDeath::Sequel;

  /// What is known of the death that an inquiry is about. It decides whether one that no case
  /// explains is reported.
  enum class Evidence : std::uint8_t {
    death_seen,       ///< It is always reported.
    connection_lost,  ///< It is reported if the implementation stays away.
    none,             ///< A request failed, but nothing suggests a death.
  };

  BatchProgress(std::span<const Case> all_cases, const BatchOptions& batch_options,
                AnswerList& answers)
      : cases(all_cases), options(batch_options), out(answers) {}

  /// False once all cases are answered, `out` is full, a case has timed out or a stop is asked for.
  bool goes_on() const {
    return next_ < cases.size() && !timed_out_ && !out.full() && !options.stopped();
  }

  /// The index of the current case, which is the first that lacks an answer.
  std::size_t next() const { return next_; }
  const Case& current() const { return cases[next_]; }
  StepView step_in_flight() const { return current().step(out.size() - settled_); }

  /// Moves past the cases that have all their answers.
  void settle();

  /// Drops the answers that the current case has so far, so that it can be sent again.
  void rewind_case() { out.truncate(settled_); }

  /// Gives `answer` to each remaining step of the current case.
  void fill_case(AnswerView answer);

  /// Gives `answer` to the step in flight. The later steps of its case are absent.
  void abandon_case(AnswerView answer);

  /// Abandons the current case as the cause of `failure`, which ends an inquiry. A timeout also
  /// ends the batch.
  void charge(AnswerView failure);

  /// For an implementation that cannot be reached: the rest of the batch gets `absence`.
  void give_up(AnswerView absence);

  /// The suspects run from the current case up to `end_case`. Does nothing during another inquiry.
  void open_inquiry(std::size_t end_case, Answer failure, Evidence evidence);
  bool in_inquiry() const { return inquiry_.has_value(); }
  bool has_suspects() const { return inquiry_ && next_ < inquiry_->end_case; }

  /// Ends the inquiry, if there is one, with no case charged.
  void close_inquiry(Sequel sequel);

  const std::span<const Case> cases;
  const BatchOptions& options;
  AnswerList& out;

 private:
  std::size_t next_ = 0;
  std::size_t settled_ = 0;  ///< The number of answers to the cases before `next_`.
  bool timed_out_ = false;
  std::optional<UnexplainedDeath> inquiry_;
  Evidence evidence_ = Evidence::none;
};

/// How many more cases a process that has `served` so many may get. See `recycle_after`.
inline std::uint64_t cases_until_recycling(std::uint64_t recycle_after, std::uint64_t served) {
  return recycle_after == 0 ? UINT64_MAX : recycle_after - std::min(recycle_after, served);
}

}  // namespace outvote
