#include "oracle/process/step_timer.h"

#include <fmt/core.h>

#include "core/model/stopwatch.h"
#include "oracle/process/process.h"

namespace outvote {
namespace {

constexpr double first_word_seconds = 1;
constexpr double seconds_between_words = 5;

}  // namespace

StepTimer::StepTimer(std::string activity, std::size_t items, std::optional<double> seconds)
    : activity_(std::move(activity)),
      items_(items),
      seconds_(seconds),
      thread_([this](const std::stop_token& ended) { keep(ended); }) {}

void StepTimer::keep(const std::stop_token& ended) {
  const Stopwatch watch;
  for (double next_word = first_word_seconds; !ended.stop_requested() && !stop_;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    stop_ = interrupted() || (seconds_ && watch.seconds() >= *seconds_);
    if (watch.seconds() < next_word) continue;
    const std::string tries =
        tries_ == 0 ? ""
                    : fmt::format(", after {} {}", tries_.load(), tries_ == 1 ? "try" : "tries");
    warn(fmt::format("{}: {} of {} done{}", activity_, done_.load(), items_, tries));
    next_word += seconds_between_words;
  }
}

}  // namespace outvote
