#include "core/execution/instance_set.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "core/model/backoff.h"
#include "core/model/error.h"
#include "core/model/implementation.h"

namespace outvote {

std::size_t cases_covered(std::span<const Case> cases, std::size_t answers) {
  std::size_t covered = 0;
  while (covered < cases.size() && cases[covered].step_count() <= answers) {
    answers -= cases[covered++].step_count();
  }
  return covered;
}

namespace {

void append(const AnswerList& part, std::size_t cases_before, AnswerList& out) {
  for (std::size_t i = 0; i < part.size(); ++i) out.add(part[i]);
  for (UnexplainedDeath death : part.deaths) {
    death.first_case += cases_before;
    death.end_case += cases_before;
    out.deaths.push_back(std::move(death));
  }
  for (const Feature& feature : part.features) {
    out.features.push_back(
        {static_cast<std::uint32_t>(feature.case_index + cases_before), feature.id});
  }
}

}  // namespace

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
  Backoff backoff_;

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
  if (!backoff_.is_due()) return;
  const auto began = Backoff::Clock::now();
  try {
    instance_ = launcher_.launch(options_.stop);
    backoff_.note_success();
  } catch (const LaunchError& error) {
    if (options_.stopped()) return;
    launch_failure_ = error.what();
    backoff_.note_failure(began);
  }
}

InstanceSet::InstanceSet(const Roster& roster) : parts_(roster.size()), seconds_(roster.size()) {
  for (std::size_t member = 0; member < roster.size(); ++member) {
    parts_[member].resize(std::max<std::size_t>(1, roster[member].instances));
    for (Part& part : parts_[member]) {
      part.thread = std::make_unique<InstanceThread>(*roster[member].launcher);
    }
  }
}

InstanceSet::~InstanceSet() {
  for (std::vector<Part>& parts : parts_) {
    for (Part& part : parts) part.thread->dismiss();
  }
}

std::size_t InstanceSet::ask(std::span<const Case> cases, const BatchOptions& options,
                             const MemberList& who, std::vector<AnswerList>& out) {
  out.resize(parts_.size());
  for (AnswerList& list : out) list.clear();
  const auto began = std::chrono::steady_clock::now();
  for (const std::size_t member : who) begin(parts_[member], cases, options, out[member]);

  std::exception_ptr thrown;
  for (const std::size_t member : who) {
    for (Part& part : parts_[member]) {
      if (std::exception_ptr error = part.thread->finish()) thrown = std::move(error);
    }
  }
  if (thrown) std::rethrow_exception(thrown);
  share_time(began, who);

  std::size_t covered = cases.size();
  for (const std::size_t member : who) {
    covered = std::min(covered, join(parts_[member], out[member]));
  }
  if (covered == 0 && !cases.empty() && !options.stopped()) {
    throw Error("an implementation returned from a batch without answering its first case");
  }
  return covered;
}

void InstanceSet::begin(std::vector<Part>& parts, std::span<const Case> cases,
                        const BatchOptions& options, AnswerList& out) {
  // Cases that are sent singly are meant to meet one process, in order.
  const std::size_t ways = options.singly ? 1 : parts.size();
  const std::size_t share = (cases.size() + ways - 1) / ways;
  for (Part& part : parts) {
    part.cases = cases.first(std::min(share, cases.size()));
    cases = cases.subspan(part.cases.size());
    if (part.cases.empty()) break;
    part.thread->begin(part.cases, options, &part == &parts.front() ? out : part.answers);
  }
}

std::size_t InstanceSet::join(const std::vector<Part>& parts, AnswerList& out) {
  std::size_t covered = 0;
  for (const Part& part : parts) {
    if (part.cases.empty()) break;
    const bool first = &part == &parts.front();
    const std::size_t own = cases_covered(part.cases, first ? out.size() : part.answers.size());
    if (!first) append(part.answers, covered, out);
    covered += own;
    if (own < part.cases.size()) break;
  }
  return covered;
}

void InstanceSet::share_time(std::chrono::steady_clock::time_point began, const MemberList& who) {
  std::vector<std::pair<double, std::size_t>> ends;
  ends.reserve(who.size());
  for (const std::size_t member : who) {
    auto end = began;
    for (const Part& part : parts_[member]) end = std::max(end, part.thread->finished_at());
    ends.emplace_back(std::chrono::duration<double>(end - began).count(), member);
  }
  std::ranges::sort(ends);
  double share = 0;
  double previous = 0;
  std::size_t answering = ends.size();
  for (const auto& [end, member] : ends) {
    share += (end - std::exchange(previous, end)) / static_cast<double>(answering--);
    seconds_[member] += share;
  }
}

std::vector<double> InstanceSet::take_seconds() {
  return std::exchange(seconds_, std::vector<double>(parts_.size()));
}

void InstanceSet::refresh(const MemberList& who) {
  for (const std::size_t member : who) {
    for (Part& part : parts_[member]) part.thread->refresh();
  }
}

}  // namespace outvote
