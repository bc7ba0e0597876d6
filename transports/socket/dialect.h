#pragma once

#include "core/model/case.h"
#include "transports/socket/target.h"

namespace outvote::sockets {

/// What is said on one session's socket: it turns steps into messages, and replies into answers.
/// Its functions throw a Halt if the target fails or breaks the protocol.
class Dialect {
 public:
  virtual ~Dialect() = default;

  /// Comes before the steps of each case. See BatchOptions for `continues`.
  virtual void begin(Target& /*target*/, const Case& /*subject*/, bool /*continues*/) {}

  /// The first step is `init`, once the target is open.
  virtual Answer ask(Target& target, StepView step) = 0;
};

}  // namespace outvote::sockets
