#include "transports/presets/templates/lines.h"

#include <fmt/core.h>

#include "transports/failures.h"
#include "transports/presets/presets.h"
#include "transports/presets/templates/line_channel.h"
#include "transports/presets/templates/protocol.h"

namespace outvote::templates {
namespace {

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
    if (const auto& farewell = protocol_->script().farewell) channel_.mention(*farewell + "\n");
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
