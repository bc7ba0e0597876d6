#include "voting/rulings/ruling.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/marked_value.h"
#include "core/secrets/secrets.h"

namespace outvote {

bool same_but_for_masks(const Judge& judge, AnswerView a, AnswerView b) {
  if (judge.same(a, b)) return true;
  if (!holds_mask(a.value) && !holds_mask(b.value)) return false;
  return judge.same({a.status, reveal_secrets(a.value), {}, a.stage},
                    {b.status, reveal_secrets(b.value), {}, b.stage});
}

bool meets(const Judge& judge, const Answer& expected, AnswerView actual) {
  if (expected.status == Status::error && expected.value.empty()) {
    return actual.status == Status::error;
  }
  return same_but_for_masks(judge, expected.view(), actual);
}

bool meets_any(const Judge& judge, std::span<const Answer> expected, AnswerView actual) {
  return std::any_of(expected.begin(), expected.end(),
                     [&](const Answer& answer) { return meets(judge, answer, actual); });
}

bool same_input(const Case& a, const Case& b) {
  if (a.step_count() != b.step_count()) return false;
  for (std::size_t step = 0; step < a.step_count(); ++step) {
    if (a.step(step).verb != b.step(step).verb || a.step(step).payload != b.step(step).payload) {
      return false;
    }
  }
  return true;
}

std::uint64_t input_key(std::uint64_t key, StepView step) {
  return hash_bytes(step.payload, key + static_cast<std::uint64_t>(step.verb));
}

std::uint64_t input_key(const Case& subject) {
  std::uint64_t key = 0;
  for (std::size_t index = 0; index < subject.step_count(); ++index) {
    key = input_key(key, subject.step(index));
  }
  return key;
}

std::uint64_t input_key(const Finding& core) {
  return input_key(deciding_part(core.vote.example));
}

std::optional<std::size_t> find_member(const std::vector<Member>& members,
                                       const std::string& name) {
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (members[member].name == name) return member;
  }
  return std::nullopt;
}

Case deciding_part(const Example& example) {
  if (!example.subject.is_sequence()) return Case::of(example.subject.input);
  const std::span<const Step> steps = std::span(example.subject.steps).first(example.step + 1);
  return Case::sequence({steps.begin(), steps.end()});
}

std::string id_of_input(const Case& subject) {
  const Bytes input = subject.is_sequence() ? Case::sequence(subject.steps).input : subject.input;
  return fmt::format("{:010x}", hash_bytes(input) >> 24);
}

std::vector<Answer> right_answers(const Finding& finding) {
  if (finding.ruling && !finding.ruling->answers.empty()) return finding.ruling->answers;
  const Verdict& verdict = finding.vote.verdict;
  if (!verdict.winner) return {};
  const std::vector<Answer>& answers = finding.vote.example.answers;
  const auto omitted = [&](std::size_t member) {
    return MarkedValue::of(answers[member].value).omits.size();
  };
  const Answer& answer =
      answers[std::ranges::min(verdict.camps[*verdict.winner].members, {}, omitted)];
  return {Answer{answer.status, answer.value}};
}

bool same_scope(const Ruling& a, const Ruling& b) {
  const bool of_class = a.scope == Ruling::Scope::inputs;
  if ((a.kind == Ruling::Kind::same) != (b.kind == Ruling::Kind::same)) return false;
  if (of_class != (b.scope == Ruling::Scope::inputs) || a.only != b.only) return false;
  return of_class ? a.inputs == b.inputs : same_input(a.subject, b.subject);
}

std::string id_of_class(const Ruling& ruling) {
  std::uint64_t hash = 0;
  for (const std::string& part : {ruling.inputs.matches, ruling.inputs.uses, ruling.inputs.error}) {
    hash = hash_bytes(part, hash);
  }
  if (!ruling.inputs.part.empty()) hash = hash_bytes("part " + ruling.inputs.part, hash);
  if (!ruling.inputs.field.empty()) hash = hash_bytes("field " + ruling.inputs.field, hash);
  for (const std::string& name : ruling.only) hash = hash_bytes(name, hash);
  return fmt::format("{:010x}", hash >> 24);
}

}  // namespace outvote
