#include "transports/pipe/pipe.h"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <cstring>
#include <vector>

#include "core/model/error.h"
#include "transports/failures.h"
#include "transports/framing/frames.h"
#include "transports/framing/reply_decoder.h"
#include "transports/process/child.h"
#include "transports/process/system.h"

namespace outvote {
namespace {

// Ids are large, so that a log line such as "3 warnings" is never taken for a broken reply, and
// they stay below 2^31 for adapters that read them as an int.
constexpr std::uint32_t first_id = 1'000'000;
constexpr std::uint32_t last_id_to_start_at = 1'000'000'000;

/// The requests that are yet to be written to a pipe.
class Outbox {
 public:
  explicit Outbox(Framing framing) : framing_(framing) {}

  BytesView unsent() const { return {buffer_.data() + begin_, end_ - begin_}; }

  void mark_sent(std::size_t count) {
    begin_ += count;
    if (begin_ == end_) begin_ = end_ = 0;
  }

  /// A binary frame is put together in place, since this runs for every answer.
  void add(std::uint32_t id, StepView step) {
    if (framing_ == Framing::binary) {
      const auto header = FrameHeader::of(id, static_cast<std::uint32_t>(step.verb), step.payload);
      char* frame = extend(FrameHeader::size + step.payload.size());
      header.write(frame);
      step.payload.copy(frame + FrameHeader::size, step.payload.size());
      return;
    }
    line_.clear();
    append_request(line_, framing_, id, step);
    line_.copy(extend(line_.size()), line_.size());
  }

 private:
  char* extend(std::size_t size) {
    if (buffer_.size() < end_ + size) buffer_.resize(end_ + size);
    end_ += size;
    return buffer_.data() + end_ - size;
  }

  Framing framing_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Bytes line_;
};

namespace asio = boost::asio;
using Stream = asio::posix::stream_descriptor;

/// Watches a descriptor that belongs to the child.
class Watch {
 public:
  Watch(asio::io_context& context, const Descriptor& descriptor, Stream::wait_type event)
      : stream_(context), event_(event) {
    if (descriptor) stream_.assign(descriptor.get());
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { stream_.release(); }

  /// A wait that is still under way from an earlier call is kept, which saves system calls.
  void arm() {
    if (armed_ || !stream_.is_open()) return;
    armed_ = true;
    stream_.async_wait(event_, [this](const boost::system::error_code&) { armed_ = false; });
  }

  bool armed() const { return armed_; }

 private:
  Stream stream_;
  Stream::wait_type event_;
  bool armed_ = false;
};

/// Waits on a child's pipes and on its exit at once. The child must outlive it.
/// Used by one thread at a time.
class Waiter {
 public:
  struct Interest {
    bool output;  ///< The child has written something.
    bool input;   ///< There is room for more requests.
  };

  /// Throws Boost's system_error.
  explicit Waiter(Child& child)
      : child_(child),
        output_(context_, child.output(), Stream::wait_read),
        input_(context_, child.input(), Stream::wait_write),
        exit_(context_, child.exit_notice(), Stream::wait_read) {}

  /// Returns when something of interest has happened, the child has exited or `limit` has passed,
  /// and at times earlier. Says whether the child has exited.
  bool wait(Interest interest, Duration limit) {
    if (interest.output) output_.arm();
    if (interest.input) input_.arm();
    exit_.arm();
    context_.run_one_for(limit);
    // Where there is no exit notice it is never armed, and the child is asked every time.
    return !exit_.armed() && child_.wait().has_value();
  }

 private:
  Child& child_;
  asio::io_context context_{1};
  asio::executor_work_guard<asio::io_context::executor_type> work_{context_.get_executor()};
  Watch output_;
  Watch input_;
  Watch exit_;
};

/// How far an exchange has come.
struct Flow {
  StepCursor sending;
  StepCursor awaiting;
  bool singly;
  AnswerList& out;
  std::size_t in_flight = 0;
  std::size_t case_bytes = 0;  ///< In the replies to the unfinished case.
  Exchange result;

  /// Replies past this point are read and dropped, to bound memory.
  bool overflowed() const { return result.bytes >= AnswerList::full_size; }
};

class PipeSession final : public Session {
 public:
  PipeSession(const TransportConfig& config, const PipeConfig& pipe)
      : framing_(pipe.framing),
        child_(ChildSpec::of(pipe.command, config).with_pipes(/*input=*/true, /*output=*/true)),
        waiter_(child_),
        decoder_(pipe.framing, config.output_limit),
        outbox_(pipe.framing) {}

  Exchange exchange(std::span<const Case> cases, const BatchOptions& options, Duration timeout,
                    AnswerList& out) override {
    if (std::exchange(greeted_, true)) child_.log().clear();
    if (next_id_ > last_id_to_start_at) next_id_ = first_id;
    Flow flow{StepCursor(cases), StepCursor(cases), options.singly, out};
    Clock::time_point now = Clock::now();
    Clock::time_point deadline = now + timeout;

    while (!flow.awaiting.done() && !options.stopped()) {
      send(flow);
      const Waiter::Interest interest{output_open_, input_open_ && !unsent().empty()};
      const bool exited = waiter_.wait(interest, std::min<Duration>(longest_wait, deadline - now));
      // The clock is read first, so that a pause of the oracle's own is never the child's delay.
      now = Clock::now();
      const bool received = receive();
      const std::size_t in_flight_before = flow.in_flight;
      if (const std::optional<Decoded> violation = decode(flow)) {
        return break_down(flow, violation->status, std::string(violation->text));
      }

      if (flow.in_flight < in_flight_before) {
        deadline = Clock::now() + timeout;
      } else if (exited && (!received || now >= deadline)) {
        return break_down(flow, Status::crash, child_.wait()->describe());
      } else if (now >= deadline) {
        return time_out(flow, timeout);
      }
      // A closed pipe mostly means that the process is dying. If it lives on, it gets no longer.
      if (!output_open_ || !input_open_) deadline = std::min(deadline, now + time_to_exit);
    }
    return flow.result;
  }

  std::string log() override { return child_.log().tail(); }
  bool take_sanitizer_report() override { return child_.log().take_sanitizer_report(); }

  bool alive() override { return input_open_ && output_open_ && !child_.wait(); }

 private:
  BytesView unsent() const { return outbox_.unsent(); }

  /// Writes as much as the pipe takes.
  void send(Flow& flow) {
    while (true) {
      if (unsent().empty() || flow.in_flight == 0) fill_outbox(flow);
      if (unsent().empty() || !input_open_) return;
      const auto count = child_.input().write_some(unsent());
      input_open_ = count.has_value();
      outbox_.mark_sent(count.value_or(0));
      if (!unsent().empty()) return;
    }
  }

  void fill_outbox(Flow& flow) {
    while (!flow.sending.done() &&
           (flow.in_flight == 0 || (!flow.singly && unsent().size() < pipe_capacity))) {
      outbox_.add(next_id_++, flow.sending.step());
      flow.sending.advance();
      ++flow.in_flight;
    }
  }

  /// Whether anything came.
  bool receive() {
    const auto count = child_.output().read_some(decoder_.room(pipe_capacity));
    output_open_ = count.has_value();
    decoder_.commit(count.value_or(0));
    return count > 0U;
  }

  /// Takes the replies that have arrived. Gives the violation, if there is one.
  std::optional<Decoded> decode(Flow& flow) {
    while (flow.in_flight > 0) {
      const Decoded next = decoder_.next(next_id_ - flow.in_flight);
      switch (next.kind) {
        case Decoded::Kind::incomplete:
          return std::nullopt;
        case Decoded::Kind::violation:
          return next;
        case Decoded::Kind::log:
          child_.log().append(next.text);
          break;
        case Decoded::Kind::reply:
          take_reply(flow, next);
      }
    }
    return std::nullopt;
  }

  void take_reply(Flow& flow, const Decoded& reply) {
    --flow.in_flight;
    flow.awaiting.advance();
    if (flow.overflowed()) return;
    flow.out.add(answer_in_reply(reply.status, reply.text));
    flow.case_bytes += reply.text.size();
    if (flow.awaiting.cases_passed() == flow.result.cases) return;
    ++flow.result.cases;
    flow.result.bytes += std::exchange(flow.case_bytes, 0);
    if (flow.overflowed()) {
      flow.sending.limit_to(flow.sending.cases_begun());
      flow.awaiting.limit_to(flow.sending.cases_begun());
    }
  }

  Exchange time_out(Flow& flow, Duration timeout) {
    if (const auto exit = child_.wait()) return break_down(flow, Status::crash, exit->describe());
    if (!output_open_) return break_down(flow, Status::crash, "closed its standard output");
    if (!input_open_) return break_down(flow, Status::crash, "closed its standard input");
    return break_down(flow, Status::timeout, timeout_reason(timeout));
  }

  Exchange break_down(Flow& flow, Status status, std::string reason) {
    child_.kill();
    std::string log = child_.log().tail();
    if (framing_ == Framing::hex && decoder_.pending().size() <= Tail::capacity) {
      log += decoder_.pending();  // Last words often lack a line end.
    }
    flow.result.breakdown = {{status, std::move(reason), std::move(log)},
                             flow.sending.cases_begun(),
                             flow.in_flight == 1 && !flow.overflowed()};
    return std::move(flow.result);
  }

  Framing framing_;
  Child child_;
  Waiter waiter_;
  ReplyDecoder decoder_;
  Outbox outbox_;
  std::uint32_t next_id_ = first_id;
  bool greeted_ = false;
  bool input_open_ = true;
  bool output_open_ = true;
};

}  // namespace

std::unique_ptr<Session> open_pipe_session(const TransportConfig& config) {
  try {
    return std::make_unique<PipeSession>(config, std::get<PipeConfig>(config.kind));
  } catch (const boost::system::system_error& error) {
    throw Error("cannot watch its pipes: " + error.code().message());
  }
}

}  // namespace outvote
