#include "transports/generator/pool.h"

#include <fmt/core.h>

#include "transports/generator/failure.h"
#include "transports/launcher.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

/// In hex and uncut, so that the generator's author can repeat it.
std::string spell(const Step& request) {
  const BytesView payload = request.payload;
  if (request.verb == Verb::run) {
    return payload.empty() ? "empty choices" : "choices " + to_hex(payload);
  }
  const std::size_t space = payload.find(' ');
  const std::string argument = to_hex(payload.substr(space + 1));
  return fmt::format("the call `{}`{}{}", payload.substr(0, space),
                     argument.empty() ? "" : " with ", argument);
}

}  // namespace

GeneratorPool::GeneratorPool(TransportConfig config)
    : config_(std::move(config)), launcher_(make_launcher(config_)) {}

std::vector<Answer> GeneratorPool::ask(std::span<const Step> requests,
                                       const std::atomic<bool>* stop) {
  std::vector<Answer> answers;
  answers.reserve(requests.size());
  std::unique_ptr<Implementation> instance = take(stop);
  if (!instance) return answers;

  BatchOptions options{.stop = stop};
  while (answers.size() < requests.size() && !options.stopped()) {
    std::span<const Step> rest = requests.subspan(answers.size());
    if (options.patience > 1) rest = rest.first(1);
    options.patience = ask_once(*instance, rest, options, answers) ? 1 : generator_patience;
  }
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(instance));
  return answers;
}

void GeneratorPool::fail(const Step& request, AnswerView answer) const {
  throw generator_failure(config_, spell(request), answer);
}

std::unique_ptr<Implementation> GeneratorPool::take(const std::atomic<bool>* stop) {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Implementation> instance = std::move(idle_.back());
    idle_.pop_back();
    return instance;
  }
  try {
    return launcher_->launch(stop);
  } catch (const LaunchError& error) {
    if (is_stopped(stop)) return nullptr;
    throw generator_launch_failure(config_, error);
  }
}

bool GeneratorPool::ask_once(Implementation& instance, std::span<const Step> requests,
                             const BatchOptions& options, std::vector<Answer>& answers) const {
  std::vector<Case> cases(requests.size());
  if (preamble_) cases.front().steps.push_back(*preamble_);
  const std::size_t skipped = cases.front().steps.size();
  for (std::size_t i = 0; i < requests.size(); ++i) cases[i].steps.push_back(requests[i]);

  AnswerList out;
  instance.answer(cases, options, out);
  if (options.stopped()) return true;
  if (!out.deaths.empty()) {
    const UnexplainedDeath& death = out.deaths.front();
    // The process that took over missed the preamble, so its answers are of no use.
    if (death.failure.status == Status::timeout && options.patience == 1) return false;
    const std::string subject = fmt::format("{} or a request near it, but not when asked again",
                                            spell(requests[death.first_case]));
    throw generator_failure(config_, subject, death.failure.view());
  }
  for (std::size_t i = 0; i < out.size(); ++i) {
    const Status status = out.status(i);
    if (status == Status::timeout && options.patience == 1) return false;
    if (failed(status) || status == Status::absent) {
      fail(i < skipped ? cases.front().steps[i] : requests[i - skipped], out[i]);
    }
    if (i >= skipped) answers.push_back(Answer::copy_of(out[i]));
  }
  return true;
}

}  // namespace outvote
