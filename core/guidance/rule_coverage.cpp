#include "core/guidance/rule_coverage.h"

#include <algorithm>

#include "core/inputs/shapes/shapes.h"
#include "core/model/generator.h"
#include "core/store/runs.h"

namespace outvote {
namespace {

constexpr std::uint64_t cases_counted_exactly = 10'000;
/// A prime, so that the sample falls evenly on the shards.
constexpr std::uint64_t sample_stride = 61;

/// How many cases this one stands for.
std::uint64_t sample_weight(std::uint64_t index) {
  if (index < cases_counted_exactly) return 1;
  return index % sample_stride == 0 ? sample_stride : 0;
}

/// A case with parts has no generator, but the choices of its parts.
bool is_from(std::size_t generator, const Case& subject) {
  return subject.generator ? *subject.generator == generator : !subject.choices.empty();
}

bool is_avoided(const std::string& rule, const std::vector<std::string>& avoided) {
  return std::any_of(avoided.begin(), avoided.end(),
                     [&](const std::string& name) { return names_shape(name, rule); });
}

std::vector<std::vector<std::string>> rules_of(Generator& generator,
                                               std::span<const Case* const> cases) {
  if (auto* lister = dynamic_cast<RuleLister*>(&generator)) return lister->rules_of(cases);
  std::vector<std::vector<std::string>> rules;
  for (const Case* subject : cases) rules.push_back(generator.describe(*subject).rules);
  return rules;
}

}  // namespace

RuleCoverage::RuleCoverage(const Inputs& inputs, Store& store, RunId run)
    : generators_(inputs.generators()), store_(store), run_(run), unused_(generators_.size()) {
  for (std::size_t generator = 0; generator < generators_.size(); ++generator) {
    const std::vector<std::string> names = generators_[generator]->rules();
    has_rules_.push_back(!names.empty());
    for (const std::string& name : names) {
      const auto [entry, is_new] = indices_.emplace(name, rules_.size());
      if (is_new) rules_.push_back({name});
      add_rule_use(store, run, name, 0, false);
      if (is_avoided(name, inputs.avoided())) continue;
      rules_[entry->second].awaited_in.push_back(generator);
      ++unused_[generator];
    }
  }
  for (const RuleUse& use : load_rule_use(store, run)) {
    const auto entry = indices_.find(use.name);
    if (use.cases > 0 && entry != indices_.end()) mark_used(rules_[entry->second]);
  }
}

void RuleCoverage::count(std::span<const Case> cases, std::uint64_t first, std::uint64_t stride,
                         Feedback& out) const {
  for (std::size_t generator = 0; generator < generators_.size(); ++generator) {
    if (!has_rules_[generator]) continue;
    std::vector<const Case*> examined;
    std::vector<std::uint64_t> weights;
    for (std::size_t index = 0; index < cases.size(); ++index) {
      const std::uint64_t weight = sample_weight(first + index * stride);
      if (!is_from(generator, cases[index]) || (weight == 0 && unused_[generator] == 0)) continue;
      examined.push_back(&cases[index]);
      weights.push_back(weight);
    }
    if (examined.empty()) continue;
    const auto rules = rules_of(*generators_[generator], examined);
    for (std::size_t index = 0; index < rules.size(); ++index)
      add(rules[index], weights[index], out);
  }
}

void RuleCoverage::add(const std::vector<std::string>& names, std::uint64_t weight,
                       Feedback& out) const {
  out.rule_cases.resize(rules_.size());
  for (const std::string& name : names) {
    const auto entry = indices_.find(name);
    if (entry == indices_.end()) continue;
    std::optional<std::uint64_t>& cases = out.rule_cases[entry->second];
    cases = cases.value_or(0) + weight;
  }
}

void RuleCoverage::learn(const Feedback& feedback) {
  for (std::size_t index = 0; index < feedback.rule_cases.size(); ++index) {
    if (const std::optional<std::uint64_t> cases = feedback.rule_cases[index]) {
      Rule& rule = rules_[index];
      rule.unsaved = rule.unsaved.value_or(0) + *cases;
      mark_used(rule);
    }
  }
}

void RuleCoverage::mark_used(Rule& rule) {
  for (const std::size_t generator : rule.awaited_in) --unused_[generator];
  rule.awaited_in.clear();
}

void RuleCoverage::save() {
  for (Rule& rule : rules_) {
    if (rule.unsaved) add_rule_use(store_, run_, rule.name, *rule.unsaved, true);
    rule.unsaved.reset();
  }
}

}  // namespace outvote
