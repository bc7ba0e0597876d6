#include "voting/compare/json_paths.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/json/escape.h"
#include "core/json/pointer.h"
#include "core/model/error.h"

namespace outvote::json {

PathRules::PathRules(const ComparePolicy& policy) {
  for (const std::string& path : policy.ignore) add(path, {.ignored = true});
  for (const std::string& path : policy.unordered) add(path, {.unordered = true});
  for (const std::string& path : policy.nan) add(path, {.one_nan = true});
  for (const std::string& path : policy.doubles) add(path, {.precision = {.as_double = true}});
  for (const Rounding& rounding : policy.round) {
    if (rounding.digits < 1) {
      throw Error(fmt::format("cannot round \"{}\" to {} significant digits: the least is 1",
                              rounding.path, rounding.digits));
    }
    add(rounding.path, {.precision = {.digits = rounding.digits}});
  }
}

PathRules::PathRules(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) add(path, {.reached = true});
}

PathRules PathRules::ignoring(const std::vector<std::string>& paths,
                              std::string_view prefix) const {
  PathRules rules = *this;
  for (const std::string& path : paths) rules.add(std::string(prefix) + path, {.ignored = true});
  return rules;
}

PathRules PathRules::for_each_element() const {
  PathRules rules(std::vector<std::string>{});
  for (std::size_t at = 0; at < states_.size(); ++at) {
    if (std::ranges::binary_search(starts_, at)) {
      rules.starts_.push_back(rules.states_.size());
      rules.states_.push_back({State::Kind::any_step, {}, {}});
    }
    rules.states_.push_back(states_[at]);
  }
  return rules;
}

void PathRules::add(std::string_view path, Treatment effect) {
  starts_.push_back(states_.size());
  for (const std::string& step : split_pointer(path)) {
    State::Kind kind = State::Kind::literal;
    if (step == "*") kind = State::Kind::any_step;
    if (step == "**") kind = State::Kind::any_steps;
    states_.push_back({kind, escape(step), {}});
  }
  states_.push_back({State::Kind::end, {}, effect});
}

void PathWalk::start(const PathRules& rules) {
  rules_ = &rules;
  idle_ = rules.empty();
  live_.clear();
  frames_.assign(1, {});
  for (const std::size_t state : rules.starts_) reach(state);
}

void PathWalk::enter(std::optional<std::string_view> step) {
  using Kind = PathRules::State::Kind;
  const Frame parent = frames_.back();
  const std::size_t end = live_.size();
  frames_.push_back({parent.treatment, end});
  frames_.back().treatment.unordered = false;
  for (std::size_t at = parent.first_live; at < end; ++at) {
    const std::size_t index = live_[at];
    const PathRules::State& state = rules_->states_[index];
    if (state.kind == Kind::any_steps) {
      reach(index);
    } else if (state.kind == Kind::any_step || step == state.escaped_step) {
      reach(index + 1);
    }
  }
}

void PathWalk::reach(std::size_t state) {
  using Kind = PathRules::State::Kind;
  const Kind kind = rules_->states_[state].kind;
  if (kind == Kind::end) {
    apply(rules_->states_[state].effect);
    return;
  }
  const auto first = live_.begin() + static_cast<std::ptrdiff_t>(frames_.back().first_live);
  if (std::find(first, live_.end(), state) != live_.end()) return;
  live_.push_back(state);
  if (kind == Kind::any_steps) reach(state + 1);
}

void PathWalk::apply(const Treatment& effect) {
  Frame& frame = frames_.back();
  Treatment& treatment = frame.treatment;
  treatment.ignored |= effect.ignored;
  treatment.unordered |= effect.unordered;
  treatment.reached |= effect.reached;
  treatment.one_nan |= effect.one_nan;
  treatment.precision.as_double |= effect.precision.as_double;
  if (const int digits = effect.precision.digits; digits > 0) {
    int& current = treatment.precision.digits;
    current = frame.rounds_here ? std::min(current, digits) : digits;
    frame.rounds_here = true;
  }
}

}  // namespace outvote::json
