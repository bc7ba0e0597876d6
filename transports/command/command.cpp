#include "transports/command/command.h"

#include <fmt/core.h>

#include "core/model/bytes.h"
#include "core/model/files.h"
#include "core/model/regex.h"
#include "transports/command/builds.h"
#include "transports/command/capture.h"
#include "transports/command/convention.h"
#include "transports/command/workspace.h"
#include "transports/failures.h"
#include "transports/process/fault_reports.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t compiler_output_kept = std::size_t{16} << 10;

/// One of the two programs, and how to read what it does.
struct Program {
  Stage stage;
  ChildSpec spec;
  Duration timeout;
  const std::map<int, Status>& exit_codes;
  Status usual_failure;  ///< The status for an exit code other than 0 that is not mapped.

  bool is_output = false;  ///< It is the compiled program itself, with no shell in between.

  Status status_of(const Exit& exit) const {
    if (exit.signal != 0) return Status::crash;
    if (const auto mapped = exit_codes.find(exit.code); mapped != exit_codes.end()) {
      return mapped->second;
    }
    if (exit.tells_of_no_program() && !is_output) return Status::absent;
    // The exit code of a compiled program is a part of its result, and may be any number.
    if (exit.passes_on_signal() && usual_failure != Status::ok) return Status::crash;
    return exit.code == 0 ? Status::ok : usual_failure;
  }
};

/// The last line of standard error is where a shell says which program it could not run.
Answer no_program(const Capture& result) {
  std::string words = result.last_errors.text();
  words.erase(words.find_last_not_of(" \r\n") + 1);
  words.erase(0, words.rfind('\n') + 1);
  return {Status::absent,
          fmt::format("{}, which means that a program is missing or cannot be executed, unless "
                      "`exit_codes` says otherwise{}{}",
                      result.exit.describe(), words.empty() ? "" : ": ", words)};
}

ChildSpec spec_of(const Arguments& command, const TransportConfig& config, bool pipe_input) {
  return ChildSpec::of(command, config).with_pipes(pipe_input, /*output=*/true, /*errors=*/true);
}

/// Output that merely looks marked is marked too, so that different results stay different.
void mark_exit_code(Bytes& output, int code) {
  if (code != 0 || output.starts_with("[exit ")) output.insert(0, fmt::format("[exit {}]\n", code));
}

class CommandImplementation final : public Implementation {
 public:
  CommandImplementation(const TransportConfig& config, const CommandConfig& command,
                        BuildCache* builds, const CommandConvention* convention)
      : config_(command),
        builds_(builds),
        convention_(convention),
        output_limit_(config.output_limit),
        uses_input_(names_input(command.command) || names_input(command.compile)),
        uses_output_(mentions(command.command, "{output}")),
        runs_output_(!command.command.empty() && mentions({command.command[0]}, "{output}")),
        program_{Stage::run,
                 spec_of(command.command, config, command.compile.empty() && !uses_input_),
                 config.timeout,
                 command.exit_codes,
                 command.compile.empty() ? Status::error : Status::ok,
                 runs_output_} {
    if (!command.crash_pattern.empty()) crash_pattern_.emplace(command.crash_pattern);
    if (!command.compile.empty()) {
      compiler_.emplace(
          Program{Stage::compile, spec_of(command.compile, config, !names_input(command.compile)),
                  command.compile_timeout, command.compile_exit_codes, Status::error});
      find_program(compiler_->spec);
    }
    if (runs_output_ && !compiler_)
      throw Error("`command` runs {output}, but `compile` is not set");
    if (!runs_output_) find_program(program_.spec);
    if (!compiler_ && (uses_input_ || uses_output_))
      workspace_.emplace(command.suffix).apply_to(program_.spec);
  }

  void answer(std::span<const Case> cases, const BatchOptions& options, AnswerList& out) override {
    for (const Case& each : cases) {
      const std::size_t whole_answers = out.size();
      Status last = Status::ok;
      for (std::size_t i = 0; i < each.step_count() && !options.stopped(); ++i) {
        if (failed(last)) {
          out.add(Status::absent, "an earlier step failed");
          continue;
        }
        const Answer answer =
            answer_step(each.step(i), cases.subspan(&each - cases.data() + 1), options);
        out.add(answer.view());
        last = answer.status;
      }
      if (options.stopped()) return out.truncate(whole_answers);
      if (last == Status::timeout || out.full()) return;
    }
  }

 private:
  /// `later` are the cases that will be asked next.
  Answer answer_step(StepView step, std::span<const Case> later, const BatchOptions& options) {
    if (step.verb != Verb::run) return {Status::skip, "a command only answers `run`"};
    if (compiler_) return compile_and_run(step.payload, later, options);
    if (uses_input_) workspace_->write_input(step.payload);
    Answer answer = execute(program_, step.payload, options);
    if (answer.status == Status::ok && uses_output_) take_output_file(answer);
    if (workspace_) {
      workspace_->hide_paths(answer);
      workspace_->clear();
    }
    return answer;
  }

  Answer compile_and_run(BytesView input, std::span<const Case> later,
                         const BatchOptions& options) {
    std::unique_ptr<Build> build =
        builds_ == nullptr || options.timed ? nullptr : builds_->take(input);
    if (!build && !options.singly && shared_ && shared_->index_of(input))
      build = std::move(shared_);
    while (!build) {
      build = std::make_unique<Build>(config_.suffix,
                                      with_later(input, later, options.singly ? 1 : width_));
      Answer compiled = compile(*build, input, options);
      if (compiled.status == Status::ok) {
        width_ = std::min(config_.batch.value_or(1), 2 * width_);
      } else if (build->size() == 1 || options.stopped()) {
        return compiled;
      } else {
        // Any of them may be the cause, and only one that fails alone has that for its answer.
        width_ = std::exchange(build, nullptr)->size() / 2;
      }
    }
    const std::size_t index = build->index_of(input).value_or(0);
    Program program = program_;
    for (std::string& argument : program.spec.command) {
      if (config_.batch) replace_all(argument, "{index}", std::to_string(index));
    }
    build->workspace().apply_to(program.spec, index);
    Answer answer = execute(program, input, options);
    build->workspace().hide_paths(answer, index);
    // Without {output}, the compiler writes to some place that the next case overwrites.
    if (std::error_code ignored;
        uses_output_ && fs::exists(build->workspace().output(), ignored) && build->restore()) {
      if (build->size() > 1) {
        shared_ = std::move(build);
      } else if (builds_ != nullptr) {
        builds_->put(std::move(build));
      }
    }
    return answer;
  }

  static std::vector<Bytes> with_later(BytesView input, std::span<const Case> later,
                                       std::size_t most) {
    std::vector<Bytes> inputs{Bytes(input)};
    for (auto next = later.begin(); next != later.end() && inputs.size() < most; ++next) {
      if (!next->is_sequence()) inputs.push_back(next->input);
    }
    return inputs;
  }

  Answer compile(Build& build, BytesView input, const BatchOptions& options) const {
    Program compiler = *compiler_;
    ChildSpec program = program_.spec;
    build.workspace().apply_to(compiler.spec, 0, build.size());
    build.workspace().apply_to(program);
    Answer answer = execute(compiler, input, options);
    if (std::error_code ignored; answer.status == Status::ok && runs_output_ &&
                                 !fs::exists(program.folder / program.command[0], ignored)) {
      return {Status::crash, "the compiler succeeded but wrote no {output}", "", Stage::compile};
    }
    build.workspace().hide_paths(answer);
    build.note_files();
    return answer;
  }

  void take_output_file(Answer& answer) const {
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(workspace_->output(), missing);
    if (missing) return;
    answer = size > output_limit_ ? Answer{Status::absent, output_limit_reason(output_limit_)}
                                  : Answer{Status::ok, read_file(workspace_->output()), answer.log};
  }

  Answer execute(const Program& program, BytesView input, const BatchOptions& options) const {
    const bool compiling = program.stage == Stage::compile;
    const CaptureLimits limits{
        scaled(program.timeout, options.patience), compiling ? compiler_output_kept : output_limit_,
        compiling || (convention_ != nullptr && convention_->ignores_output), options.stop};
    Answer answer;
    try {
      Capture result = capture(program.spec, input, limits);
      answer = interpret(program, input, result, limits.timeout);
      // A refusal has standard error for its text already.
      if (failed(answer.status) || (options.singly && answer.status == Status::ok)) {
        answer.log = result.last_errors.text();
      }
    } catch (const Error& error) {
      answer = {Status::absent, error.what()};
    }
    answer.stage = program.stage;
    return answer;
  }

  Answer interpret(const Program& program, BytesView input, Capture& result,
                   Duration timeout) const {
    const bool compiling = program.stage == Stage::compile;
    switch (result.end) {
      case Capture::End::stopped:
        return {Status::absent, "interrupted"};
      case Capture::End::timed_out:
        return {Status::timeout,
                timeout_reason(timeout, compiling ? "compile_timeout" : "timeout")};
      case Capture::End::too_much_output:
        return {Status::absent, output_limit_reason(output_limit_)};
      case Capture::End::exited:
        break;
    }
    const Status status = program.status_of(result.exit);
    if (status == Status::absent) return no_program(result);
    if (const auto sign = status == Status::crash ? std::nullopt : sign_of_crash(program, result)) {
      return {Status::crash, fmt::format("{}, and {}", result.exit.describe(), *sign)};
    }
    if (convention_ != nullptr && result.exit.signal == 0) {
      if (status == Status::ok) result.exit.code = 0;
      if (status == Status::ok || !program.exit_codes.contains(result.exit.code)) {
        return convention_->read_exit(input, result);
      }
    }
    if (status == Status::ok) {
      if (compiler_ && !compiling) mark_exit_code(result.output, result.exit.code);
      return {status, std::move(result.output)};
    }
    if (status != Status::error && status != Status::skip) return {status, result.exit.describe()};
    return {status, std::move(result.first_errors.empty() ? result.output : result.first_errors)};
  }

  /// What standard error shows of a crash that the exit code does not.
  std::optional<std::string_view> sign_of_crash(const Program& program,
                                                const Capture& result) const {
    const std::string last_errors = result.last_errors.text();
    const auto matches = [&](BytesView text) {
      return crash_pattern_ && crash_pattern_->finds(text);
    };
    if (matches(result.first_errors) || matches(last_errors)) return "`crash_pattern` matches";
    if (program.exit_codes.contains(result.exit.code)) return std::nullopt;
    const std::string errors = result.first_errors + '\n' + last_errors;
    if (holds_sanitizer_report(errors)) return sanitizer_reason;
    // A compiled program may be meant to panic, and its exit code shows in its value that it did.
    if (program.usual_failure != Status::ok && holds_panic(errors)) return "it had panicked";
    return std::nullopt;
  }

  const CommandConfig& config_;
  BuildCache* builds_;
  const CommandConvention* convention_;
  std::size_t output_limit_;
  bool uses_input_;
  bool uses_output_;
  bool runs_output_;
  Program program_;
  std::optional<Program> compiler_;
  std::optional<Workspace> workspace_;             ///< With a compiler, each build has its own.
  std::unique_ptr<Build> shared_;                  ///< The latest of several inputs.
  std::size_t width_ = config_.batch.value_or(1);  ///< How many inputs to compile together next.
  std::optional<Regex> crash_pattern_;
};

}  // namespace

std::unique_ptr<Implementation> launch_command(const TransportConfig& config, BuildCache* builds,
                                               const CommandConvention* convention) {
  try {
    const CommandConfig& command =
        convention != nullptr ? convention->command : std::get<CommandConfig>(config.kind);
    return std::make_unique<CommandImplementation>(config, command, builds, convention);
  } catch (const Error& error) {
    throw launch_error(config, error.what());
  }
}

}  // namespace outvote
