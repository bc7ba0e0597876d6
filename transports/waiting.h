#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "transports/config.h"

// Whatever waits in a transport takes a `stop` flag, which may be null, and ends soon after another
// thread sets it. Nothing signals that change, so a long wait is made of short ones.

namespace outvote {

using Clock = std::chrono::steady_clock;

/// The longest time between two looks at a stop flag.
constexpr Duration longest_wait = std::chrono::milliseconds(25);

inline bool is_stopped(const std::atomic<bool>* stop) {
  return stop != nullptr && *stop;
}

/// Sleeps for `time`. False if `stop` cut that short.
inline bool pause_for(Duration time, const std::atomic<bool>* stop) {
  const Clock::time_point end = Clock::now() + time;
  while (!is_stopped(stop) && Clock::now() < end) {
    std::this_thread::sleep_until(std::min(end, Clock::now() + longest_wait));
  }
  return !is_stopped(stop);
}

}  // namespace outvote
