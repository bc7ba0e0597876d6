#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <thread>

namespace outvote {

/// Ends a step of a run at an interrupt or when its time is up. If the step takes over a second,
/// it says every few seconds how far that has come.
class StepTimer {
 public:
  /// `activity` is such as "asking the ruled inputs". With no `seconds`, time never runs out.
  StepTimer(std::string activity, std::size_t items, std::optional<double> seconds);

  const std::atomic<bool>& stop() const { return stop_; }

  void count(std::size_t tries, std::size_t done) {
    tries_ += tries;
    done_ += done;
  }

 private:
  void keep(const std::stop_token& ended);

  std::string activity_;
  std::size_t items_;
  std::optional<double> seconds_;
  std::atomic<std::size_t> tries_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<bool> stop_ = false;
  std::jthread thread_;
};

}  // namespace outvote
