#include "core/campaign/line_repair.h"

#include <algorithm>
#include <map>

namespace outvote {
namespace {

/// A compiler that crashes has accepted nothing, though the panel should hear of it.
bool accepted(AnswerView answer) {
  return answered(answer.status) || (failed(answer.status) && answer.stage == Stage::run);
}

/// Nothing if the refusal names none of its lines, or all.
std::optional<Case> next_variant(const RepairRule& rule, const Case& subject, AnswerView refusal) {
  if (subject.is_sequence()) return std::nullopt;
  Bytes rest = without_lines(subject.input, rule.lines_named(refusal.value));
  if (rest.empty() || rest.size() == subject.input.size()) return std::nullopt;
  return Case::of(std::move(rest));
}

std::size_t count_answers(const Signature& signature) {
  std::size_t count = 0;
  for (std::size_t member = 0; member < signature.size(); ++member) {
    count += answered(signature.status(member)) ? 1 : 0;
  }
  return count;
}

bool supersedes(const Signature& later, const Signature& earlier) {
  if (earlier.divergent()) return false;
  return later.divergent() || count_answers(later) > count_answers(earlier);
}

}  // namespace

Bytes without_lines(BytesView text, std::vector<std::size_t> numbers) {
  std::sort(numbers.begin(), numbers.end());
  Bytes kept;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const BytesView line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    if (!std::binary_search(numbers.begin(), numbers.end(), number)) kept += line;
    text.remove_prefix(line.size());
  }
  return kept;
}

void Repairer::Variants::add(Case variant, Repaired origin) {
  cases.push_back(std::move(variant));
  origins.push_back(std::move(origin));
}

std::optional<std::vector<Repaired>> Repairer::repair(std::span<const Case> cases,
                                                      const BatchOptions& options) {
  if (rules_.empty()) return std::vector<Repaired>();
  rates_.clear();
  // All the answers are read before the runner is asked anything else.
  std::vector<Variants> pending;
  for (const RepairRule& rule : rules_) {
    rates_.push_back({.member = rule.member});
    pending.push_back(first_variants(rule, cases, rates_.back()));
  }
  Variants settled;
  for (std::size_t index = 0; index < rules_.size(); ++index) {
    persist(rules_[index], std::move(pending[index]), options, rates_[index], settled);
  }
  std::vector<Repaired> repaired = vote(std::move(settled), options);
  if (options.stopped()) return std::nullopt;
  return repaired;
}

Repairer::Variants Repairer::first_variants(const RepairRule& rule, std::span<const Case> cases,
                                            RepairRate& rate) {
  Variants variants;
  Signature signature;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const std::size_t step = runner_.sign(index, signature);
    const AnswerView answer = runner_.answers(index, step)[rule.member];
    if (answer.status != Status::absent) ++rate.cases;
    if (accepted(answer)) ++rate.accepted_before;
    if (answer.status != Status::skip) continue;
    if (std::optional<Case> variant = next_variant(rule, cases[index], answer)) {
      variants.add(std::move(*variant), {index, signature});
    }
  }
  rate.accepted_after = rate.accepted_before;
  return variants;
}

/// Asks the one member until it no longer refuses, and adds the variants it ends with to `settled`.
void Repairer::persist(const RepairRule& rule, Variants pending, const BatchOptions& options,
                       RepairRate& rate, Variants& settled) {
  for (int pass = 0; pass < most_passes && !pending.cases.empty(); ++pass) {
    const std::vector<Example> examples = runner_.examples(pending.cases, options, {rule.member});
    Variants refused;
    for (std::size_t index = 0; index < examples.size(); ++index) {
      const AnswerView answer = examples[index].answers[rule.member].view();
      Case& subject = pending.cases[index];
      Repaired& origin = pending.origins[index];
      if (accepted(answer)) ++rate.accepted_after;
      if (answer.status == Status::skip) {
        std::optional<Case> variant = next_variant(rule, subject, answer);
        if (variant) refused.add(std::move(*variant), std::move(origin));
      } else if (answer.status != Status::absent && !origin.original.divergent()) {
        settled.add(std::move(subject), std::move(origin));
      }
    }
    pending = std::move(refused);
  }
}

std::vector<Repaired> Repairer::vote(Variants settled, const BatchOptions& options) {
  std::vector<Example> examples = runner_.examples(settled.cases, options);
  std::map<std::size_t, Repaired> best;  // By case.
  for (std::size_t index = 0; index < examples.size(); ++index) {
    Repaired& candidate = settled.origins[index];
    const auto rival = best.find(candidate.index);
    const Signature& earlier =
        rival == best.end() ? candidate.original : rival->second.variant.signature;
    if (!supersedes(examples[index].signature, earlier)) continue;
    candidate.variant = std::move(examples[index]);
    const std::size_t key = candidate.index;
    best[key] = std::move(candidate);
  }
  std::vector<Repaired> repaired;
  repaired.reserve(best.size());
  for (auto& [index, entry] : best) repaired.push_back(std::move(entry));
  return repaired;
}

}  // namespace outvote
