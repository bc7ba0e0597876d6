#include "transports/generator/seeded.h"

#include <fmt/core.h>

#include "core/inputs/choices.h"
#include "core/model/bytes.h"
#include "transports/command/command.h"
#include "transports/command/workspace.h"
#include "transports/generator/failure.h"

namespace outvote {
namespace {

constexpr std::string_view placeholder = "{seed}";

/// Seeds start at 1 and fit an `int`: some tools take 0 to mean the time of day.
constexpr std::uint64_t largest_seed = 0x7fffffff;

TransportConfig with_seed(TransportConfig config, std::uint64_t seed) {
  for (std::string& argument : std::get<CommandConfig>(config.kind).command) {
    replace_all(argument, placeholder, std::to_string(seed));
  }
  return config;
}

class SeededGenerator final : public Generator {
 public:
  explicit SeededGenerator(TransportConfig config) : config_(std::move(config)) {
    const auto& command = std::get<CommandConfig>(config_.kind);
    if (!mentions(command.command, placeholder)) {
      throw Error(generator_title(config_) +
                  ": `command` must hold {seed}, or no case could be made again");
    }
    if (!command.compile.empty()) {
      throw Error(generator_title(config_) + ": a generator has no `compile`");
    }
    writes_file_ = mentions(command.command, "{output}");
    launch(config_);
  }

  bool generate(std::span<Case> cases, const std::atomic<bool>* stop) override {
    for (Case& each : cases) {
      Choices choices(each.choices);
      const std::uint64_t seed = 1 + choices.below(largest_seed);
      const std::string subject = fmt::format("seed {}", seed);
      std::optional<Answer> answer = run(seed, {.stop = stop});
      if (answer && answer->status == Status::timeout) {
        answer = run(seed, {.patience = generator_patience, .stop = stop});
      }
      if (!answer) return false;
      if (answer->status == Status::ok && writes_file_ && answer->value.empty()) {
        answer = {Status::error, "it wrote nothing to {output}"};
      }
      if (answer->status != Status::ok) throw generator_failure(config_, subject, answer->view());

      Case made = Case::parse(std::move(answer->value), generator_title(config_) + ", " + subject);
      each.input = std::move(made.input);
      each.steps = std::move(made.steps);
      each.choices.resize(choices.used());
    }
    return true;
  }

  bool steerable() const override { return false; }

 private:
  static std::unique_ptr<Implementation> launch(const TransportConfig& config) {
    try {
      return launch_command(config);
    } catch (const Error& error) {
      throw generator_launch_failure(config, error);
    }
  }

  /// Nothing if stopped.
  std::optional<Answer> run(std::uint64_t seed, const BatchOptions& options) const {
    const TransportConfig config = with_seed(config_, seed);
    const Case no_input;
    AnswerList out;
    launch(config)->answer({&no_input, 1}, options, out);
    if (out.empty()) return std::nullopt;
    return Answer::copy_of(out[0]);
  }

  TransportConfig config_;
  bool writes_file_ = false;
};

}  // namespace

std::shared_ptr<Generator> make_seeded_generator(TransportConfig config) {
  return std::make_shared<SeededGenerator>(std::move(config));
}

}  // namespace outvote
