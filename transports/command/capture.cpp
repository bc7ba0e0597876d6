#include "transports/command/capture.h"

#include <poll.h>

#include <algorithm>
#include <array>

#include "transports/process/system.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

constexpr std::size_t longest_error_text = std::size_t{16} << 10;

class Run {
 public:
  Run(const ChildSpec& spec, BytesView input, const CaptureLimits& limits)
      : child_(spec), input_(input), limits_(limits) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() { child_.kill(); }

  Capture finish() {
    result_.end = await_end();
    return std::move(result_);
  }

 private:
  Capture::End await_end() {
    const Clock::time_point deadline = Clock::now() + limits_.timeout;
    while (!is_stopped(limits_.stop)) {
      write_input();
      wait();
      const bool late = Clock::now() >= deadline;
      // All that a process wrote is in the pipes once it has exited, whoever still holds them.
      const std::optional<Exit> exit = child_.wait();
      if (exit) child_.kill();
      const bool more_output = read_output();
      const bool more_errors = read_errors();
      if (!limits_.cut_output && result_.output.size() > limits_.output_limit) {
        return Capture::End::too_much_output;
      }
      if (exit && (late || !(more_output || more_errors))) {
        result_.exit = *exit;
        return Capture::End::exited;
      }
      if (late) return Capture::End::timed_out;
    }
    return Capture::End::stopped;
  }

  void wait() {
    std::array<pollfd, 4> events = {{{child_.input().get(), POLLOUT},
                                     {child_.output().get(), POLLIN},
                                     {child_.errors().get(), POLLIN},
                                     {child_.exit_notice().get(), POLLIN}}};
    const int limit_ms = child_.exit_notice() ? longest_wait / std::chrono::milliseconds(1) : 1;
    poll(events.data(), events.size(), limit_ms);
  }

  void write_input() {
    if (!child_.input()) return;
    // A program is free to answer without reading all of its input.
    if (!input_.empty()) {
      input_.remove_prefix(child_.input().write_some(input_).value_or(input_.size()));
    }
    if (input_.empty()) child_.input().close();
  }

  BytesView read_from(Descriptor& pipe) {
    if (!pipe) return {};
    const auto count = pipe.read_some(buffer_);
    if (!count) pipe.close();
    return {buffer_.data(), count.value_or(0)};
  }

  /// Whether the buffer was filled, so that more may be waiting.
  bool read_output() {
    const BytesView bytes = read_from(child_.output());
    if (result_.output.size() <= limits_.output_limit) result_.output.append(bytes);
    return bytes.size() == buffer_.size();
  }

  bool read_errors() {
    const BytesView bytes = read_from(child_.errors());
    result_.first_errors.append(bytes.substr(0, longest_error_text - result_.first_errors.size()));
    result_.last_errors.append(bytes);
    return bytes.size() == buffer_.size();
  }

  Child child_;
  BytesView input_;
  const CaptureLimits& limits_;
  Capture result_;
  std::array<char, pipe_capacity> buffer_;
};

}  // namespace

Capture capture(const ChildSpec& spec, BytesView input, const CaptureLimits& limits) {
  return Run(spec, input, limits).finish();
}

}  // namespace outvote
