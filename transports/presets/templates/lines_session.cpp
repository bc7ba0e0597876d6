#include "transports/presets/templates/lines_session.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "transports/failures.h"
#include "transports/presets/presets.h"
#include "transports/presets/templates/protocol.h"
#include "transports/process/child.h"
#include "transports/process/system.h"
#include "transports/session/session.h"
#include "transports/waiting.h"

namespace outvote::templates {
namespace {

using namespace std::chrono_literals;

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

  // These give the failure, if there is one: a crash, a timeout, or `absent` after a stop or
  // past the output limit. The process is then killed.

  /// Writes `text` and waits for the line that `listener` takes.
  std::optional<Answer> ask(std::string_view text, const Listener& listener, const Limits& limits);

  /// Writes `text` and waits until the process has read it.
  std::optional<Answer> tell(std::string_view text, const Limits& limits);

  /// Writes as much of `text` as there is room for.
  void try_write(std::string_view text);

  /// Forgets the log, and the whole lines that have come unasked.
  void forget();

  std::string log() { return child_.log().tail(); }
  bool take_sanitizer_report() { return child_.log().take_sanitizer_report(); }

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

void LineChannel::try_write(std::string_view text) {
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
      return fail(Status::absent, output_limit_reason(output_limit_));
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

/// Sends a request only after the last reply, as the tools that these programs were written for
/// do. So a failure is always that of the step in flight.
class LinesSession final : public Session {
 public:
  explicit LinesSession(const TransportConfig& config)
      : contract_(find_preset(config.preset)->contract),
        protocol_(protocol_of(config)),
        channel_(config) {}
  LinesSession(const LinesSession&) = delete;
  LinesSession& operator=(const LinesSession&) = delete;
  ~LinesSession() override {
    if (const auto& farewell = protocol_->script().farewell) channel_.try_write(*farewell + "\n");
  }

  Exchange exchange(std::span<const Case> cases, const BatchOptions& options, Duration timeout,
                    AnswerList& out) override {
    const LineChannel::Limits limits{timeout, options.stop};
    Exchange result;
    for (const Case& subject : cases) {
      for (std::size_t index = 0; index < subject.step_count(); ++index) {
        Answer answer = greeted_ ? answer_step(subject.step(index), limits) : greet(limits);
        if (options.stopped()) return result;
        if (failed(answer.status) || answer.status == Status::absent) {
          result.breakdown = {std::move(answer), result.cases + 1, /*pinned=*/true};
          return result;
        }
        result.bytes += answer.value.size();
        out.add(answer.view());
      }
      ++result.cases;
      if (out.full()) break;
    }
    return result;
  }

  std::string log() override { return channel_.log(); }
  bool take_sanitizer_report() override { return channel_.take_sanitizer_report(); }

  bool alive() override { return channel_.alive(); }

 private:
  /// What stands for `init`, the first step of every session.
  Answer greet(const LineChannel::Limits& limits) {
    greeted_ = true;
    const Script& script = protocol_->script();
    for (std::size_t index = 0; index < script.handshake.size(); ++index) {
      const auto listener = [&](std::string_view line) {
        return parse(line) && protocol_->hear_handshake(index, document_.root());
      };
      if (auto failure = channel_.ask(script.handshake[index] + "\n", listener, limits)) {
        return failed_greeting(
            *failure, fmt::format("answer message {} of the handshake", index + 1), limits);
      }
    }
    // With nothing to say, a space before the first request shows when the program has come up.
    // Else that request would be charged with its start, or with its failure to start.
    std::string text = script.greets() ? "" : " ";
    for (const std::string& message : script.notify) text += message + "\n";
    if (auto failure = text.empty() ? std::nullopt : channel_.tell(text, limits)) {
      return failed_greeting(*failure, "read its standard input", limits);
    }
    if (script.sample_is_valid) {
      request_ = protocol_->sample_request(id_);
      Answer answer = send_request(limits);
      if (failed(answer.status)) {
        answer = failed_greeting(answer, "answer a trivial request", limits);
        answer.value.append(". ").append(contract_);
        return answer;
      }
    }
    return {Status::ok, protocol_->version()};
  }

  static Answer failed_greeting(const Answer& failure, std::string_view task,
                                const LineChannel::Limits& limits) {
    const std::string cause = failure.status == Status::timeout
                                  ? timeout_reason(limits.time, "start_timeout")
                                  : failure.value;
    return {Status::absent, fmt::format("it did not {}: {}", task, cause), failure.log};
  }

  Answer answer_step(StepView step, const LineChannel::Limits& limits) {
    if (step.verb != Verb::run) return {Status::skip, "a preset of JSON messages has only `run`"};
    id_ = id_after(id_);
    if (Obstacle obstacle = protocol_->write_request(step.payload, id_, request_)) {
      return {Status::skip, "not sent: " + *obstacle};
    }
    return send_request(limits);
  }

  Answer send_request(const LineChannel::Limits& limits) {
    request_ += '\n';
    std::optional<Answer> answer;
    const auto listener = [&](std::string_view line) {
      if (parse(line)) {
        answer = protocol_->hear_reply(document_.root(), id_);
      } else if (document_.too_deep()) {
        answer = too_deep_reply();
      }
      return answer.has_value();
    };
    channel_.forget();
    if (auto failure = channel_.ask(request_, listener, limits)) return std::move(*failure);
    return std::move(*answer);
  }

  /// Python, for one, writes a bare NaN.
  bool parse(std::string_view line) { return document_.parse(line, json::Dialect::non_finite); }

  std::string_view contract_;
  std::unique_ptr<Protocol> protocol_;
  LineChannel channel_;
  json::Document document_;
  std::string request_;
  std::uint32_t id_ = first_id;
  bool greeted_ = false;
};

}  // namespace

std::unique_ptr<Session> open_lines_session(const TransportConfig& config) {
  return std::make_unique<LinesSession>(config);
}

}  // namespace outvote::templates
