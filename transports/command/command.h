#pragma once

#include <memory>

#include "core/model/implementation.h"
#include "transports/config.h"

// The command transport starts a process for every case, so a failure is always that case's own.
// command.cpp reads the outcome, capture.h runs one process, and workspace.h holds its files.
// builds.h keeps what a compiler has made, so that a program can be run again.
//
// With the command ["jq", "."], the input `[1` is written to jq's standard input. jq exits with a
// code other than 0, so the answer is `error`, with jq's standard error for its text. If a signal
// had killed jq, the answer would be `crash`.

namespace outvote {

class BuildCache;
struct CommandConvention;

/// An implementation that starts a process for every case, after a compiler if there is one.
/// Throws LaunchError if a program is missing. `config` must outlive it, and so must `builds`
/// and `convention`. Those may be null.
std::unique_ptr<Implementation> launch_command(const TransportConfig& config,
                                               BuildCache* builds = nullptr,
                                               const CommandConvention* convention = nullptr);

}  // namespace outvote
