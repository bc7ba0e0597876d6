// The part of Client that speaks a preset of JSON messages.

#include <fmt/core.h>

#include <algorithm>

#include "core/model/error.h"
#include "transports/http/client.h"
#include "transports/presets/templates/protocol.h"

namespace outvote::http {
namespace {

using Kind = Failure::Kind;
using Id = templates::ReplyRules::Id;

constexpr std::size_t longest_body_excerpt = 4096;

/// Many JSON-RPC servers give their errors a status such as 404 or 500. A body that shows itself
/// to be the reply outranks that; a page from a proxy or a framework does not.
bool outranks_status(int code, Id id) {
  if (code == 401 || code == 403 || code == 407 || code == 429 || code == 503) return false;
  return id == Id::same || (id == Id::null && code == 500);
}

}  // namespace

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
    return Answer{Status::crash, "its reply " + lack, body.substr(0, longest_body_excerpt)};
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
