#include "transports/validator.h"

#include <fmt/core.h>

#include <mutex>

#include "core/model/crash.h"
#include "core/model/error.h"
#include "transports/failures.h"
#include "transports/launcher.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

/// A check that the machine delayed or killed gets one more try, with so many times as long.
constexpr double second_patience = 3;

/// Its exit code is the verdict, even if it shows a sanitizer's report as its reason.
TransportConfig with_verdict_codes(TransportConfig config) {
  if (auto* command = std::get_if<CommandConfig>(&config.kind)) {
    for (int code = 0; code <= 125; ++code) {
      command->exit_codes.emplace(code, code == 0 ? Status::ok : Status::error);
    }
  }
  return config;
}

class AttachedValidator final : public Validator {
 public:
  explicit AttachedValidator(TransportConfig config)
      : origin_(config.origin), launcher_(make_launcher(std::move(config))) {
    idle_.push_back(launcher_->launch(nullptr));
  }

  bool valid(const Case& subject, const std::atomic<bool>* stop) override {
    Answer answer = ask(subject, {.singly = true, .stop = stop});
    if (answer.status == Status::timeout || killed_from_outside(answer.view())) {
      answer = ask(subject, {.patience = second_patience, .singly = true, .stop = stop});
    }
    if (is_stopped(stop)) return false;
    if (answer.status <= Status::skip) return answer.status == Status::ok;
    throw Error(fmt::format(
        "{}: the validity command gave no verdict on the input {}: {}. It must exit in time, with "
        "0 for a valid input and with 1 to 125 for any other{}",
        origin_, quote_start(subject.input), answer.value, indent_last_lines(answer.log)));
  }

 private:
  /// Each caller has an instance to itself, since an instance has one place for the input's file.
  Answer ask(const Case& subject, const BatchOptions& options) {
    std::unique_ptr<Implementation> instance;
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      instance = std::move(idle_.back());
      idle_.pop_back();
    }
    if (!instance) instance = launcher_->launch(nullptr);
    // A command knows no steps, so it is given a sequence in its file form.
    const Case file = Case::of(subject.input);
    AnswerList answers;
    instance->answer({&file, 1}, options, answers);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(instance));
    return answers.empty() ? Answer{} : Answer::copy_of(answers[0]);
  }

  std::string origin_;
  std::unique_ptr<Launcher> launcher_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Implementation>> idle_;
};

}  // namespace

std::shared_ptr<Validator> attach_validator(TransportConfig config) {
  return std::make_shared<AttachedValidator>(with_verdict_codes(std::move(config)));
}

}  // namespace outvote
