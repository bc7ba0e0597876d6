#pragma once

#include <span>
#include <vector>

#include "core/findings/pattern.h"
#include "core/inputs/random.h"
#include "core/model/cause.h"
#include "core/triage/settings.h"

namespace outvote {

/// The triggers that were known when a run began, which its steered cases mostly keep clear of.
/// Those that the run finds itself are not added: when triage gets to them depends on the clock,
/// and the cases must not. Safe to use from several threads.
class KnownTriggers {
 public:
  /// `generators` and `settings` must outlive it.
  KnownTriggers(std::span<const Cause> causes, const Generators& generators,
                const TriageSettings& settings);

  bool empty() const { return failures_.empty() && others_.empty(); }
  /// Whether one of them is a crash or a hang.
  bool has_failure() const { return !failures_.empty(); }

  /// Always if it holds the trigger of a crash or a hang. Otherwise some cases that hold a trigger
  /// pass, since another fault may lie behind it.
  bool should_skip(const Case& subject, Random& random) const;

 private:
  const Generators& generators_;
  const TriageSettings& settings_;
  std::vector<Pattern> failures_;
  std::vector<Pattern> others_;
};

}  // namespace outvote
