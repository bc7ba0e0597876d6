#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "transports/process/descriptor.h"

namespace outvote {

/// The last few KiB of a text of any length.
class Tail {
 public:
  static constexpr std::size_t capacity = 4096;

  void append(std::string_view text);
  void clear() { text_.clear(); }

  /// Starts with "..." if the beginning was cut.
  std::string text() const;

 private:
  std::string text_;
};

/// Keeps the tail of what is written to a pipe. One thread, shared by all logs, empties the pipe
/// at all times, so the writer is never held up. Safe to use from several threads.
class Log {
 public:
  explicit Log(Descriptor reader);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  /// Includes all that was written before the call.
  std::string tail();

  /// Forgets all that was written before the call.
  void clear();

  /// Adds text that came by another way.
  void append(std::string_view text);

  /// Whether a sanitizer has reported a fault since the last call, however much was written after
  /// it.
  bool take_sanitizer_report();

 private:
  friend class LogReader;

  /// Whether a writer remains. The caller holds `mutex_`.
  bool drain();

  Descriptor reader_;
  std::mutex mutex_;
  Tail tail_;
  std::string unscanned_;  ///< The end of the last read, where a report may begin.
  bool sanitizer_reported_ = false;
};

}  // namespace outvote
