#include "transports/process/log.h"

#include <sys/epoll.h>

#include <algorithm>
#include <array>
#include <thread>
#include <unordered_map>
#include <utility>

#include "transports/process/fault_reports.h"
#include "transports/process/system.h"

namespace outvote {

void Tail::append(std::string_view text) {
  // One byte more than is shown tells that something was cut.
  constexpr std::size_t kept = capacity + 1;
  if (text.size() >= kept) {
    text_.assign(text.substr(text.size() - kept));
    return;
  }
  text_.append(text);
  if (text_.size() > 2 * kept) text_.erase(0, text_.size() - kept);
}

std::string Tail::text() const {
  if (text_.size() <= capacity) return text_;
  return "..." + text_.substr(text_.size() - capacity);
}

/// The thread that empties the pipes of all logs.
class LogReader {
 public:
  static LogReader& instance() {
    // Never destroyed: its thread runs until the program ends.
    static auto* const reader = new LogReader;
    return *reader;
  }

  void add(Log& log) {
    const int number = log.reader_.get();
    const std::lock_guard lock(mutex_);
    epoll_event event{.events = EPOLLIN, .data = {.fd = number}};
    if (epoll_ctl(poller_.get(), EPOLL_CTL_ADD, number, &event) != 0) {
      throw_system_error("watch a log");
    }
    logs_[number] = &log;
  }

  void remove(Log& log) {
    const std::lock_guard lock(mutex_);
    forget(log.reader_.get());
  }

 private:
  LogReader() : poller_(epoll_create1(EPOLL_CLOEXEC)) {
    if (!poller_) throw_system_error("watch logs");
    const BlockedSignals inherited_by_the_thread;
    std::thread([this] { run(); }).detach();
  }

  void run() {
    while (true) {
      epoll_event event{};
      if (epoll_wait(poller_.get(), &event, 1, -1) == 1) drain(event.data.fd);
    }
  }

  void drain(int number) {
    const std::lock_guard lock(mutex_);
    const auto found = logs_.find(number);
    if (found == logs_.end()) return;
    Log& log = *found->second;
    const std::lock_guard log_lock(log.mutex_);
    if (!log.drain()) forget(number);
  }

  void forget(int number) {
    if (logs_.erase(number) > 0) epoll_ctl(poller_.get(), EPOLL_CTL_DEL, number, nullptr);
  }

  Descriptor poller_;
  std::mutex mutex_;
  std::unordered_map<int, Log*> logs_;
};

Log::Log(Descriptor reader) : reader_(std::move(reader)) {
  reader_.set_nonblocking();
  LogReader::instance().add(*this);
}

Log::~Log() {
  LogReader::instance().remove(*this);
}

std::string Log::tail() {
  const std::lock_guard lock(mutex_);
  drain();
  return tail_.text();
}

void Log::clear() {
  const std::lock_guard lock(mutex_);
  drain();
  tail_.clear();
}

void Log::append(std::string_view text) {
  const std::lock_guard lock(mutex_);
  tail_.append(text);
}

bool Log::take_sanitizer_report() {
  const std::lock_guard lock(mutex_);
  drain();
  return std::exchange(sanitizer_reported_, false);
}

bool Log::drain() {
  // One read takes all that a pipe holds, and ends even under a flood.
  std::array<char, pipe_capacity> buffer;
  const auto count = reader_.read_some(buffer);
  if (count.value_or(0) == 0) return count.has_value();
  tail_.append({buffer.data(), *count});

  constexpr std::size_t longest_mark = 64;
  unscanned_.append(buffer.data(), *count);
  const bool found = holds_sanitizer_report(unscanned_);
  sanitizer_reported_ |= found;
  unscanned_ =
      unscanned_.substr(unscanned_.size() - std::min(unscanned_.size(), found ? 0 : longest_mark));
  return true;
}

}  // namespace outvote
