#include "transports/ffi/ffi.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include "transports/failures.h"
#include "transports/ffi/host_process.h"

namespace outvote {
namespace {

class FfiSession final : public Session {
 public:
  explicit FfiSession(const TransportConfig& config) : config_(config), host_(config) {}

  bool renew() override { return host_.fork_worker(); }

  Exchange exchange(std::span<const Case> cases, const BatchOptions& options, Duration timeout,
                    AnswerList& out) override {
    const bool loading = !std::exchange(greeted_, true);
    if (!loading) host_.log().clear();
    StepCursor cursor(cases);
    Exchange result;
    std::optional<Answer> failure;
    while (!cursor.done() && !failure && !options.stopped()) {
      start_round(cursor, options.coverage);
      failure = await_round(options, timeout);
      if (auto bad_reply = collect(cursor, result, out)) failure = std::move(bad_reply);
      if (out.full()) cursor.limit_to(cursor.cases_begun());
    }
    result.cases = cursor.cases_passed();
    if (!failure) return result;

    if (loading && !memory_.load_error().empty()) throw Error(memory_.load_error());
    host_.kill_worker();
    // A host that ends after its last reply has harmed no case.
    if (cursor.done()) return result;
    failure->log = host_.log().tail();
    const bool pinned = failure->status == Status::crash || memory_.reply_count() == seen_;
    result.breakdown = {std::move(*failure), result.cases + 1, pinned};
    return result;
  }

  std::string log() override { return host_.log().tail(); }

  bool alive() override { return !host_.worker_exit(); }

 private:
  void start_round(StepCursor cursor, bool coverage) {
    memory_.begin_round(coverage);
    for (; !cursor.done() && !memory_.round_is_full(); cursor.advance()) {
      memory_.add_request(cursor.step());
    }
    send(host_.bell().get(), "!", 1, MSG_NOSIGNAL);
  }

  /// Nothing if the round ended well or was stopped.
  std::optional<Answer> await_round(const BatchOptions& options, Duration timeout) {
    Clock::time_point deadline = Clock::now() + timeout;
    seen_ = 0;
    bool bell_open = true;
    while (!options.stopped()) {
      host_.await(!bell_open, longest_wait);
      const Clock::time_point now = Clock::now();
      std::array<char, 1> ring{};
      const auto count = host_.bell().read_some(ring);
      if (count == 1U) {
        host_.mark_loaded();
        break;
      }
      bell_open = count.has_value();
      if (const auto exit = host_.worker_exit()) return Answer{Status::crash, exit->describe()};

      // Watching the count from here spares the host a look at the clock for every case.
      if (const std::uint32_t replies = memory_.reply_count(); replies != seen_) {
        seen_ = replies;
        deadline = Clock::now() + timeout;
      } else if (now >= deadline) {
        host_.kill_worker();
        return Answer{Status::timeout, timeout_reason(timeout)};
      }
    }
    return std::nullopt;
  }

  /// Takes the round's replies, up to one that breaks the rules, for which it gives a crash.
  std::optional<Answer> collect(StepCursor& cursor, Exchange& result, AnswerList& out) {
    std::span<const ffi::FeatureRecord> features = memory_.features();
    const std::uint32_t replies = memory_.reply_count();
    for (std::uint32_t request = 0; request < replies; ++request) {
      const auto reply = memory_.next_reply();
      if (!reply) return Answer{Status::crash, "overwrote the memory of its host"};
      if (!reply->record.is_valid_reply(config_.output_limit)) return explain(reply->record);
      out.add(static_cast<Status>(reply->record.code), reply->bytes);
      result.bytes += reply->bytes.size();
      for (; !features.empty() && features[0].request == request; features = features.subspan(1)) {
        out.features.push_back({static_cast<std::uint32_t>(cursor.cases_passed()), features[0].id});
      }
      cursor.advance();
    }
    return std::nullopt;
  }

  Answer explain(ffi::Record reply) const {
    if (reply.size > config_.output_limit)
      return {Status::crash, output_limit_reason(config_.output_limit)};
    return {Status::crash, fmt::format("returned status {}, which is not 0, 1 or 2", reply.code)};
  }

  const TransportConfig& config_;
  ffi::HostProcess host_;
  ffi::SharedMemory& memory_ = host_.memory();
  std::uint32_t seen_ = 0;  ///< The round's replies when the time limit last started.
  bool greeted_ = false;
};

}  // namespace

std::unique_ptr<Session> open_ffi_session(const TransportConfig& config) {
  return std::make_unique<FfiSession>(config);
}

}  // namespace outvote
