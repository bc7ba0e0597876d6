#pragma once

#include <atomic>

#include "core/model/case.h"

namespace outvote {

/// Says whether the spec defines what a case does. Nobody is blamed for a case that is not valid,
/// such as a program with undefined behaviour. Safe to use from several threads.
class Validator {
 public:
  virtual ~Validator() = default;

  /// If `stop`, which may be null, turns true meanwhile, the result means nothing. Throws an Error
  /// if the check itself fails, which is no verdict on the case.
  virtual bool valid(const Case& subject, const std::atomic<bool>* stop) = 0;
};

}  // namespace outvote
