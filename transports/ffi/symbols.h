#pragma once

#include <memory>

#include "core/model/implementation.h"
#include "transports/config.h"

namespace outvote {

/// The host answers `cover` with addresses. This turns them into files, functions and lines, by the
/// library's debug information and `addr2line`, and answers `source` for those files. Other
/// requests pass through. `config` must outlive it.
std::unique_ptr<Implementation> with_symbols(std::unique_ptr<Implementation> library,
                                             const TransportConfig& config);

}  // namespace outvote
