#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "core/model/implementation.h"

namespace outvote {

/// A thread that owns one instance of an implementation, so that instances start, answer and end
/// side by side. Driven by one thread.
class InstanceThread {
 public:
  explicit InstanceThread(Launcher& launcher);
  InstanceThread(const InstanceThread&) = delete;
  InstanceThread& operator=(const InstanceThread&) = delete;
  ~InstanceThread();

  /// Starts on a batch, launching the instance if need be. If it cannot be launched, every answer
  /// is `absent`. `cases` and `out` must be left alone until `finish` returns.
  void begin(std::span<const Case> cases, const BatchOptions& options, AnswerList& out);

  /// Waits for the batch. Returns what the instance threw, if anything.
  std::exception_ptr finish();

  /// When the last batch ended.
  std::chrono::steady_clock::time_point finished_at() const { return finished_at_; }

  /// The next batch goes to a fresh instance.
  void refresh() { stale_ = true; }

  /// Has the thread end its instance and leave, without waiting for it.
  void dismiss();

 private:
  void serve();
  void answer();
  void launch();

  Launcher& launcher_;
  std::unique_ptr<Implementation> instance_;
  bool stale_ = false;
  std::string launch_failure_;
  std::chrono::steady_clock::time_point next_launch_;

  std::span<const Case> cases_;
  BatchOptions options_;
  AnswerList* out_ = nullptr;
  std::exception_ptr thrown_;
  std::chrono::steady_clock::time_point finished_at_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool busy_ = false;
  bool dismissed_ = false;
  std::thread thread_;
};

}  // namespace outvote
