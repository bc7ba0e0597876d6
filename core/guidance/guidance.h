#pragma once

// core/guidance decides which cases are worth varying, from what the panel made of earlier ones.
//
// Say a mutant makes one parser say "bad escape", which it has not said before:
// 1. Its job's NoveltyFilter (novelty_filter.h) looks at the signature, the messages and any
//    coverage. The message is a new trait, so the case goes into the batch's Feedback (feedback.h).
// 2. The ParentScheduler (parent_scheduler.h) gets the batches in order. If the trait is still new
//    then, the case becomes a parent.
// 3. The ParentPool (parent_pool.h) gives it a weight, and later rounds mutate it. The weight falls
//    as its mutants show nothing new.
//
// Beside that, rule_coverage.h counts the cases that use each rule of a grammar, and KnownTriggers,
// below, keeps steered cases clear of the faults that earlier runs found.

#include <optional>
#include <span>
#include <vector>

#include "core/findings/pattern.h"
#include "core/guidance/parent_scheduler.h"
#include "core/guidance/rule_coverage.h"
#include "core/inputs/random.h"
#include "core/model/core_record.h"
#include "core/triage/settings.h"

namespace outvote {

/// The triggers that were known when a run began, which its steered cases mostly keep clear of.
/// Those that the run finds itself are not added: when triage gets to them depends on the clock,
/// and the cases must not. Safe to use from several threads.
class KnownTriggers {
 public:
  KnownTriggers(std::span<const CoreRecord> records, const Generators& generators,
                const TriageSettings& settings);

  bool empty() const { return failures_.empty() && others_.empty(); }
  /// Whether one of them is a crash or a hang.
  bool has_failure() const { return !failures_.empty(); }

  /// Always if it holds the trigger of a crash or a hang. Otherwise some cases that hold a trigger
  /// pass, since another fault may lie behind it.
  bool should_skip(const Case& subject, Random& random) const;

 private:
  CaseForms forms_;
  std::vector<Pattern> failures_;
  std::vector<Pattern> others_;
};

/// All that a run learns about its inputs. The sequencer updates and saves it with the votes, so
/// that the store holds both up to the same case. Jobs may use its parts meanwhile.
class Guidance {
 public:
  /// `inputs`, `settings` and `store` must outlive it.
  /// Without `may_skip`, a new run keeps clear of no known trigger.
  Guidance(const Inputs& inputs, const TriageSettings& settings, bool may_skip, std::size_t jobs,
           Store& store, RunId run);

  /// Null if the run is not guided.
  ParentScheduler* scheduler() { return scheduler_ ? &*scheduler_ : nullptr; }
  const RuleCoverage& rule_coverage() const { return rule_coverage_; }
  const KnownTriggers& known() const { return known_; }

  /// `end` is the position after the batch.
  void learn(const Feedback& feedback, std::uint64_t end);
  void save();

 private:
  std::optional<ParentScheduler> scheduler_;
  RuleCoverage rule_coverage_;
  KnownTriggers known_;
};

}  // namespace outvote
