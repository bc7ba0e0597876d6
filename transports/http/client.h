#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/model/answer_list.h"
#include "core/model/case.h"
#include "transports/http/connection.h"
#include "transports/presets/templates/protocol.h"

namespace outvote::http {

/// Turns steps into requests and replies into answers, plain or batched. It retries a busy server
/// but blames nobody: what is no answer is a Failure.
///
/// Used by one thread at a time. The config and the endpoint must outlive it.
class Client {
 public:
  Client(const TransportConfig& config, const Endpoint& endpoint);

  /// Must come before the first request, and again if the server moves.
  void use_port(int port);
  void disconnect();

  /// One request, and more only if the server is busy. Appends an answer per step, up to a
  /// failure. Plain HTTP takes a single `run`, or an `init` for a request that stands for no case.
  /// Of several steps, it leaves the later ones without an answer or a failure if `out` fills up
  /// and `may_end_early`.
  std::optional<Failure> send(std::span<const StepView> steps, const Limits& limits,
                              AnswerList& out, bool may_end_early = false);

  /// Asks something that a working server answers: `init`, a handshake, or a plain input that it
  /// has answered before. Lacking that it sends OPTIONS, and any status but a busy one will do.
  std::optional<Failure> probe(const Limits& limits);

  const std::string& version() const { return version_; }

 private:
  std::optional<Failure> post_plain(BytesView input, const Limits& limits, AnswerList& out);
  std::optional<Failure> post_frames(std::span<const StepView> steps, const Limits& limits,
                                     AnswerList& out, bool may_end_early);
  /// Whether the failure is a 404 or 410 from a URL that still serves another request.
  bool lacks_only_this(const Failure& failure, const Limits& limits);
  std::optional<Failure> initialise(const Limits& limits);

  /// Gathers the reply's body in `body`. An answer past the output limit is a failure.
  Response post(BytesView request, const Limits& limits, Bytes& body);
  std::optional<Failure> post_message(StepView step, const Limits& limits, AnswerList& out);
  std::optional<Failure> shake_hands(const Limits& limits);
  /// Nothing if the reply is no answer.
  std::optional<Answer> read_message(int code, const Bytes& body) const;

  /// Nothing if the status is no answer.
  std::optional<Status> map_status(int code) const;
  Failure status_failure(const Response& response, BytesView body) const;
  /// The answer to one case that came with this HTTP status.
  void add_reply(int code, Status status, BytesView value, AnswerList& out) const;
  static void add_answer(Status status, BytesView value, Verb verb, AnswerList& out);

  const TransportConfig& config_;
  const HttpConfig& http_;
  const Endpoint& endpoint_;
  std::unique_ptr<templates::Protocol> protocol_;  ///< Null without a preset.
  std::optional<Connection> connection_;
  std::uint32_t next_id_ = 0;
  std::optional<Bytes> answered_input_;
  std::string version_;
};

}  // namespace outvote::http
