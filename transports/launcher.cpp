#include "transports/launcher.h"

#include "transports/command/command.h"
#include "transports/failures.h"
#include "transports/ffi/ffi.h"
#include "transports/http/http.h"
#include "transports/pipe/pipe.h"
#include "transports/presets/commands/launcher.h"
#include "transports/presets/presets.h"
#include "transports/presets/templates/lines.h"
#include "transports/secret_variables.h"
#include "transports/session/recovery.h"
#include "transports/socket/socket.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

/// Turns the refusals of an implementation with `may_reject` into skips.
class Lenient final : public Implementation {
 public:
  Lenient(std::unique_ptr<Implementation> inner, bool compiler_only)
      : inner_(std::move(inner)), compiler_only_(compiler_only) {}

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    inner_->answer(cases, options, out);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const bool excused = !compiler_only_ || out[i].stage == Stage::compile;
      if (out[i].status == Status::error && excused) out.set_status(i, Status::skip);
    }
  }

  std::string version() const override { return inner_->version(); }

 private:
  std::unique_ptr<Implementation> inner_;
  bool compiler_only_;
};

class ConfiguredLauncher final : public Launcher {
 public:
  explicit ConfiguredLauncher(TransportConfig config) : config_(std::move(config)) {
    keep_secrets_of(config_);
    try {
      config_.env = with_secrets(config_.env, config_.secret_env);
    } catch (const Error& error) {
      unset_secret_ = error.what();
    }
    const Preset* preset = checked_preset(config_);
    if (preset != nullptr && preset->make_convention != nullptr) {
      stateful_ = make_convention_launcher(config_, preset->make_convention(config_));
    }
    if (std::holds_alternative<HttpConfig>(config_.kind)) stateful_ = make_http_launcher(config_);
    if (std::holds_alternative<SocketConfig>(config_.kind))
      stateful_ = make_socket_launcher(config_);
  }

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    if (is_stopped(stop)) throw launch_error(config_, "interrupted");
    if (!unset_secret_.empty()) throw launch_error(config_, unset_secret_);
    std::unique_ptr<Implementation> instance = launch_by_kind(stop);
    if (!config_.may_reject) return instance;
    const auto* command = std::get_if<CommandConfig>(&config_.kind);
    const bool compiles = command != nullptr && !command->compile.empty();
    return std::make_unique<Lenient>(std::move(instance), compiles);
  }

 private:
  std::unique_ptr<Implementation> launch_by_kind(const std::atomic<bool>* stop) {
    if (stateful_) return stateful_->launch(stop);
    if (std::holds_alternative<CommandConfig>(config_.kind)) return launch_command(config_);
    if (!config_.preset.empty()) {
      return launch_sessions(config_, templates::open_lines_session, stop);
    }
    const bool piped = std::holds_alternative<PipeConfig>(config_.kind);
    return launch_sessions(config_, piped ? open_pipe_session : open_ffi_session, stop);
  }

  TransportConfig config_;
  std::string unset_secret_;  ///< Held back until a launch, which an optional one may fail.
  std::unique_ptr<Launcher> stateful_;  ///< Its instances may share a server or a target.
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(TransportConfig config) {
  return std::make_unique<ConfiguredLauncher>(std::move(config));
}

}  // namespace outvote
