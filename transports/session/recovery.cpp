#include "transports/session/recovery.h"

#include <algorithm>

#include "transports/batch_progress.h"
#include "transports/failures.h"
#include "transports/session/window.h"

namespace outvote {
namespace {

using Sequel = UnexplainedDeath::Sequel;

/// An exchange counts its features, those from `from` on, from its own first case. The ones of a
/// case that it left half done are dropped.
void renumber(std::vector<Feature>& features, std::size_t from, std::size_t first_case,
              std::size_t end_case) {
  for (Feature& feature : std::span(features).subspan(from)) feature.case_index += first_case;
  while (features.size() > from && features.back().case_index >= end_case) features.pop_back();
}

class RecoveringImplementation final : public Implementation {
 public:
  RecoveringImplementation(const TransportConfig& config, OpenSession open,
                           const std::atomic<bool>* stop)
      : timeout_(config.timeout),
        recycle_after_(config.recycle_after),
        supervisor_(config, open, stop) {}

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    supervisor_.end_session_if_dead();
    BatchProgress batch(cases, options, out);
    while (batch.goes_on()) {
      // Cases that are sent singly are meant to meet one process.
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
        cases_left(), 1, options.singly ? 1 : std::min(window_.size(), batch.cases.size() - first));
    const std::span<const Case> cases = batch.cases.subspan(first, count);
    const std::size_t features_before = batch.out.features.size();
    const bool was_fresh = supervisor_.served() == 0;
    supervisor_.count_served(count);

    Exchange exchange =
        session.exchange(cases, options, scaled(timeout_, options.patience), batch.out);
    batch.settle();
    renumber(batch.out.features, features_before, first, batch.next());
    window_.adapt(exchange);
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
  Window window_;
};

}  // namespace

std::unique_ptr<Implementation> launch_sessions(const TransportConfig& config, OpenSession open,
                                                const std::atomic<bool>* stop) {
  return std::make_unique<RecoveringImplementation>(config, open, stop);
}

}  // namespace outvote
