#include "voting/rulings/input_class.h"

#include <algorithm>
#include <cctype>

#include "core/inputs/shapes/shapes.h"
#include "core/model/crash.h"

namespace outvote {

bool names_rule(std::string_view name, std::string_view rule) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return names_shape(name, rule) || std::ranges::equal(name, rule, {}, lower, lower);
}

ClassMatcher::ClassMatcher(const InputClass& inputs) : uses_(inputs.uses) {
  if (!inputs.matches.empty()) matches_.emplace(inputs.matches);
  if (!inputs.error.empty()) error_.emplace(inputs.error);
}

bool ClassMatcher::holds(const Case& subject, std::span<const std::string> rules) const {
  const auto is_used = [&](const std::string& rule) { return names_rule(uses_, rule); };
  return (!matches_ || matches_->finds(subject.input)) &&
         (uses_.empty() || std::ranges::any_of(rules, is_used));
}

MemberList ClassMatcher::with_error(const Example& example, MemberList members) const {
  if (!error_) return members;
  std::erase_if(members, [&](std::size_t member) {
    const Answer& answer = example.answers[member];
    if (answer.status != Status::error && !failed(answer.status)) return true;
    return !error_->finds(answer.value) && !error_->finds(crash_message(answer.view()));
  });
  return members;
}

}  // namespace outvote
