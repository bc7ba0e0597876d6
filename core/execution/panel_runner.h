#pragma once

#include <span>
#include <vector>

#include "core/execution/instance_set.h"
#include "core/model/example.h"
#include "core/model/judge.h"

namespace outvote {

/// How much longer a case gets when it is tried again after a timeout.
inline constexpr double retry_patience = 3;

/// Puts cases to a set of instances of its own and reads off the signature of each vote. Used by
/// one thread at a time; `roster` and `judge` must outlive it.
class PanelRunner {
 public:
  /// `unasked` are left out of `everyone`, and marked as such in every signature.
  PanelRunner(const Roster& roster, const Judge& judge, MemberList unasked = {});

  /// Asks `who`; the others count as absent. A failure that the machine may have caused is kept
  /// only if it recurs alone in a fresh process, and otherwise goes to the list's deaths:
  ///
  /// - A kill from outside must recur twice.
  /// - A timeout must recur with `retry_patience` times as long, and the process must have been
  ///   able to get a core for as long as its limit. With `options.singly` a timeout is not tried
  ///   again, unless the caller gave that much patience and the load ate it up.
  ///
  /// Returns how many of the first cases were covered: at least one unless stopped. The functions
  /// below read their answers, by index, for as long as `cases` lives and until the next `ask`.
  std::size_t ask(std::span<const Case> cases, const BatchOptions& options, const MemberList& who);
  std::size_t ask(std::span<const Case> cases, const BatchOptions& options) {
    return ask(cases, options, everyone_);
  }

  /// Signs the step that decides the case, and returns it: the first that diverges, or that
  /// nobody survives, or else the last of those that the most members answered.
  std::size_t sign(std::size_t index, Signature& out);

  /// One answer per member, without the marks that the whole panel overrules. Valid until this
  /// object is next used.
  std::span<const AnswerView> answers(std::size_t index, std::size_t step);

  Example example(std::size_t index);

  /// All that one member returned, with its deaths and features.
  const AnswerList& list(std::size_t member) const { return lists_[member]; }

  /// Why `member`, which was asked, could not be started or reached for one of the first `cases`.
  /// Nothing if it could.
  std::optional<BytesView> absence(std::size_t member, std::size_t cases) const;

  /// Asks until all cases are covered, or it is stopped, and returns their examples.
  std::vector<Example> examples(std::span<const Case> cases, const BatchOptions& options,
                                const MemberList& who);
  std::vector<Example> examples(std::span<const Case> cases, const BatchOptions& options = {}) {
    return examples(cases, options, everyone_);
  }

  /// Their next batch goes to fresh instances.
  void refresh(const MemberList& who) { instances_.refresh(who); }

  /// As `InstanceSet::take_seconds`.
  std::vector<double> take_seconds() { return instances_.take_seconds(); }

  const MemberList& unasked() const { return unasked_; }
  const MemberList& everyone() const { return everyone_; }
  const Judge& judge() const { return judge_; }

 private:
  using Sequel = UnexplainedDeath::Sequel;

  struct Retry {
    int number;  ///< From 1.
    double patience;
    double core_share;
  };

  /// As `sign`, but marks nobody.
  std::size_t sign_deciding_step(std::size_t index, Signature& out);

  std::optional<AnswerView> failure_of(std::size_t member, std::size_t index) const;

  /// The members whose failure on this case could be charged, but may be the machine's doing.
  MemberList doubted_members(std::size_t index, const MemberList& who, bool doubt_timeouts) const;

  /// Returns false if it was stopped.
  bool retry(std::size_t index, BatchOptions options, MemberList doubted);

  UnexplainedDeath death_on(std::size_t member, std::size_t index, Sequel sequel) const;

  /// Puts `answers`, which a retry gave, in the place of the member's failure. Returns false if
  /// they are in doubt too.
  bool settle(std::size_t member, std::size_t index, const AnswerList& answers, Retry attempt);

  /// Makes the member absent from the case.
  void excuse(std::size_t member, std::size_t index);

  /// Whether `member` skipped a step before `step` that would have changed its state.
  bool fell_behind(std::size_t member, std::size_t index, std::size_t step) const;

  const Judge& judge_;
  MemberList unasked_;
  MemberList everyone_;
  InstanceSet instances_;
  std::span<const Case> cases_;
  std::vector<std::size_t> first_answer_;  ///< By case, and one more for the end.
  std::vector<AnswerList> lists_;
  std::vector<AnswerView> views_;
  bool asked_everyone_ = false;
  std::vector<Bytes> unmarked_;  ///< By member: the text of a view that has lost its mark.
};

}  // namespace outvote
