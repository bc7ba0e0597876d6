#pragma once

#include "core/inputs/omissions.h"
#include "core/model/case.h"

namespace outvote {

/// What a Generator can be as well, if it can keep clear of some of its rules. Safe to use from
/// several threads.
class Swarmer {
 public:
  virtual ~Swarmer() = default;

  /// As `generate`, but a choice that picks what is left out is replaced by another. So `generate`
  /// makes the same case from the choices that this leaves, and triage needs to know of no swarm.
  virtual void generate_without(const Omissions& omissions, Random& random, Case& subject) = 0;
};

}  // namespace outvote
