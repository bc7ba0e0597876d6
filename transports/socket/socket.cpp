#include "transports/socket/socket.h"

#include <mutex>

#include "transports/failures.h"
#include "transports/session/recovery.h"
#include "transports/socket/address.h"
#include "transports/socket/session.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

class PrivateLauncher final : public Launcher {
 public:
  explicit PrivateLauncher(TransportConfig config) : config_(std::move(config)) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    return launch_sessions(config_, open_socket_session, stop);
  }

 private:
  const TransportConfig config_;
};

/// The one target at a fixed address. Its connection stays open for as long as it can, since many
/// targets serve one connection at a time, or exit when it closes.
class SharedLauncher final : public Launcher {
 public:
  explicit SharedLauncher(TransportConfig config)
      : config_(std::move(config)), ours_(!std::get<SocketConfig>(config_.kind).start.empty()) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    const std::unique_lock turn = await_turn(stop);
    if (!turn) throw launch_error(config_, "interrupted");
    // A new instance is expected to be fresh, which only a process of our own can be made.
    if (ours_ && used_) target_.reset();
    if (!target_) target_ = launch_sessions(config_, open_socket_session, stop);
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
    // A target that is not ours may never come back, so a crash cannot wait for a second try.
    options.singly = options.singly || !ours_;
    used_ = true;
    target_->answer(cases, options, out);
  }

  /// For when another instance's launch has failed. If this fails too, `subject` is answered.
  bool relaunch(const Case& subject, const BatchOptions& options, AnswerList& out) {
    try {
      target_ = launch_sessions(config_, open_socket_session, options.stop);
      return true;
    } catch (const LaunchError& error) {
      while (out.size() < subject.step_count()) out.add(Status::absent, error.what());
      return false;
    }
  }

  const TransportConfig config_;
  const bool ours_;
  std::timed_mutex mutex_;
  std::unique_ptr<Implementation> target_;
  bool used_ = false;
};

}  // namespace

std::unique_ptr<Launcher> make_socket_launcher(TransportConfig config) {
  if (sockets::is_private(std::get<SocketConfig>(config.kind).address)) {
    return std::make_unique<PrivateLauncher>(std::move(config));
  }
  return std::make_unique<SharedLauncher>(std::move(config));
}

}  // namespace outvote
