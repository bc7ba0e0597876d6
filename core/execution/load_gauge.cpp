#include "core/execution/load_gauge.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <thread>

#include "core/model/stopwatch.h"

namespace outvote {
namespace {

using namespace std::chrono_literals;

/// Most answers come sooner, and then nothing is measured.
constexpr auto first_rest = 10ms;
constexpr auto usual_rest = 100ms;
/// A scheduler favours a thread that has just woken, so a burst must outlast several time slices.
constexpr double burst_seconds = 0.03;
/// Counted as work done at full speed, so that a reading of a few milliseconds says little.
constexpr double prior_seconds = 0.005;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace

class LoadGauge::Sampler {
 public:
  static std::shared_ptr<Sampler> shared() {
    static std::mutex mutex;
    static std::weak_ptr<Sampler> current;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Sampler> sampler = current.lock();
    if (!sampler) current = sampler = std::make_shared<Sampler>();
    return sampler;
  }

  Reading read() const { return {worked_, passed_}; }

 private:
  void run(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    for (auto rest = first_rest; !stop.stop_requested(); rest = usual_rest) {
      std::condition_variable_any().wait_for(lock, stop, rest, [] { return false; });
      const Reading before = read();
      const Stopwatch watch;
      const double start = thread_seconds();
      for (double worked = 0; worked < burst_seconds && !stop.stop_requested();) {
        worked = thread_seconds() - start;
        worked_ = before.worked + worked;
        passed_ = before.passed + watch.seconds();
      }
    }
  }

  std::atomic<double> worked_ = 0;
  std::atomic<double> passed_ = 0;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

LoadGauge::LoadGauge() : sampler_(Sampler::shared()), start_(sampler_->read()) {}

double LoadGauge::share() const {
  const Reading now = sampler_->read();
  return std::min(1.0, (prior_seconds + now.worked - start_.worked) /
                           (prior_seconds + now.passed - start_.passed));
}

double LoadGauge::sample() {
  const LoadGauge gauge;
  while (gauge.sampler_->read().worked - gauge.start_.worked < burst_seconds / 2) {
    std::this_thread::sleep_for(first_rest);
  }
  return gauge.share();
}

}  // namespace outvote
