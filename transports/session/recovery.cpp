#include "transports/session/recovery.h"

#include <algorithm>

#include "transports/failures.h"
#include "transports/session/window.h"

namespace outvote {
namespace {

using Sequel = UnexplainedDeath::Sequel;

std::size_t count_steps(std::span<const Case> cases) {
  std::size_t count = 0;
  for (const Case& each : cases) count += each.step_count();
  return count;
}

/// An exchange counts its features, those from `from` on, from its own first case. The ones of a
/// case that it left half done are dropped.
void renumber(std::vector<Feature>& features, std::size_t from, std::size_t first_case,
              std::size_t end_case) {
  for (Feature& feature : std::span(features).subspan(from)) feature.case_index += first_case;
  while (features.size() > from && features.back().case_index >= end_case) features.pop_back();
}

/// A batch on its way to being answered.
struct Batch {
  std::span<const Case> cases;
  const BatchOptions& options;
  AnswerList& out;
  std::size_t next = 0;
  bool ended = false;
  /// A breakdown whose suspects are being run again.
  std::optional<UnexplainedDeath> inquiry;

  bool goes_on() const {
    return next < cases.size() && !ended && !options.stopped() && !out.full();
  }
};

class RecoveringImplementation final : public Implementation {
 public:
  RecoveringImplementation(const TransportConfig& config, OpenSession open,
                           const std::atomic<bool>* stop)
      : timeout_(config.timeout),
        recycle_after_(config.recycle_after),
        supervisor_(config, open, stop) {}

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    supervisor_.end_session_if_dead();
    Batch batch{cases, options, out};
    while (batch.goes_on()) {
      // Cases that are sent singly are meant to meet one process.
      if (cases_left() == 0 && !options.singly && !options.continues) supervisor_.end_session();
      if (Session* session = supervisor_.session(options)) {
        advance(batch, *session);
      } else if (!options.stopped()) {
        give_up(batch);
      }
    }
    if (!batch.inquiry) return;
    batch.inquiry->sequel = Sequel::cut_short;
    out.deaths.push_back(std::move(*batch.inquiry));
  }

  std::string version() const override { return supervisor_.version(); }

 private:
  /// Until the process is due to be recycled.
  std::uint64_t cases_left() const {
    if (recycle_after_ == 0) return UINT64_MAX;
    return recycle_after_ - std::min(recycle_after_, supervisor_.served());
  }

  /// Makes one exchange and deals with how it ended.
  void advance(Batch& batch, Session& session) {
    BatchOptions options = batch.options;
    options.singly = options.singly || batch.inquiry;
    const std::size_t first = batch.next;
    const std::size_t count = std::clamp<std::uint64_t>(
        cases_left(), 1, options.singly ? 1 : std::min(window_.size(), batch.cases.size() - first));
    const std::span<const Case> cases = batch.cases.subspan(first, count);
    const std::size_t answers_before = batch.out.size();
    const std::size_t features_before = batch.out.features.size();
    const bool was_fresh = supervisor_.served() == 0;
    supervisor_.count_served(count);

    Exchange exchange =
        session.exchange(cases, options, scaled(timeout_, options.patience), batch.out);
    batch.next += exchange.cases;
    renumber(batch.out.features, features_before, first, batch.next);
    window_.adapt(exchange);
    if (!exchange.breakdown && exchange.cases == count) {
      if (batch.options.singly) batch.out.set_last_log(session.log());
      if (batch.inquiry && batch.next >= batch.inquiry->end_case) {
        close_inquiry(batch, Sequel::answered);
      }
      return;
    }

    const std::size_t whole_answers = answers_before + count_steps(cases.first(exchange.cases));
    if (exchange.breakdown || options.stopped()) supervisor_.end_session();
    if (exchange.breakdown && !options.stopped()) {
      Breakdown& breakdown = *exchange.breakdown;
      // Earlier cases may have left the process in a state in which any case would kill it.
      const bool alone = was_fresh && exchange.cases == 0;
      const bool timed_out = breakdown.failure.status == Status::timeout;
      if (breakdown.pinned && (alone || timed_out || batch.options.singly)) {
        charge(batch, breakdown.failure, whole_answers);
        return;
      }
      if (!batch.inquiry) {
        batch.inquiry = {batch.next, first + breakdown.end_case, std::move(breakdown.failure)};
      }
    }
    batch.out.truncate(whole_answers);
  }

  /// Charges the step in flight. The answers of its case begin at `first_answer`.
  static void charge(Batch& batch, const Answer& failure, std::size_t first_answer) {
    batch.out.add(failure.view());
    const std::size_t end = first_answer + batch.cases[batch.next].step_count();
    while (batch.out.size() < end) batch.out.add(Status::absent, "an earlier step failed");
    ++batch.next;
    // A timeout is no account of an earlier crash.
    if (batch.inquiry && batch.inquiry->failure.status == Status::crash &&
        failure.status == Status::timeout) {
      close_inquiry(batch, Sequel::cut_short);
    }
    batch.inquiry.reset();
    batch.ended = failure.status == Status::timeout;
  }

  static void close_inquiry(Batch& batch, Sequel sequel) {
    if (!batch.inquiry) return;
    batch.inquiry->sequel = sequel;
    batch.out.deaths.push_back(std::move(*batch.inquiry));
    batch.inquiry.reset();
  }

  void give_up(Batch& batch) const {
    AnswerView absence = supervisor_.absence().view();
    for (; batch.next < batch.cases.size() && !batch.out.full(); ++batch.next) {
      for (std::size_t i = 0; i < batch.cases[batch.next].step_count(); ++i) {
        batch.out.add(absence);
        absence.log = {};  // Once a batch is enough.
      }
    }
    close_inquiry(batch, Sequel::gone);
  }

  Duration timeout_;
  std::uint64_t recycle_after_;
  Supervisor supervisor_;
  Window window_;
};

}  // namespace

std::unique_ptr<Implementation> launch_sessions(const TransportConfig& config, OpenSession open,
                                                const std::atomic<bool>* stop) {
  return std::make_unique<RecoveringImplementation>(config, open, stop);
}

}  // namespace outvote
