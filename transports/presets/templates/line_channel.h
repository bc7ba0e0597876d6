#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "transports/process/child.h"
#include "transports/session/session.h"

namespace outvote::templates {

/// Lines of text to and from a child process. Used by one thread at a time.
class LineChannel {
 public:
  /// Says whether a line, without its end, is the one awaited. Any other goes to the log.
  using Listener = std::function<bool(std::string_view line)>;

  struct Limits {
    Duration time;
    const std::atomic<bool>* stop;
  };

  /// Throws an Error that gives the cause alone.
  explicit LineChannel(const TransportConfig& config);

  // These give the failure, if there is one: a crash, a timeout, or `absent` after a stop. The
  // process is then killed.

  /// Writes `text` and waits for the line that `listener` takes.
  std::optional<Answer> ask(std::string_view text, const Listener& listener, const Limits& limits);

  /// Writes `text` and waits until the process has read it.
  std::optional<Answer> tell(std::string_view text, const Limits& limits);

  /// Writes as much of `text` as there is room for.
  void mention(std::string_view text);

  /// Forgets the log, and the whole lines that have come unasked.
  void forget();

  std::string log() { return child_.log().tail(); }

  bool alive();

 private:
  std::optional<Answer> converse(std::string_view text, const Listener& listener,
                                 const Limits& limits);
  void wait(bool for_room, Duration limit);
  bool receive();
  /// Whether `listener`, which may be empty, took one.
  bool offer_lines(const Listener& listener);
  bool has_read_all();
  Answer fail(Status status, std::string reason);

  std::size_t output_limit_;
  Child child_;
  std::string inbox_;
  std::size_t scanned_ = 0;  ///< So much of `inbox_` holds no line end.
  bool input_open_ = true;
  bool output_open_ = true;
};

}  // namespace outvote::templates
