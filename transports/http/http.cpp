#include "transports/http/http.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "core/model/implementation.h"
#include "transports/batch_progress.h"
#include "transports/failures.h"
#include "transports/http/client.h"
#include "transports/http/server.h"

namespace outvote::http {
namespace {

using Kind = Failure::Kind;

constexpr std::size_t most_cases_in_request = 4096;
constexpr std::size_t most_bytes_in_request = std::size_t{512} << 10;

bool lost_connection(const Failure& failure) {
  return failure.kind == Kind::broken || failure.kind == Kind::unsent;
}

/// Whether sending the request again could show nothing new. A lost connection may have been stale,
/// and a process may have died of an earlier case.
bool is_conclusive(const Failure& failure) {
  return !lost_connection(failure) && failure.kind != Kind::unreachable;
}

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
  struct Batch : BatchProgress {
    Limits limits;
  };

  std::optional<Failure> greet(const std::atomic<bool>* stop);
  bool ensure_ready(Batch& batch);

  /// Sends cases until a request fails, and gives the number of cases that this leaves in doubt.
  std::size_t send_until_failure(Batch& batch);
  /// The request for the cases up to `end` has failed. Charges the case if there is no doubt about
  /// it, and gives 0. Otherwise gives the number of suspects.
  std::size_t charge_or_suspect(Batch& batch, const Failure& failure, std::size_t end, bool alone);
  std::span<const Case> gather(std::span<const Case> cases);
  void adapt_request_size(Duration taken, Duration limit);

  void rerun_suspects(Batch& batch, std::size_t suspects);
  void run_alone(Batch& batch);
  std::optional<Failure> send_steps(Batch& batch);
  /// One request. It has failed if a sanitizer reported meanwhile, even if the server lives on.
  std::optional<Failure> send(std::span<const StepView> steps, Batch& batch, bool may_end_early);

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

Instance::Instance(const TransportConfig& config, std::shared_ptr<Server> server,
                   const std::atomic<bool>* stop)
    : config_(config),
      batched_(std::get<HttpConfig>(config.kind).batched),
      server_(std::move(server)),
      client_(config, server_->endpoint()) {
  const Turn turn(server_->turns(), Turn::Mode::alone, stop);
  const auto failure = turn ? greet(stop) : Failure{Kind::stopped, "stopped"};
  client_.disconnect();
  if (failure) throw launch_error(config, failure->reason, failure->body);
}

std::optional<Failure> Instance::greet(const std::atomic<bool>* stop) {
  if (auto failure = server_->make_ready(client_, stop)) return failure;
  client_.use_port(server_->port());
  std::optional<Failure> failure;
  if (batched_) {
    failure = client_.probe({config_.start_timeout, stop});
  } else {
    // Only a POST shows a wrong path or wrong credentials.
    const StepView empty{Verb::init, {}};
    AnswerList ignored;
    failure = client_.send({&empty, 1}, {config_.timeout, stop}, ignored);
  }
  server_->process().take_sanitizer_report();  // It is about no case.
  if (!failure) return failure;
  server_->doubt();
  if (batched_ || failure->kind == Kind::misdirected || failure->kind == Kind::unreadable) {
    failure->reason = server_->endpoint().describe(server_->port()) + ": " + failure->reason;
    return failure;
  }
  // A server that fails on the empty input still joins the vote, where that becomes a finding.
  if (failure->kind == Kind::timeout) server_->kill();
  return server_->make_ready(client_, stop);
}

void Instance::answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) {
  Batch batch{{cases, options, out}, {scaled(config_.timeout, options.patience), options.stop}};
  while (batch.goes_on()) {
    if (options.singly || (batch.current().is_sequence() && !batched_)) {
      run_alone(batch);
    } else if (ensure_ready(batch)) {
      rerun_suspects(batch, send_until_failure(batch));
    }
  }
}

bool Instance::ensure_ready(Batch& batch) {
  if (!server_->is_doubted()) return true;
  const Turn turn(server_->turns(), Turn::Mode::alone, batch.limits.stop);
  if (!turn) return false;
  const auto outage = server_->make_ready(client_, batch.limits.stop);
  if (outage) batch.give_up({Status::absent, outage->reason});
  return !outage;
}

std::size_t Instance::send_until_failure(Batch& batch) {
  // Another instance's requests would disturb the state that a sequence builds up.
  const bool sequences = batch.current().is_sequence();
  const Turn turn(server_->turns(), sequences ? Turn::Mode::alone : Turn::Mode::together,
                  batch.limits.stop);
  if (!turn) return 0;
  client_.use_port(server_->port());

  std::size_t suspects = 0;
  while (!server_->is_doubted() && batch.goes_on() && batch.current().is_sequence() == sequences) {
    const std::size_t count = gather(batch.cases.subspan(batch.next())).size();
    const std::size_t end = batch.next() + count;
    const Clock::time_point start = Clock::now();
    const auto failure = send(steps_, batch, !sequences);
    batch.settle();
    if (!failure) {
      server_->count_served(count);
      adapt_request_size(Clock::now() - start, batch.limits.time);
      if (turn.wanted()) break;
      continue;
    }
    suspects = charge_or_suspect(batch, *failure, end, turn.undisturbed());
    break;
  }
  // A server may keep a thread for each open connection, so an idle one of ours could hold up
  // another instance's request.
  client_.disconnect();
  return suspects;
}

std::size_t Instance::charge_or_suspect(Batch& batch, const Failure& failure, std::size_t end,
                                        bool alone) {
  server_->doubt();
  batch.rewind_case();
  request_size_ = std::max<std::size_t>(1, (end - batch.next()) / 2);
  const bool is_clear = steps_.size() == 1 && alone && is_conclusive(failure);
  if (is_clear || failure.kind == Kind::busy) {
    charge(batch, failure);
    return 0;
  }
  if (failure.kind == Kind::timeout && alone) server_->kill();
  connection_lost_ = lost_connection(failure);
  if (connection_lost_) server_->process().exit_after_lost_connection();
  return end - batch.next();
}

std::span<const Case> Instance::gather(std::span<const Case> cases) {
  const std::size_t most = std::clamp<std::uint64_t>(
      server_->cases_left(), 1, batched_ ? std::min(request_size_, cases.size()) : 1);
  steps_.clear();
  std::size_t count = 0;
  for (std::size_t bytes = 0; count < most; ++count) {
    const Case& next = cases[count];
    bytes += next.input.size();
    const bool fits =
        bytes <= most_bytes_in_request && next.is_sequence() == cases[0].is_sequence();
    if (count > 0 && !fits) break;
    for (std::size_t step = 0; step < next.step_count(); ++step) steps_.push_back(next.step(step));
  }
  return cases.first(count);
}

void Instance::adapt_request_size(Duration taken, Duration limit) {
  // Most servers reply to a batch all at once, so a whole request must fit one case's time limit.
  if (taken > limit / 4) {
    request_size_ = std::max<std::size_t>(1, request_size_ / 2);
  } else if (taken < limit / 16 && steps_.size() >= request_size_) {
    request_size_ = std::min(most_cases_in_request, 2 * request_size_);
  }
}

void Instance::rerun_suspects(Batch& batch, std::size_t suspects) {
  if (suspects == 0) return;
  using Evidence = BatchProgress::Evidence;
  using Sequel = BatchProgress::Sequel;
  const std::size_t end = batch.next() + suspects;
  // The exit of a shared server may be the work of another instance's cases.
  const bool is_private = server_->endpoint().port == 0;
  if (const std::optional<Exit> exit = is_private ? server_->process().exit() : std::nullopt) {
    batch.open_inquiry(end, {Status::crash, exit->describe(), server_->process().log()},
                       Evidence::death_seen);
  } else {
    batch.open_inquiry(end, {Status::crash, "its connection was lost"},
                       connection_lost_ ? Evidence::connection_lost : Evidence::none);
  }
  while (batch.has_suspects()) {
    if (!batch.goes_on()) return batch.close_inquiry(Sequel::cut_short);
    run_alone(batch);
    if (server_->is_away()) return batch.close_inquiry(Sequel::gone);
  }
  batch.close_inquiry(Sequel::answered);
}

void Instance::run_alone(Batch& batch) {
  const Turn turn(server_->turns(), Turn::Mode::alone, batch.limits.stop);
  if (!turn) return;
  for (bool may_retry = !batch.options.singly;; may_retry = false) {
    const int earlier_starts = server_->starts();
    if (const auto outage = server_->make_ready(client_, batch.limits.stop)) {
      if (outage->kind != Kind::stopped) batch.fill_case({Status::absent, outage->reason});
      return;
    }
    const auto failure = send_steps(batch);
    if (!failure && !batch.options.singly) server_->count_served(1);
    if (!failure) return;
    server_->doubt();
    const bool was_fresh = server_->starts() != earlier_starts;
    if (is_conclusive(*failure) || was_fresh || !may_retry) return charge(batch, *failure);
    batch.rewind_case();
    server_->kill();
  }
}

std::optional<Failure> Instance::send_steps(Batch& batch) {
  client_.use_port(server_->port());
  server_->process().clear_log();
  const Case& subject = batch.current();
  for (std::size_t index = 0; index < subject.step_count(); ++index) {
    const StepView step = subject.step(index);
    // The steps after one that was left out would run in the wrong state.
    if (!batched_ && step.verb != Verb::run) break;
    auto failure = send({&step, 1}, batch, /*may_end_early=*/false);
    // Each step gets a new connection, so that a broken one is never merely an expired keep-alive.
    client_.disconnect();
    if (failure) return failure;
    if (batch.options.singly) batch.out.set_last_log(server_->process().log());
  }
  batch.fill_case(
      {Status::skip, "plain HTTP has only `run`; other verbs need framing = \"binary\""});
  return std::nullopt;
}

std::optional<Failure> Instance::send(std::span<const StepView> steps, Batch& batch,
                                      bool may_end_early) {
  const std::size_t answers_before = batch.out.size();
  auto failure = client_.send(steps, batch.limits, batch.out, may_end_early);
  if (failure || !server_->process().take_sanitizer_report()) return failure;
  batch.out.truncate(answers_before);
  failure = {Kind::faulty, Bytes(sanitizer_reason), server_->process().log()};
  server_->kill();  // UBSan reports each fault only once in a process.
  return failure;
}

void Instance::charge(Batch& batch, const Failure& failure) {
  if (failure.kind == Kind::stopped) return batch.rewind_case();
  Answer answer{Status::absent, failure.reason, failure.body};
  if (failure.kind == Kind::faulty || failure.kind == Kind::broken) answer.status = Status::crash;
  if (failure.kind == Kind::timeout) answer.status = Status::timeout;
  if (const auto exit = lost_connection(failure) ? server_->process().exit_after_lost_connection()
                                                 : std::nullopt) {
    answer = {Status::crash, exit->describe()};
  }
  if (failed(answer.status) && answer.log.empty()) answer.log = server_->process().log();
  if (batch.step_in_flight().verb == Verb::compile) answer.stage = Stage::compile;
  if (!failed(answer.status)) return batch.abandon_case(answer.view());
  if (answer.status == Status::timeout) server_->kill();
  batch.charge(answer.view());
}

class HttpLauncher : public Launcher {
 public:
  explicit HttpLauncher(TransportConfig config) : config_(std::move(config)) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    return std::make_unique<Instance>(config_, find_server(), stop);
  }

 private:
  Endpoint resolve() const {
    try {
      return Endpoint::resolve(config_);
    } catch (const Error& error) {
      throw launch_error(config_, error.what());
    }
  }

  std::shared_ptr<Server> find_server() {
    Endpoint endpoint = resolve();
    if (endpoint.port == 0) return std::make_shared<Server>(config_, std::move(endpoint));

    const std::lock_guard lock(mutex_);
    if (users_ == 0) shared_.emplace(config_, std::move(endpoint));
    ++users_;
    // Counted under the lock, so that a server has left its port before the next one starts.
    return {&*shared_, [this](Server*) { release(); }};
  }

  void release() {
    const std::lock_guard lock(mutex_);
    if (--users_ == 0) shared_.reset();
  }

  const TransportConfig config_;
  std::mutex mutex_;
  std::optional<Server> shared_;
  int users_ = 0;
};

}  // namespace
}  // namespace outvote::http

namespace outvote {

std::unique_ptr<Launcher> make_http_launcher(TransportConfig config) {
  return std::make_unique<http::HttpLauncher>(std::move(config));
}

}  // namespace outvote
