#pragma once

#include <algorithm>
#include <chrono>

namespace outvote {

/// When to try again to start or reach a member that has failed to come up.
///
/// The pause doubles with each failure. A try that hangs for 10 s holds up the whole panel, so it
/// is followed by at least 90 s: such tries then take a tenth of the run at most.
class Backoff {
 public:
  using Clock = std::chrono::steady_clock;

  bool is_due() const { return Clock::now() >= next_try_; }
  /// Whether the last try failed.
  bool is_failing() const { return pause_ != Clock::duration::zero(); }

  /// `asked` is how long the member itself has asked to be left alone.
  void note_failure(Clock::time_point began, Clock::duration asked = {}) {
    pause_ = std::clamp(2 * pause_, shortest_pause, longest_pause);
    const Clock::time_point now = Clock::now();
    next_try_ = now + std::max({pause_, 9 * (now - began), asked});
  }

  void note_success() { *this = {}; }

 private:
  static constexpr Clock::duration shortest_pause = std::chrono::milliseconds(100);
  static constexpr Clock::duration longest_pause = std::chrono::seconds(10);

  Clock::duration pause_{};
  Clock::time_point next_try_;
};

}  // namespace outvote
