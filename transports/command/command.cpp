#include "transports/command/command.h"

#include <fmt/core.h>

#include "core/model/files.h"
#include "core/model/regex.h"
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
                        const CommandConvention* convention)
      : convention_(convention),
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
    if (uses_input_ || uses_output_ || compiler_) {
      workspace_.emplace(command.suffix);
      workspace_->apply_to(program_.spec);
      if (compiler_) workspace_->apply_to(compiler_->spec);
    }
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
        const Answer answer = answer_step(each.step(i), options);
        out.add(answer.view());
        last = answer.status;
      }
      if (options.stopped()) return out.truncate(whole_answers);
      if (last == Status::timeout || out.full()) return;
    }
  }

 private:
  Answer answer_step(StepView step, const BatchOptions& options) const {
    if (step.verb != Verb::run) return {Status::skip, "a command only answers `run`"};
    if (uses_input_) workspace_->write_input(step.payload);
    Answer answer = compile_and_run(step.payload, options);
    if (workspace_) {
      workspace_->hide_paths(answer.value);
      workspace_->hide_paths(answer.log);
      workspace_->clear();
    }
    return answer;
  }

  Answer compile_and_run(BytesView input, const BatchOptions& options) const {
    if (!compiler_) {
      Answer answer = execute(program_, input, options);
      if (answer.status == Status::ok && uses_output_) take_output_file(answer);
      return answer;
    }
    Answer compiled = execute(*compiler_, input, options);
    if (compiled.status != Status::ok) return compiled;
    std::error_code ignored;
    if (runs_output_ && !fs::exists(program_.spec.folder / program_.spec.command[0], ignored)) {
      return {Status::crash, "the compiler succeeded but wrote no {output}", "", Stage::compile};
    }
    return execute(program_, input, options);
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

  const CommandConvention* convention_;
  std::size_t output_limit_;
  bool uses_input_;
  bool uses_output_;
  bool runs_output_;
  Program program_;
  std::optional<Program> compiler_;
  std::optional<Workspace> workspace_;
  std::optional<Regex> crash_pattern_;
};

}  // namespace

std::unique_ptr<Implementation> launch_command(const TransportConfig& config,
                                               const CommandConvention* convention) {
  try {
    const CommandConfig& command =
        convention != nullptr ? convention->command : std::get<CommandConfig>(config.kind);
    return std::make_unique<CommandImplementation>(config, command, convention);
  } catch (const Error& error) {
    throw launch_error(config, error.what());
  }
}

}  // namespace outvote
