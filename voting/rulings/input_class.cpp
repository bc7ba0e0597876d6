#include "voting/rulings/input_class.h"

#include <algorithm>
#include <cctype>
#include <functional>

#include "core/inputs/shapes/shapes.h"
#include "core/model/case_parts.h"
#include "core/model/crash.h"

namespace outvote {

bool names_rule(std::string_view name, std::string_view rule) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  if (names_shape(name, rule) || std::ranges::equal(name, rule, {}, lower, lower)) return true;
  const std::size_t colon = rule.find(':');
  return colon != std::string_view::npos && names_rule(name, rule.substr(colon + 1));
}

ClassMatcher::ClassMatcher(const InputClass& inputs) : part_(inputs.part), uses_(inputs.uses) {
  if (!inputs.matches.empty()) matches_.emplace(inputs.matches);
  if (!inputs.error.empty()) error_.emplace(inputs.error);
}

bool ClassMatcher::holds(const Case& subject, std::span<const std::string> rules) const {
  const auto is_used = [&](const std::string& rule) {
    return names_rule(uses_, rule) && (part_.empty() || rule.starts_with(part_ + ":"));
  };
  return is_found_in(subject) && (uses_.empty() || std::ranges::any_of(rules, is_used));
}

bool ClassMatcher::is_found_in(const Case& subject) const {
  if (!matches_) return true;
  const std::optional<CaseParts> parts = split_parts(subject.input);
  if (!parts) return part_.empty() && matches_->finds(subject.input);
  return std::ranges::any_of(*parts, [&](const CasePart& part) {
    return (part_.empty() || part.name == part_) && matches_->finds(part.text);
  });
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

ClassSieve::ClassSieve(const std::map<std::size_t, InputClass>& classes) {
  std::vector<std::string> patterns;
  for (const auto& [key, inputs] : classes) {
    (inputs.matches.empty() ? without_pattern_ : with_pattern_).push_back(key);
    if (!inputs.matches.empty()) patterns.push_back(inputs.matches);
  }
  if (!patterns.empty()) patterns_.emplace(patterns);
}

std::vector<std::size_t> ClassSieve::candidates(const Case& subject) const {
  std::vector<std::size_t> keys;
  if (patterns_) {
    const std::optional<CaseParts> parts = split_parts(subject.input);
    if (!parts) patterns_->add_candidates(subject.input, keys);
    for (std::size_t at = 0; parts && at < parts->size(); ++at)
      patterns_->add_candidates((*parts)[at].text, keys);
  }
  for (std::size_t& key : keys) key = with_pattern_[key];
  keys.insert(keys.end(), without_pattern_.begin(), without_pattern_.end());
  std::ranges::sort(keys, std::greater());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

}  // namespace outvote
