#pragma once

// core/model holds the values that every other folder passes around, and the interfaces through
// which core reaches what it does not know: Implementation and Launcher (below), Judge, Generator,
// Validator and Progress. It includes no other folder.
//
// Follow the input `[1,]` through a panel of five JSON parsers, of which one accepts it:
// - It is a Case (case.h). Each Member of the panel (member.h) gives an Answer (answer.h).
// - The Judge (judge.h) sorts equal answers into camps. How they split, here four against one, is
//   the Signature (signature.h; dissent.h asks questions of it). Case, answers and signature are an
//   Example (example.h), and the Verdict (verdict.h) names the one as the outlier.
// - Triage cuts it down to a core, a smallest divergent input such as `[0,]`, and finds its
//   trigger. The stored record of both is a CoreRecord (core_record.h). All that a run stores is a
//   RunRecord (record.h).
// - Cores that group together are a Finding (finding.h), on which a person may make a Ruling
//   (ruling.h). The findings and the ranking are the Scorecard (scorecard.h), which reports show
//   and a Gate (gate.h) passes or fails. The Register (register.h) follows findings from run to
//   run.
//
// The other files are smaller values, and helpers for bytes, files and regular expressions.

#include <atomic>
#include <memory>
#include <span>
#include <string>

#include "core/model/answer_list.h"
#include "core/model/case.h"

namespace outvote {

struct BatchOptions {
  /// Multiplies every time limit for a case.
  double patience = 1;
  /// Send each request only after the last reply, and rerun nothing: a death or a timeout lands on
  /// the step in flight, whatever caused it. Nor is a case compiled together with others.
  bool singly = false;
  /// Its time is being taken, so no earlier work may be used again.
  bool timed = false;
  /// Fill `AnswerList::features`, if the implementation has coverage to give.
  bool coverage = false;
  /// The first case holds further steps of the sequence that the last batch began.
  bool continues = false;
  /// Once this is true the batch ends within about 0.1 s. May be null.
  const std::atomic<bool>* stop = nullptr;

  bool stopped() const { return stop != nullptr && stop->load(std::memory_order_relaxed); }
};

/// One running instance of an implementation. It keeps its process, and so its state, from one
/// batch to the next, and replaces the process when it dies. Destroying it ends all its processes.
///
/// Used by one thread at a time, though not always the same one. Different instances are
/// independent and are used at once.
class Implementation {
 public:
  virtual ~Implementation() = default;

  /// Appends to `out`, which starts empty, one answer per step, in order, and blocks until done.
  /// It always covers whole cases: the steps after a crash or a timeout are `absent`.
  ///
  /// It may cover only the first cases: possibly none if stopped, and otherwise at least one. It
  /// should end once `out.full()`, and after a timeout, so that this can be confirmed at once.
  /// Whatever the implementation does, the result is an answer; only a failure of the oracle
  /// itself throws.
  virtual void answer(std::span<const Case> cases, const BatchOptions& options,
                      AnswerList& out) = 0;

  /// Empty if it gave none.
  virtual std::string version() const { return {}; }
};

/// Starts instances of one implementation. Safe to use from several threads; outlives them all.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// A fresh instance that is ready for cases. Throws LaunchError if it cannot be started, or if
  /// `stop`, which may be null, turns true meanwhile.
  virtual std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) = 0;
};

}  // namespace outvote
