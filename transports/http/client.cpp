#include "transports/http/client.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"
#include "core/model/marked_value.h"
#include "transports/failures.h"
#include "transports/framing/frames.h"
#include "transports/framing/reply_decoder.h"
#include "transports/presets/presets.h"

namespace outvote::http {
namespace {

using namespace std::chrono_literals;
using Kind = Failure::Kind;
using Id = templates::ReplyRules::Id;

constexpr int most_retries = 5;
constexpr Duration first_retry_delay = 50ms;
/// The part of a failing reply's body that is kept.
constexpr std::size_t longest_excerpt = 4096;

bool is_success(int code) {
  return code >= 200 && code < 300;
}

bool is_busy(int code) {
  return code == 429 || (code >= 502 && code <= 504);
}

std::string_view advice(int code) {
  if (code >= 300 && code < 400) return ": redirects are not followed, so give the final URL";
  if (code == 401 || code == 403 || code == 407) return ": check the credentials in `headers`";
  if (code == 404 || code == 405 || code == 410) return ": check the URL's path";
  if (code == 502 || code == 504) return ": a gateway got no answer; see `statuses`";
  if (code == 415) return ": check `content_type`";
  return "";
}

/// Many JSON-RPC servers give their errors a status such as 404 or 500. A body that shows itself
/// to be the reply outranks that; a page from a proxy or a framework does not.
bool outranks_status(int code, Id id) {
  if (code == 401 || code == 403 || code == 407 || code == 429 || code == 503) return false;
  return id == Id::same || (id == Id::null && code == 500);
}

}  // namespace

Client::Client(const TransportConfig& config, const Endpoint& endpoint)
    : config_(config),
      http_(std::get<HttpConfig>(config.kind)),
      endpoint_(endpoint),
      protocol_(protocol_of(config)) {}

void Client::use_port(int port) {
  if (!connection_ || connection_->port() != port) connection_.emplace(endpoint_, port);
}

void Client::disconnect() {
  if (connection_) connection_->close();
}

std::optional<Failure> Client::send(std::span<const StepView> steps, const Limits& limits,
                                    AnswerList& out, bool may_end_early) {
  Duration waited{};
  for (int retries = 0;; ++retries) {
    auto failure = protocol_       ? post_message(steps.front(), limits, out)
                   : http_.batched ? post_frames(steps, limits, out, may_end_early)
                                   : post_plain(steps.front().payload, limits, out);
    if (failure && steps.front().verb == Verb::run && lacks_only_this(*failure, limits)) {
      const Bytes words =
          failure->body.empty() ? fmt::format("HTTP {}", failure->status) : failure->body;
      add_reply(failure->status, Status::error, words, out);
      return std::nullopt;
    }
    if (!failure || failure->kind != Kind::busy) return failure;
    const Duration delay = std::max(failure->retry_after, first_retry_delay * (1 << retries));
    waited += delay;
    if (retries == most_retries || waited > config_.start_timeout) return failure;
    disconnect();
    if (!pause_for(delay, limits.stop)) return Failure{Kind::stopped, "stopped"};
  }
}

bool Client::lacks_only_this(const Failure& failure, const Limits& limits) {
  const bool not_found = failure.status == 404 || failure.status == 410;
  if (!not_found || failure.kind != Kind::misdirected || http_.batched) return false;
  AnswerList ignored;
  return !(protocol_ ? post_message({Verb::init, {}}, limits, ignored)
                     : post_plain(answered_input_.value_or(""), limits, ignored));
}

std::optional<Failure> Client::probe(const Limits& limits) {
  if (protocol_ && protocol_->script().greets()) return shake_hands(limits);
  if (http_.batched) return initialise(limits);
  if (answered_input_) {
    AnswerList ignored;
    const Bytes input = *answered_input_;
    return protocol_ ? post_message({Verb::run, input}, limits, ignored)
                     : post_plain(input, limits, ignored);
  }
  const auto skip_body = [](int, BytesView) { return false; };
  const Response response = connection_->send({"OPTIONS", {}, skip_body}, limits);
  if (response.failure) return response.failure;
  if (is_busy(response.status) && !http_.statuses.contains(response.status)) {
    return status_failure(response, {});
  }
  return std::nullopt;
}

std::optional<Failure> Client::initialise(const Limits& limits) {
  const StepView init{Verb::init, {}};
  AnswerList answers;
  if (auto failure = post_frames({&init, 1}, limits, answers, false)) return failure;
  if (answers[0].status == Status::error) {
    return Failure{Kind::misdirected, "it refused `init`", Bytes(answers[0].value)};
  }
  if (answers[0].status == Status::ok) version_ = answers[0].value;
  return std::nullopt;
}

Response Client::post(BytesView request, const Limits& limits, Bytes& body) {
  const auto receive = [&](int, BytesView piece) {
    body += piece;
    return body.size() <= config_.output_limit;
  };
  Response response = connection_->send({"POST", request, receive}, limits);
  if (!response.failure && map_status(response.status) && body.size() > config_.output_limit) {
    response.failure = Failure{Kind::unreadable, output_limit_reason(config_.output_limit)};
  }
  return response;
}

std::optional<Failure> Client::post_plain(BytesView input, const Limits& limits, AnswerList& out) {
  Bytes body;
  const Response response = post(input, limits, body);
  if (response.failure) return response.failure;
  const std::optional<Status> status = map_status(response.status);
  if (!status) return status_failure(response, body);
  if (!answered_input_ || input.size() < answered_input_->size()) answered_input_ = input;
  // A refusal without a word would leave a report with nothing to show.
  if (body.empty() && status != Status::ok) body = fmt::format("HTTP {}", response.status);
  add_reply(response.status, *status, body, out);
  return std::nullopt;
}

std::optional<Failure> Client::post_frames(std::span<const StepView> steps, const Limits& limits,
                                           AnswerList& out, bool may_end_early) {
  const std::uint32_t first_id = next_id_;
  Bytes frames;
  for (const StepView& step : steps) append_request(frames, Framing::binary, next_id_++, step);

  ReplyDecoder decoder(Framing::binary, config_.output_limit);
  std::size_t replies = 0;
  std::optional<Failure> violation;
  Bytes excerpt;
  const auto receive = [&](int code, BytesView piece) {
    if (!is_success(code)) return excerpt.append(piece).size() < longest_excerpt;
    decoder.feed(piece);
    const std::size_t earlier_replies = replies;
    while (replies < steps.size()) {
      const Decoded next = decoder.next(first_id + static_cast<std::uint32_t>(replies));
      if (next.kind == Decoded::Kind::violation) {
        violation = {failed(next.status) ? Kind::faulty : Kind::unreadable, Bytes(next.text)};
      }
      if (next.kind != Decoded::Kind::reply) break;
      add_answer(next.status, next.text, steps[replies++].verb, out);
    }
    if (replies > earlier_replies) connection_->extend(limits);
    if (replies == steps.size()) return decoder.pending().empty();
    return !violation && !(may_end_early && replies > 0 && out.full());
  };
  const Response response = connection_->send({"POST", frames, receive}, limits);

  if (replies == steps.size()) return std::nullopt;
  if (response.failure) return response.failure;
  if (violation) return violation;
  if (!is_success(response.status)) return status_failure(response, excerpt);
  if (may_end_early && replies > 0 && out.full()) return std::nullopt;
  return Failure{Kind::faulty, "its reply lacks a frame for each request"};
}

std::optional<Status> Client::map_status(int code) const {
  if (const auto own = http_.statuses.find(code); own != http_.statuses.end()) {
    return own->second <= Status::skip ? std::optional(own->second) : std::nullopt;
  }
  if (is_success(code)) return Status::ok;
  if (code == 400 || code == 422) return Status::error;
  if (code == 413 || code == 501) return Status::skip;
  // Where statuses are compared, any that speaks of the input and not of the set-up is a refusal.
  const bool is_refusal = code / 100 == 4 && code != 408 && !is_busy(code) && advice(code).empty();
  if (http_.states_status && is_refusal) return Status::error;
  return std::nullopt;
}

Failure Client::status_failure(const Response& response, BytesView body) const {
  const int code = response.status;
  Kind kind = Kind::misdirected;
  if (const auto own = http_.statuses.find(code); own != http_.statuses.end()) {
    if (own->second == Status::crash) kind = Kind::faulty;
    if (own->second == Status::timeout) kind = Kind::timeout;
  } else if (is_busy(code)) {
    kind = Kind::busy;
  } else if (code >= 500 && code != 501) {
    kind = Kind::faulty;
  }
  return {kind, fmt::format("HTTP {}{}", code, advice(code)),
          Bytes(body.substr(0, longest_excerpt)), response.retry_after, code};
}

void Client::add_reply(int code, Status status, BytesView value, AnswerList& out) const {
  if (!http_.states_status || !answered(status)) return out.add(status, value);
  out.add(status, status_line(code).append(value));
}

void Client::add_answer(Status status, BytesView value, Verb verb, AnswerList& out) {
  const Stage stage = verb == Verb::compile ? Stage::compile : Stage::run;
  AnswerView answer = answer_in_reply(status, value);
  answer.stage = stage;
  out.add(answer);
}

// The rest speaks a preset of JSON messages.

std::optional<Failure> Client::shake_hands(const Limits& limits) {
  const templates::Script& script = protocol_->script();
  const std::size_t replied = script.handshake.size();
  for (std::size_t index = 0; index < replied + script.notify.size(); ++index) {
    Bytes body;
    const Response response = post(
        index < replied ? script.handshake[index] : script.notify[index - replied], limits, body);
    if (response.failure) return response.failure;
    if (map_status(response.status) != Status::ok) return status_failure(response, body);
    json::Document reply;
    try {
      if (index < replied && reply.parse(body)) protocol_->hear_handshake(index, reply.root());
    } catch (const Error& error) {
      return Failure{Kind::misdirected, error.what()};
    }
  }
  version_ = protocol_->version();
  return std::nullopt;
}

std::optional<Failure> Client::post_message(StepView step, const Limits& limits, AnswerList& out) {
  next_id_ = templates::id_after(std::max(next_id_, templates::first_id));
  std::string request;
  if (step.verb != Verb::run) {
    request = protocol_->sample_request(next_id_);
  } else if (const auto obstacle = protocol_->write_request(step.payload, next_id_, request)) {
    out.add(Status::skip, "not sent: " + *obstacle);
    return std::nullopt;
  }
  Bytes body;
  const Response response = post(request, limits, body);
  if (response.failure) return response.failure;
  const std::optional<Answer> answer = read_message(response.status, body);
  if (!answer) return status_failure(response, body);
  if (answer->status == Status::crash) {
    return Failure{Kind::faulty, answer->value, answer->log};
  }
  const bool is_smallest = !answered_input_ || step.payload.size() < answered_input_->size();
  if (step.verb == Verb::run && is_smallest) answered_input_ = step.payload;
  add_reply(response.status, answer->status, answer->value, out);
  return std::nullopt;
}

std::optional<Answer> Client::read_message(int code, const Bytes& body) const {
  const templates::ReplyRules& rules = protocol_->script().rules;
  const std::optional<Status> status = map_status(code);
  json::Document reply;
  const bool is_json = reply.parse(body, json::Dialect::non_finite);
  if (status == Status::ok) {
    if (!is_json && reply.too_deep()) return templates::too_deep_reply();
    if (auto answer = is_json ? protocol_->hear_reply(reply.root(), next_id_) : std::nullopt) {
      return answer;
    }
    const std::string lack = !is_json   ? "is not JSON"
                             : rules.id ? "has no mark, and not the id at " + rules.id->text()
                                        : "has no mark, and no result at " + rules.result.text();
    return Answer{Status::crash, "its reply " + lack, body.substr(0, longest_excerpt)};
  }
  if (is_json && !http_.statuses.contains(code) &&
      (status == Status::error ||
       outranks_status(code, rules.match(reply.root(), std::to_string(next_id_))))) {
    if (std::optional<Answer> marked = rules.read_marks(reply.root())) return marked;
  }
  if (!status) return std::nullopt;
  return Answer{*status, body.empty() ? fmt::format("HTTP {}", code) : body};
}

}  // namespace outvote::http
