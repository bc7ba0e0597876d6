#include "core/execution/instance_thread.h"

#include <utility>

#include "core/model/error.h"

namespace outvote {

InstanceThread::InstanceThread(Launcher& launcher)
    : launcher_(launcher), thread_([this] { serve(); }) {}

InstanceThread::~InstanceThread() {
  dismiss();
  thread_.join();
}

void InstanceThread::begin(std::span<const Case> cases, const BatchOptions& options,
                           AnswerList& out) {
  {
    const std::scoped_lock lock(mutex_);
    cases_ = cases;
    options_ = options;
    out_ = &out;
    busy_ = true;
  }
  changed_.notify_all();
}

std::exception_ptr InstanceThread::finish() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !busy_; });
  return std::exchange(thrown_, nullptr);
}

void InstanceThread::dismiss() {
  const std::scoped_lock lock(mutex_);
  dismissed_ = true;
  changed_.notify_all();
}

void InstanceThread::serve() {
  while (true) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return busy_ || dismissed_; });
      if (!busy_) break;
    }
    try {
      answer();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    finished_at_ = std::chrono::steady_clock::now();
    {
      const std::scoped_lock lock(mutex_);
      busy_ = false;
    }
    changed_.notify_all();
  }
  instance_.reset();
}

void InstanceThread::answer() {
  out_->clear();
  if (std::exchange(stale_, false)) instance_.reset();
  if (!instance_) launch();
  if (instance_) return instance_->answer(cases_, options_, *out_);
  if (options_.stopped()) return;
  for (const Case& subject : cases_) {
    for (std::size_t step = 0; step < subject.step_count(); ++step) {
      out_->add(Status::absent, launch_failure_);
    }
  }
}

void InstanceThread::launch() {
  const auto started = std::chrono::steady_clock::now();
  if (started < next_launch_) return;
  try {
    instance_ = launcher_.launch(options_.stop);
  } catch (const LaunchError& error) {
    if (options_.stopped()) return;
    launch_failure_ = error.what();
    // Trying again must take only a small share of the run, however slowly a launch fails.
    const auto failed_at = std::chrono::steady_clock::now();
    next_launch_ = failed_at + std::chrono::seconds(1) + 10 * (failed_at - started);
  }
}

}  // namespace outvote
