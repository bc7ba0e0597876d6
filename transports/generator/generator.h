#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/model/generator.h"
#include "transports/config.h"

// A user's own program can generate the cases. generator.cpp asks one that is attached by a
// transport: the request `run` holds random bytes, the choices, and the answer is the case that
// they stand for. seeded.h runs a plain command instead: ["csmith", "--seed", "{seed}"] is started
// once for each case, with a number in place of {seed}, and what it prints is the case.

namespace outvote {

/// Starts the generator once, so that a broken one is an Error here. `avoid` names shapes to switch
/// off. Those that it does not list among its `rules` are ignored, since they may be another's.
std::shared_ptr<Generator> attach_generator(TransportConfig config,
                                            const std::vector<std::string>& avoid = {});

}  // namespace outvote
