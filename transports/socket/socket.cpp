#include "transports/socket/socket.h"

#include <mutex>

#include "transports/failures.h"
#include "transports/framing/frames.h"
#include "transports/session/session.h"
#include "transports/socket/address.h"
#include "transports/socket/dialect.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

using sockets::Dialect;
using sockets::Halt;
using sockets::Target;

/// An input after its length, answered by a value after its length. It has only `run`.
class PlainDialect final : public Dialect {
 public:
  explicit PlainDialect(std::endian order) : order_(order) {}

  Answer ask(Target& target, StepView step) override {
    if (step.verb != Verb::run) {
      return {Status::skip, "a plain socket has only `run`; other verbs need framing = \"binary\""};
    }
    return {Status::ok, target.transact(step.payload, order_)};
  }

 private:
  std::endian order_;
};

/// The binary frames of a pipe, with all verbs and statuses.
class FramedDialect final : public Dialect {
 public:
  Answer ask(Target& target, StepView step) override {
    Bytes request;
    append_request(request, Framing::binary, ++id_, step);
    target.send(request);
    const Bytes bytes = target.receive(FrameHeader::size);
    const FrameHeader header = FrameHeader::read(bytes);
    if (header.id != id_ || header.code > static_cast<std::uint32_t>(Status::crash)) {
      throw Halt{Status::crash, "sent a frame with a wrong id or status: " + to_hex(bytes)};
    }
    return Answer::copy_of(
        answer_in_reply(static_cast<Status>(header.code), target.receive_body(header.length)));
  }

 private:
  std::uint32_t id_ = 0;
};

bool has_option(const TransportConfig& config, const std::string& name, std::string_view value) {
  const auto* socket = std::get_if<SocketConfig>(&config.kind);
  return socket != nullptr && socket->options.contains(name) && socket->options.at(name) == value;
}

/// The dialect of a socket without a preset.
std::unique_ptr<Dialect> make_own_dialect(const TransportConfig& config) {
  if (is_framed(config)) return std::make_unique<FramedDialect>();
  const bool big = has_option(config, "length", "u32be");
  return std::make_unique<PlainDialect>(big ? std::endian::big : std::endian::little);
}

/// One connection, with one request in flight at a time. The process is started, and awaited, when
/// the session is asked `init`.
class SocketSession final : public Session {
 public:
  SocketSession(const TransportConfig& config, std::unique_ptr<Dialect> dialect)
      : target_(config), dialect_(std::move(dialect)) {}

  Exchange exchange(std::span<const Case> cases, const BatchOptions& options, Duration timeout,
                    AnswerList& out) override {
    Exchange result;
    try {
      for (const Case& subject : cases) {
        target_.allow(timeout, options.stop);
        prepare(subject, options.continues && result.cases == 0);
        for (std::size_t index = 0; index < subject.step_count(); ++index) {
          if (options.stopped()) return result;
          const StepView step = subject.step(index);
          stage_ = step.verb == Verb::compile ? Stage::compile : Stage::run;
          target_.allow(timeout, options.stop);
          const Answer answer = dialect_->ask(target_, step);
          out.add(answer.view());
          result.bytes += answer.value.size();
        }
        ++result.cases;
        if (out.full()) break;
      }
    } catch (const Halt& halt) {
      if (options.stopped()) return result;
      result.breakdown = {
          {halt.status, halt.reason, target_.log(), stage_}, result.cases + 1, true};
    }
    return result;
  }

  std::string log() override { return target_.log(); }
  bool take_sanitizer_report() override { return target_.take_sanitizer_report(); }

  bool alive() override { return target_.alive(); }

 private:
  void prepare(const Case& subject, bool continues) {
    stage_ = Stage::run;
    if (subject.step(0).verb == Verb::init) {
      target_.open();
      return;
    }
    if (!continues) target_.clear_log();
    dialect_->begin(target_, subject, continues);
  }

  Target target_;
  std::unique_ptr<Dialect> dialect_;
  Stage stage_ = Stage::run;  ///< Of the step in flight.
};

/// Gives each instance a target of its own.
class PrivateLauncher final : public Launcher {
 public:
  PrivateLauncher(TransportConfig config, OpenSession open)
      : config_(std::move(config)), open_(std::move(open)) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    return launch_sessions(config_, open_, stop);
  }

 private:
  const TransportConfig config_;
  const OpenSession open_;
};

/// The one target at a fixed address. Its connection stays open for as long as it can, since many
/// targets serve one connection at a time, or exit when it closes.
class SharedLauncher final : public Launcher {
 public:
  SharedLauncher(TransportConfig config, OpenSession open)
      : config_(std::move(config)),
        open_(std::move(open)),
        ours_(!std::get<SocketConfig>(config_.kind).start.empty()) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    const std::unique_lock turn = await_turn(stop);
    if (!turn) throw launch_error(config_, "interrupted");
    // A new instance should start with no state. Only a process of our own can be restarted for it.
    if (ours_ && used_) target_.reset();
    if (!target_) target_ = launch_sessions(config_, open_, stop);
    used_ = false;
    return std::make_unique<Instance>(*this, target_->version());
  }

 private:
  class Instance final : public Implementation {
   public:
    Instance(SharedLauncher& owner, std::string version)
        : owner_(owner), version_(std::move(version)) {}

    void answer(std::span<const Case> cases, const BatchOptions& options,
                AnswerList& out) override {
      owner_.answer(cases, options, out);
    }

    std::string version() const override { return version_; }

   private:
    SharedLauncher& owner_;
    std::string version_;
  };

  /// Not held if stopped.
  std::unique_lock<std::timed_mutex> await_turn(const std::atomic<bool>* stop) {
    std::unique_lock turn(mutex_, std::defer_lock);
    while (!is_stopped(stop)) {
      if (turn.try_lock_for(longest_wait)) break;
    }
    return turn;
  }

  void answer(std::span<const Case> cases, BatchOptions options, AnswerList& out) {
    const std::unique_lock turn = await_turn(options.stop);
    if (!turn || (!target_ && !relaunch(cases.front(), options, out))) return;
    // A target that is not ours may never come back, so a crash is charged at once, with no rerun.
    options.singly = options.singly || !ours_;
    used_ = true;
    target_->answer(cases, options, out);
  }

  /// For when another instance's launch has failed. If this fails too, `subject` is answered.
  bool relaunch(const Case& subject, const BatchOptions& options, AnswerList& out) {
    try {
      target_ = launch_sessions(config_, open_, options.stop);
      return true;
    } catch (const LaunchError& error) {
      while (out.size() < subject.step_count()) out.add(Status::absent, error.what());
      return false;
    }
  }

  const TransportConfig config_;
  const OpenSession open_;
  const bool ours_;
  std::timed_mutex mutex_;
  std::unique_ptr<Implementation> target_;
  bool used_ = false;
};

}  // namespace

bool is_framed(const TransportConfig& config) {
  return has_option(config, "framing", "binary");
}

std::unique_ptr<Launcher> make_socket_launcher(TransportConfig config, MakeDialect make_dialect) {
  if (make_dialect == nullptr) make_dialect = make_own_dialect;
  const OpenSession open = [make_dialect](const TransportConfig& kept) {
    return std::make_unique<SocketSession>(kept, make_dialect(kept));
  };
  if (sockets::is_private(std::get<SocketConfig>(config.kind).address)) {
    return std::make_unique<PrivateLauncher>(std::move(config), open);
  }
  return std::make_unique<SharedLauncher>(std::move(config), open);
}

}  // namespace outvote
