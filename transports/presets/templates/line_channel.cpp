#include "transports/presets/templates/line_channel.h"

#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>

#include "transports/failures.h"
#include "transports/process/system.h"
#include "transports/waiting.h"

namespace outvote::templates {
namespace {

using namespace std::chrono_literals;

}  // namespace

LineChannel::LineChannel(const TransportConfig& config)
    : output_limit_(config.output_limit),
      child_(ChildSpec::of(std::get<PipeConfig>(config.kind).command, config)
                 .with_pipes(/*input=*/true, /*output=*/true, /*errors=*/false)) {}

std::optional<Answer> LineChannel::ask(std::string_view text, const Listener& listener,
                                       const Limits& limits) {
  return converse(text, listener, limits);
}

std::optional<Answer> LineChannel::tell(std::string_view text, const Limits& limits) {
  return converse(text, {}, limits);
}

void LineChannel::mention(std::string_view text) {
  if (alive()) child_.input().write_some(text);
}

void LineChannel::forget() {
  receive();
  offer_lines({});
  child_.log().clear();
}

bool LineChannel::alive() {
  return input_open_ && output_open_ && !child_.wait();
}

std::optional<Answer> LineChannel::converse(std::string_view text, const Listener& listener,
                                            const Limits& limits) {
  Clock::time_point deadline = Clock::now() + limits.time;
  bool heard = false;
  while (!is_stopped(limits.stop)) {
    if (!text.empty() && input_open_) {
      const std::optional<std::size_t> count = child_.input().write_some(text);
      input_open_ = count.has_value();
      text.remove_prefix(count.value_or(0));
    }
    // The rest of a request must go out even after an early reply, or it would begin the next.
    if (heard && (text.empty() || !input_open_)) return std::nullopt;
    // No event says that a pipe has been emptied.
    wait(!text.empty(), listener ? longest_wait : 1ms);
    // These come before the reading, so that a late look of ours never costs the child its reply.
    const Clock::time_point now = Clock::now();
    const std::optional<Exit> exit = child_.wait();
    const bool received = receive();
    heard = offer_lines(heard ? Listener() : listener) || heard;
    if (text.empty() && (listener ? heard : has_read_all())) return std::nullopt;

    if (inbox_.size() > output_limit_)
      return fail(Status::crash, output_limit_reason(output_limit_));
    if (exit && (!received || now >= deadline)) return fail(Status::crash, exit->describe());
    if (now < deadline) {
      if (!input_open_ || !output_open_) deadline = std::min(deadline, now + time_to_exit);
    } else if (input_open_ && output_open_) {
      return fail(Status::timeout, timeout_reason(limits.time));
    } else {
      return fail(Status::crash,
                  output_open_ ? "closed its standard input" : "closed its standard output");
    }
  }
  return fail(Status::absent, "interrupted");
}

void LineChannel::wait(bool for_room, Duration limit) {
  std::array<pollfd, 3> events = {{{for_room && input_open_ ? child_.input().get() : -1, POLLOUT},
                                   {output_open_ ? child_.output().get() : -1, POLLIN},
                                   {child_.exit_notice().get(), POLLIN}}};
  poll(events.data(), events.size(), static_cast<int>(limit / 1ms));
}

/// Whether anything came.
bool LineChannel::receive() {
  std::array<char, pipe_capacity> buffer;
  const std::optional<std::size_t> count = child_.output().read_some(buffer);
  output_open_ = count.has_value();
  inbox_.append(buffer.data(), count.value_or(0));
  return count > 0U;
}

bool LineChannel::offer_lines(const Listener& listener) {
  std::size_t start = 0;
  bool taken = false;
  while (!taken) {
    const std::size_t end = inbox_.find('\n', scanned_);
    // A line past the limit stays, however it was cut into reads, and so ends the exchange.
    if (end == std::string::npos || end - start > output_limit_) {
      scanned_ = std::min(end, inbox_.size());
      break;
    }
    const std::string_view line = std::string_view(inbox_).substr(start, end + 1 - start);
    taken = listener && listener(line.substr(0, line.size() - 1));
    if (!taken) child_.log().append(line);
    start = scanned_ = end + 1;
  }
  inbox_.erase(0, start);
  scanned_ -= start;
  return taken;
}

bool LineChannel::has_read_all() {
  int unread = 0;
  return ioctl(child_.input().get(), FIONREAD, &unread) != 0 || unread == 0;
}

Answer LineChannel::fail(Status status, std::string reason) {
  child_.kill();
  std::string log = child_.log().tail();
  if (inbox_.size() <= Tail::capacity) log += inbox_;  // Last words often lack a line end.
  return {status, std::move(reason), std::move(log)};
}

}  // namespace outvote::templates
