#include "transports/generator/generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "core/model/generator.h"
#include "core/model/implementation.h"
#include "transports/config.h"
#include "transports/failures.h"
#include "transports/generator/failure.h"
#include "transports/generator/seeded.h"
#include "transports/launcher.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

/// Running instances of an attached generator: as many as there are threads that ask at once.
/// Safe to use from several threads.
class GeneratorPool {
 public:
  explicit GeneratorPool(TransportConfig config);

  /// Has every later batch begin with `request`, so that a fresh process knows it too.
  /// Call it before the pool is shared between threads.
  void set_preamble(Step request) { preamble_ = std::move(request); }

  /// One answer per request, each `ok`, `error` or `skip`; fewer only if `stop`, which may be null,
  /// turns true. Throws an Error if the generator cannot start, crashes or hangs.
  std::vector<Answer> ask(std::span<const Step> requests, const std::atomic<bool>* stop);
  Answer ask(const Step& request) { return ask({&request, 1}, nullptr).front(); }

  /// The Error for a `request` that got an unusable `answer`.
  [[noreturn]] void fail(const Step& request, AnswerView answer) const;

  const TransportConfig& config() const { return config_; }

 private:
  /// Null if stopped.
  std::unique_ptr<Implementation> take(const std::atomic<bool>* stop);
  /// Appends the answers to the first requests. Returns false if the next one timed out.
  bool ask_once(Implementation& instance, std::span<const Step> requests,
                const BatchOptions& options, std::vector<Answer>& answers) const;

  TransportConfig config_;
  std::unique_ptr<Launcher> launcher_;
  std::optional<Step> preamble_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Implementation>> idle_;
};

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

Step call(std::string_view name, BytesView argument = {}) {
  return {Verb::call, Bytes(name).append(" ").append(argument)};
}

/// Those that are not empty.
std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

std::vector<std::string> sorted_names(std::string_view text) {
  std::vector<std::string> names = lines_of(text);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// Whether `text` is just as many decimal numbers as `numbers` has room for.
bool read_numbers(std::string_view text, std::initializer_list<std::uint32_t*> numbers) {
  constexpr std::string_view blanks = " \r\n";
  for (std::uint32_t* number : numbers) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *number);
    if (error != std::errc()) return false;
    text.remove_prefix(end - text.data());
  }
  return text.find_first_not_of(blanks) == std::string_view::npos;
}

class AttachedGenerator final : public Generator, public RuleLister {
 public:
  AttachedGenerator(TransportConfig config, const std::vector<std::string>& avoid)
      : pool_(std::move(config)) {
    const Step first_run{Verb::run, ""};
    const Case simplest = case_from(first_run, pool_.ask(first_run));
    // One that pays no heed to the verb would answer every call with a case.
    takes_calls_ = pool_.ask(call("no-such-call")).status != Status::ok;
    tells_used_ = try_call("used", "").has_value();
    tells_membership_ = try_call("accepts", simplest.input).has_value();
    shapes_ = sorted_names(try_call("shapes", "").value_or(""));
    switch_off(avoid);
  }

  bool generate(std::span<Case> cases, const std::atomic<bool>* stop) override {
    std::vector<Step> requests;
    for (const Case& each : cases) {
      requests.push_back({Verb::run, each.choices});
      if (tells_used_) requests.push_back(call("used", each.choices));
    }
    std::vector<Answer> answers = pool_.ask(requests, stop);
    if (answers.size() < requests.size()) return false;

    std::size_t next = 0;
    for (Case& each : cases) {
      Case made = case_from(requests[next], std::move(answers[next]));
      each.input = std::move(made.input);
      each.steps = std::move(made.steps);
      if (tells_used_) cut_choices(each.choices, requests[next + 1], answers[next + 1]);
      next += tells_used_ ? 2 : 1;
    }
    return true;
  }

  Description describe(const Case& subject) override {
    Description description{.rendering = try_call("render", subject.input).value_or("")};
    if (subject.generator) {
      description.rules = sorted_names(try_call("uses", subject.choices).value_or(""));
    }
    return description;
  }

  std::vector<std::vector<std::string>> rules_of(std::span<const Case* const> cases) override {
    std::vector<Step> requests;
    for (const Case* each : cases) requests.push_back(call("uses", each->choices));
    std::vector<std::vector<std::string>> rules;
    for (const Answer& answer : pool_.ask(requests, nullptr)) {
      rules.push_back(sorted_names(answer.status == Status::ok ? answer.value : ""));
    }
    return rules;
  }

  std::vector<std::string> rules() const override { return shapes_; }

  std::vector<ChoiceSpan> spans(BytesView choices) override {
    std::vector<ChoiceSpan> spans;
    for (const std::string& line : lines_of(try_call("spans", choices).value_or(""))) {
      ChoiceSpan span;
      if (!read_numbers(line, {&span.begin, &span.end, &span.label}) || span.begin > span.end) {
        pool_.fail(call("spans", choices),
                   {Status::ok, "expected BEGIN END LABEL, not " + quote_start(line)});
      }
      // A reader that goes on with zeros may well count them.
      span.end = std::min(span.end, static_cast<std::uint32_t>(choices.size()));
      if (span.begin < span.end) spans.push_back(span);
    }
    std::ranges::stable_sort(spans, [](const ChoiceSpan& a, const ChoiceSpan& b) {
      return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
    });
    return spans;
  }

  std::optional<bool> accepts(BytesView input) override {
    if (!tells_membership_) return std::nullopt;
    const Status status = pool_.ask(call("accepts", input)).status;
    if (status == Status::skip) return std::nullopt;
    return status == Status::ok;
  }

 private:
  /// Nothing if the generator declines.
  std::optional<Bytes> try_call(std::string_view name, BytesView argument) {
    if (!takes_calls_) return std::nullopt;
    Answer answer = pool_.ask(call(name, argument));
    if (answer.status != Status::ok) return std::nullopt;
    return std::move(answer.value);
  }

  void switch_off(const std::vector<std::string>& avoid) {
    std::string names;
    for (const std::string& name : avoid) {
      if (std::ranges::binary_search(shapes_, name)) {
        names.append(names.empty() ? "" : "\n").append(name);
      }
    }
    if (names.empty()) return;
    const Answer answer = pool_.ask(call("avoid", names));
    if (answer.status != Status::ok) {
      std::ranges::replace(names, '\n', ',');
      throw Error(fmt::format("{} cannot avoid {}: it answered the call `avoid` with {} {}",
                              generator_title(pool_.config()), names, to_string(answer.status),
                              quote_start(answer.value)));
    }
    pool_.set_preamble(call("avoid", names));
  }

  Case case_from(const Step& request, Answer answer) const {
    if (answer.status != Status::ok) pool_.fail(request, answer.view());
    try {
      return Case::parse(std::move(answer.value), "its steps");
    } catch (const Error& error) {
      pool_.fail(request, {Status::ok, error.what()});
    }
  }

  void cut_choices(Bytes& choices, const Step& request, const Answer& answer) const {
    if (answer.status != Status::ok) return;
    std::uint32_t used = 0;
    if (!read_numbers(answer.value, {&used})) {
      pool_.fail(request, {Status::ok, "expected a count, not " + quote_start(answer.value)});
    }
    choices.resize(std::min<std::size_t>(choices.size(), used));
  }

  GeneratorPool pool_;
  bool takes_calls_ = false;
  bool tells_used_ = false;
  bool tells_membership_ = false;
  std::vector<std::string> shapes_;  ///< Sorted.
};

}  // namespace

std::shared_ptr<Generator> attach_generator(TransportConfig config,
                                            const std::vector<std::string>& avoid) {
  config.may_reject = false;
  if (std::holds_alternative<CommandConfig>(config.kind)) {
    return make_seeded_generator(std::move(config));
  }
  return std::make_shared<AttachedGenerator>(std::move(config), avoid);
}

}  // namespace outvote
