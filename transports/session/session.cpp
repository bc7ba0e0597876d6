#include "transports/session/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <thread>

#include "core/model/backoff.h"
#include "transports/batch_progress.h"
#include "transports/failures.h"

namespace outvote {
namespace {

using Sequel = UnexplainedDeath::Sequel;

/// Keeps one session going: opens it, greets it with `init`, and replaces it when asked.
class Supervisor {
 public:
  /// Throws LaunchError. `config` must outlive it.
  Supervisor(const TransportConfig& config, OpenSession open, const std::atomic<bool>* stop);

  /// The session, restarted if there is none. Null if stopped, or if it cannot be restarted: then
  /// `absence` says why, and calls cost nothing until the next try is due.
  Session* session(const BatchOptions& options);

  void end_session();
  void end_session_if_dead();

  /// How many cases the session's process has been given.
  std::uint64_t served() const { return served_; }
  void count_served(std::size_t cases) { served_ += cases; }

  const Answer& absence() const { return absence_; }
  const std::string& version() const { return version_; }

 private:
  /// On failure, leaves the cause and the log in `absence_`.
  bool start(const std::atomic<bool>* stop);
  Answer ask(Verb verb, const std::atomic<bool>* stop);
  bool treats_init_as_run(const Answer& refusal, const std::atomic<bool>* stop);
  void restart(const BatchOptions& options);

  const TransportConfig& config_;
  OpenSession open_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<Session> renewed_;  ///< Has a fresh process, which is yet to be greeted.
  std::uint64_t served_ = 0;
  std::string version_;
  Answer absence_;
  Backoff backoff_;
};

constexpr int tries_before_absent = 3;

/// An adapter that takes `init` for `run` answers with some value, which need not be text.
std::string version_in(BytesView reply) {
  constexpr std::size_t longest = 200;
  reply = reply.substr(0, reply.find_first_of("\r\n"));
  const bool has_control = std::ranges::any_of(reply, [](unsigned char c) { return c < ' '; });
  return reply.size() > longest || has_control || !is_utf8(reply) ? "" : std::string(reply);
}

std::string explain_failed_init(const Answer& answer, const TransportConfig& config) {
  switch (answer.status) {
    case Status::error:
      return "it refused `init`" +
             (answer.value.empty() ? "" : ": " + answer.value.substr(0, 2000));
    case Status::timeout: {
      const bool piped = std::holds_alternative<PipeConfig>(config.kind);
      return fmt::format("`init` got {}{}", timeout_reason(config.start_timeout, "start_timeout"),
                         piped ? "; does it flush its replies, and is `framing` right?" : "");
    }
    case Status::crash:
      return answer.value + ", before answering `init`";
    default:
      return answer.value;
  }
}

Supervisor::Supervisor(const TransportConfig& config, OpenSession open,
                       const std::atomic<bool>* stop)
    : config_(config), open_(std::move(open)) {
  if (!start(stop)) throw launch_error(config_, absence_.value, absence_.log);
}

Session* Supervisor::session(const BatchOptions& options) {
  if (!session_ && backoff_.is_due()) restart(options);
  return session_.get();
}

void Supervisor::end_session() {
  if (session_ && session_->renew()) renewed_ = std::move(session_);
  session_.reset();
}

void Supervisor::end_session_if_dead() {
  if (session_ && !session_->alive()) end_session();
}

bool Supervisor::start(const std::atomic<bool>* stop) {
  Answer reply;
  try {
    session_ = renewed_ ? std::move(renewed_) : open_(config_);
    served_ = 0;
    reply = ask(Verb::init, stop);
    if (reply.status == Status::ok) version_ = version_in(reply.value);
    if (reply.status == Status::ok || reply.status == Status::skip) return true;
    if (reply.status == Status::error && treats_init_as_run(reply, stop)) return true;
  } catch (const Error& error) {
    reply = {Status::absent, error.what()};
  }
  session_.reset();
  absence_ = {Status::absent, explain_failed_init(reply, config_), reply.log};
  return false;
}

Answer Supervisor::ask(Verb verb, const std::atomic<bool>* stop) {
  const Case request{.steps = {Step{verb}}};
  AnswerList answers;
  const Exchange exchange =
      session_->exchange({&request, 1}, {.stop = stop}, config_.start_timeout, answers);
  session_->take_sanitizer_report();  // One from starting up is about no case.
  if (exchange.breakdown) return exchange.breakdown->failure;
  if (answers.empty()) return {Status::absent, "interrupted"};
  return Answer::copy_of(answers[0]);
}

// An adapter that never looks at the verb has only refused the empty input. It gives itself away
// by refusing `nop` and an empty `run` in the same words.
bool Supervisor::treats_init_as_run(const Answer& refusal, const std::atomic<bool>* stop) {
  return ask(Verb::nop, stop) == refusal && ask(Verb::run, stop) == refusal;
}

void Supervisor::restart(const BatchOptions& options) {
  const Clock::time_point began = Clock::now();
  const int tries = backoff_.is_failing() ? 1 : tries_before_absent;
  for (int tried = 0; tried < tries && Clock::now() - began < config_.start_timeout; ++tried) {
    if (tried > 0) std::this_thread::sleep_for(2 * longest_wait);
    if (start(options.stop)) return backoff_.note_success();
    if (options.stopped()) return;
  }
  absence_.value.insert(0, "cannot be restarted: ");
  backoff_.note_failure(began);
}

/// How many cases to ask for in one exchange: as many as can be, short of wasting work.
class ExchangeSize {
 public:
  std::size_t cases() const { return std::min(fitting_, affordable_); }

  void adapt(const Exchange& exchange) {
    // Answers that were asked for but do not fit in the list are wasted.
    if (exchange.cases > 0) {
      const std::size_t bytes_per_case = exchange.bytes / exchange.cases + 1;
      fitting_ = std::max<std::size_t>(1, AnswerList::full_size / 2 / bytes_per_case);
    }
    calm_ += static_cast<double>(exchange.cases);
    // A case that dies alone is mostly a suspect being run again, so it is not counted twice.
    if (exchange.breakdown && exchange.breakdown->end_case > 1) {
      gap_ = std::max(1.0, gap_ == 0 ? calm_ : gap_ + (calm_ - gap_) / 4);
      calm_ = 0;
      reruns_ = !exchange.breakdown->pinned;
    }
    if (gap_ == 0) return;
    // A breakdown wastes the requests behind it. Unless it is pinned, half of the exchange is also
    // run again singly. The square root balances those round trips against the exchanges' own.
    const double gap = std::max(gap_, calm_);
    affordable_ = least + static_cast<std::size_t>(reruns_ ? std::sqrt(2 * gap) : 2 * gap);
  }

 private:
  static constexpr std::size_t least = 8;

  std::size_t fitting_ = std::numeric_limits<std::size_t>::max();
  std::size_t affordable_ = std::numeric_limits<std::size_t>::max();
  double calm_ = 0;  ///< Cases since the last breakdown.
  double gap_ = 0;   ///< The running mean of cases between breakdowns; 0 before the first.
  bool reruns_ = false;
};

/// An exchange counts its features, those from `from` on, from its own first case. The ones of a
/// case that it left half done are dropped.
void renumber(std::vector<Feature>& features, std::size_t from, std::size_t first_case,
              std::size_t end_case) {
  for (Feature& feature : std::span(features).subspan(from)) feature.case_index += first_case;
  while (features.size() > from && features.back().case_index >= end_case) features.pop_back();
}

/// Turns an exchange in which a sanitizer reported into a breakdown. The process may have lived on,
/// and any case that it was given may be the cause, so their answers are taken back. A case that
/// was alone loses only its last. `out` held `first_answer` answers before the exchange.
void break_at_report(Exchange& exchange, bool alone, std::string log, std::size_t first_answer,
                     AnswerList& out) {
  if (exchange.cases == 0) return;  // It died or was stopped in its first case.
  const std::size_t end_case = exchange.breakdown ? exchange.breakdown->end_case : exchange.cases;
  out.truncate(alone ? out.size() - 1 : first_answer);
  exchange = {
      .breakdown = {{{Status::crash, Bytes(sanitizer_reason), std::move(log)}, end_case, alone}}};
}

class RecoveringImplementation final : public Implementation {
 public:
  RecoveringImplementation(const TransportConfig& config, OpenSession open,
                           const std::atomic<bool>* stop)
      : timeout_(config.timeout),
        recycle_after_(config.recycle_after),
        supervisor_(config, std::move(open), stop) {}

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    supervisor_.end_session_if_dead();
    BatchProgress batch(cases, options, out);
    while (batch.goes_on()) {
      // No recycling for cases that are sent singly or continue a sequence: they need the state
      // that the earlier ones left in the process.
      if (cases_left() == 0 && !options.singly && !options.continues) supervisor_.end_session();
      if (Session* session = supervisor_.session(options)) {
        advance(batch, *session);
      } else if (!options.stopped()) {
        batch.give_up(supervisor_.absence().view());
      }
    }
    batch.close_inquiry(Sequel::cut_short);
  }

  std::string version() const override { return supervisor_.version(); }

 private:
  std::uint64_t cases_left() const {
    return cases_until_recycling(recycle_after_, supervisor_.served());
  }

  /// Makes one exchange and deals with how it ended.
  void advance(BatchProgress& batch, Session& session) {
    BatchOptions options = batch.options;
    options.singly = options.singly || batch.in_inquiry();
    const std::size_t first = batch.next();
    const std::size_t count = std::clamp<std::uint64_t>(
        cases_left(), 1,
        options.singly ? 1 : std::min(exchange_size_.cases(), batch.cases.size() - first));
    const std::span<const Case> cases = batch.cases.subspan(first, count);
    const std::size_t features_before = batch.out.features.size();
    const std::size_t answers_before = batch.out.size();
    const bool was_fresh = supervisor_.served() == 0;
    supervisor_.count_served(count);

    Exchange exchange =
        session.exchange(cases, options, scaled(timeout_, options.patience), batch.out);
    if (session.take_sanitizer_report()) {
      break_at_report(exchange, count == 1, session.log(), answers_before, batch.out);
    }
    batch.settle();
    renumber(batch.out.features, features_before, first, batch.next());
    exchange_size_.adapt(exchange);
    if (!exchange.breakdown && exchange.cases == count) {
      if (batch.options.singly) batch.out.set_last_log(session.log());
      if (!batch.has_suspects()) batch.close_inquiry(Sequel::answered);
      return;
    }

    if (exchange.breakdown || options.stopped()) supervisor_.end_session();
    if (exchange.breakdown && !options.stopped()) {
      Breakdown& breakdown = *exchange.breakdown;
      // Earlier cases may have left the process in a state in which any case would kill it.
      const bool alone = was_fresh && exchange.cases == 0;
      const bool timed_out = breakdown.failure.status == Status::timeout;
      if (breakdown.pinned && (alone || timed_out || batch.options.singly)) {
        batch.charge(breakdown.failure.view());
        return;
      }
      batch.open_inquiry(first + breakdown.end_case, std::move(breakdown.failure),
                         BatchProgress::Evidence::death_seen);
    }
    batch.rewind_case();
  }

  Duration timeout_;
  std::uint64_t recycle_after_;
  Supervisor supervisor_;
  ExchangeSize exchange_size_;
};

}  // namespace

std::unique_ptr<Implementation> launch_sessions(const TransportConfig& config, OpenSession open,
                                                const std::atomic<bool>* stop) {
  return std::make_unique<RecoveringImplementation>(config, std::move(open), stop);
}

}  // namespace outvote
