#include <fmt/core.h>

#include <algorithm>

#include "oracle/check/check.h"
#include "oracle/process/process.h"
#include "reports/text/excerpt.h"
#include "transports/presets/presets.h"

namespace outvote {
namespace {

// The whole panel is checked at once, and a busy machine must not look like a mistake.
constexpr double patience = 3;
constexpr std::size_t shown_width = 60;

}  // namespace

void Candidate::restart() {
  instance.reset();
  instance = launcher->launch(&interrupted());
  version = instance->version();
}

Reply Candidate::ask(const Case& subject) const {
  AnswerList answers;
  instance->answer({&subject, 1}, {.patience = patience, .singly = true, .stop = &interrupted()},
                   answers);
  stop_if_interrupted();
  Reply reply(subject.step_count());
  for (std::size_t step = 0; step < std::min(answers.size(), reply.size()); ++step) {
    reply[step] = Answer::copy_of(answers[step]);
  }
  return reply;
}

bool Candidate::from_compiled_program(const Answer& answer) const {
  const auto* command = std::get_if<CommandConfig>(&entry->transport.kind);
  return command != nullptr && !command->compile.empty() && answer.stage == Stage::run;
}

std::string_view Candidate::contract() const {
  const Preset* preset = find_preset(entry->transport.preset);
  return preset != nullptr ? preset->contract : "";
}

void Candidate::remark(Remark added) {
  const auto earlier = std::ranges::find(remarks, added.title, &Remark::title);
  if (earlier == remarks.end()) {
    remarks.push_back(std::move(added));
  } else if (earlier->level < added.level) {
    *earlier = std::move(added);
  }
}

bool Candidate::has(Remark::Level level) const {
  return std::ranges::find(remarks, level, &Remark::level) != remarks.end();
}

std::string shown(BytesView input, std::size_t focus) {
  return fmt::format("`{}`", case_excerpt(input, {.width = shown_width, .focus = focus}).text);
}

std::string shown(const Answer& answer, std::size_t focus) {
  return fmt::format("{} {}", to_string(answer.status), shown(answer.value, focus));
}

}  // namespace outvote
