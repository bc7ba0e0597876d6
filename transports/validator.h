#pragma once

#include <memory>

#include "core/model/validator.h"
#include "transports/config.h"

namespace outvote {

/// A case is valid if the program answers it with `ok`: for a command, if it exits with 0. One
/// that crashes, hangs or is missing gives no verdict.
/// Throws a LaunchError if the program cannot be started.
std::shared_ptr<Validator> attach_validator(TransportConfig config);

}  // namespace outvote
