#include "transports/launcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "core/json/escape.h"
#include "core/model/marked_value.h"
#include "transports/command/builds.h"
#include "transports/command/command.h"
#include "transports/command/convention.h"
#include "transports/failures.h"
#include "transports/ffi/ffi.h"
#include "transports/ffi/symbols.h"
#include "transports/http/http.h"
#include "transports/pipe/pipe.h"
#include "transports/presets/presets.h"
#include "transports/presets/templates/lines_session.h"
#include "transports/secret_variables.h"
#include "transports/session/session.h"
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

/// Marks each object and array from an implementation with `omits`. An answer then says by itself
/// where it abstains, whoever compares it and however much later.
class Omitting final : public Implementation {
 public:
  Omitting(std::unique_ptr<Implementation> inner, const std::vector<std::string>& pointers)
      : inner_(std::move(inner)), mark_(Bytes(omits_mark) + '[') {
    for (const std::string& pointer : pointers) mark_ += '"' + json::escape(pointer) + "\",";
    mark_.back() = ']';
    mark_ += '\n';
  }

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    inner_->answer(cases, options, out);
    const AnswerList given = out;
    out.truncate(0);
    for (std::size_t i = 0; i < given.size(); ++i) {
      Answer answer = Answer::copy_of(given[i]);
      const MarkedValue value = MarkedValue::of(given[i].value);
      const std::size_t first = value.body.find_first_not_of(" \t\r\n");
      if (answer.status == Status::ok && first != Bytes::npos &&
          (value.body[first] == '{' || value.body[first] == '[')) {
        answer.value.insert(value.status.empty() ? 0 : value.status.size() + 1, mark_);
      }
      out.add(answer.view());
    }
  }

  std::string version() const override { return inner_->version(); }

 private:
  std::unique_ptr<Implementation> inner_;
  Bytes mark_;
};

/// Launches a command that follows a preset's convention. One that does not accept the convention's
/// valid input cannot start: a missing script or module exits with 1 too, and would be outvoted on
/// every valid case. The config must outlive it.
class ConventionLauncher final : public Launcher {
 public:
  ConventionLauncher(const TransportConfig& config, CommandConvention convention)
      : config_(config), convention_(std::move(convention)) {}

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    std::unique_ptr<Implementation> instance = launch_command(config_, &builds_, &convention_);
    if (!works_) try_out(*instance, stop);
    works_ = true;
    return instance;
  }

 private:
  void try_out(Implementation& instance, const std::atomic<bool>* stop) const {
    const Case valid = Case::of(Bytes(convention_.valid_input));
    const double patience = std::chrono::duration<double>(config_.start_timeout) / config_.timeout;
    AnswerList answers;
    instance.answer({&valid, 1}, {.patience = std::max(1.0, patience), .stop = stop}, answers);
    if (answers.empty()) throw launch_error(config_, "interrupted");
    const AnswerView answer = answers[0];
    if (answer.status == Status::ok) return;
    const bool in_own_words = answer.status == Status::error || answer.status == Status::skip;
    const BytesView input = convention_.valid_input.substr(0, valid.input.find('\n'));
    throw launch_error(
        config_,
        fmt::format("given the valid input `{}`, {}. {}", input,
                    in_own_words ? "it refused" : fmt::format("it failed: {}", answer.value),
                    find_preset(config_.preset)->contract),
        in_own_words ? answer.value : answer.log);
  }

  const TransportConfig& config_;
  const CommandConvention convention_;
  BuildCache builds_;
  std::atomic<bool> works_ = false;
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
      stateful_ = std::make_unique<ConventionLauncher>(config_, preset->make_convention(config_));
    }
    if (std::holds_alternative<HttpConfig>(config_.kind)) stateful_ = make_http_launcher(config_);
    if (std::holds_alternative<SocketConfig>(config_.kind)) {
      stateful_ = make_socket_launcher(config_, preset != nullptr ? preset->make_dialect : nullptr);
    }
  }

  std::unique_ptr<Implementation> launch(const std::atomic<bool>* stop) override {
    if (is_stopped(stop)) throw launch_error(config_, "interrupted");
    if (!unset_secret_.empty()) throw launch_error(config_, unset_secret_);
    std::unique_ptr<Implementation> instance = launch_by_kind(stop);
    if (!config_.omits.empty())
      instance = std::make_unique<Omitting>(std::move(instance), config_.omits);
    if (!config_.may_reject) return instance;
    const auto* command = std::get_if<CommandConfig>(&config_.kind);
    const bool compiles = command != nullptr && !command->compile.empty();
    return std::make_unique<Lenient>(std::move(instance), compiles);
  }

 private:
  std::unique_ptr<Implementation> launch_by_kind(const std::atomic<bool>* stop) {
    if (stateful_) return stateful_->launch(stop);
    if (std::holds_alternative<CommandConfig>(config_.kind))
      return launch_command(config_, &builds_);
    if (!config_.preset.empty()) {
      return launch_sessions(config_, templates::open_lines_session, stop);
    }
    if (std::holds_alternative<PipeConfig>(config_.kind))
      return launch_sessions(config_, open_pipe_session, stop);
    return with_symbols(launch_sessions(config_, open_ffi_session, stop), config_);
  }

  TransportConfig config_;
  BuildCache builds_;
  std::string unset_secret_;  ///< Held back until a launch, which an optional one may fail.
  std::unique_ptr<Launcher> stateful_;  ///< Its instances may share a server or a target.
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(TransportConfig config) {
  return std::make_unique<ConfiguredLauncher>(std::move(config));
}

}  // namespace outvote
