#pragma once

#include <memory>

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

/// An input after its length, answered by a value after its length. It has only `run`.
std::unique_ptr<Dialect> make_plain_dialect(std::endian order);

/// The binary frames of a pipe, with all verbs and statuses.
std::unique_ptr<Dialect> make_framed_dialect();

}  // namespace outvote::sockets
