#pragma once

#include <atomic>

#include "core/campaign/batch_voter.h"

namespace outvote {

/// Puts the backlog's cases to the whole panel, on instances of its own, and books each vote in
/// place of the one that lacked the followers. Returns once the backlog is closed and empty, or on
/// `stop`.
void run_follower_job(const JobContext& context, const std::atomic<bool>& stop);

}  // namespace outvote
