#pragma once

#include <memory>
#include <vector>

#include "core/model/implementation.h"
#include "transports/http/client.h"
#include "transports/http/server.h"

namespace outvote::http {

/// Answers cases through one connection, and decides who is to blame for a failure.
///
/// A case is charged only if it was the one request in flight, from any instance, to a server that
/// was known to work. After any other failure the cases in doubt are sent again in that way.
///
/// The config must outlive it.
class Instance : public Implementation {
 public:
  /// Throws a LaunchError unless the server is, or gets, ready.
  Instance(const TransportConfig& config, std::shared_ptr<Server> server,
           const std::atomic<bool>* stop);

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override;
  std::string version() const override { return client_.version(); }

 private:
  struct Batch;

  std::optional<Failure> greet(const std::atomic<bool>* stop);
  bool ensure_ready(Batch& batch);

  /// Sends cases until a request fails, and gives the number of cases that this leaves in doubt.
  std::size_t run_ahead(Batch& batch);
  /// Charges `failure` of the request for the cases before `end` if it can, or else counts them.
  std::size_t sort_out(Batch& batch, const Failure& failure, std::size_t end, bool alone);
  std::span<const Case> gather(std::span<const Case> cases);
  void adapt_request_size(Duration taken, Duration limit);

  void rerun(Batch& batch, std::size_t suspects);
  void run_alone(Batch& batch);
  std::optional<Failure> send_steps(Batch& batch);

  /// Ends the current case with the answer that `failure` amounts to.
  void charge(Batch& batch, const Failure& failure);

  const TransportConfig& config_;
  const bool batched_;
  std::shared_ptr<Server> server_;
  Client client_;
  std::vector<StepView> steps_;    ///< Of the request being sent.
  bool connection_lost_ = false;   ///< That is how the last request with suspects failed.
  std::size_t request_size_ = 16;  ///< Cases in a batched request.
};

}  // namespace outvote::http
