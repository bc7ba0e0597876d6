#include "oracle/vectors/step_checker.h"

#include "core/json/document.h"
#include "core/json/edit.h"
#include "core/json/pointer.h"
#include "core/model/marked_value.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

using Outcome = VectorResult::Outcome;
using Kind = Expectation::Kind;

/// `actual` without the members that `model` lacks, in every object down to the first array.
std::string fields_like(json::Value model, json::Value actual) {
  if (model.kind() != json::Kind::object || actual.kind() != json::Kind::object) {
    return json::write(actual);
  }
  std::string members;
  for (const json::Value member : actual) {
    std::string pointer;
    json::append_step(pointer, member.key());
    const std::optional<json::Value> counterpart = model.find(pointer);
    if (!counterpart) continue;
    json::add_member(members, member.escaped_key(), fields_like(*counterpart, member));
  }
  return "{" + members + "}";
}

}  // namespace

Answer StepChecker::relevant_part(const Answer& expected, AnswerView actual) const {
  Answer part = Answer::copy_of(actual);
  if (!partial_ || expected.status != Status::ok || actual.status != Status::ok) return part;
  json::Document model;
  json::Document document;
  const BytesView body = MarkedValue::of(actual.value).body;
  if (model.parse(MarkedValue::of(expected.value).body, json::Dialect::non_finite) &&
      document.parse(body, json::Dialect::non_finite)) {
    part.value.replace(actual.value.size() - body.size(), Bytes::npos,
                       fields_like(model.root(), document.root()));
  }
  return part;
}

std::vector<Difference> StepChecker::faults(const Expectation& expectation,
                                            AnswerView actual) const {
  if (expectation.kind != Kind::answers) {
    const bool wants_value = expectation.kind == Kind::any_value;
    if (wants_value ? actual.status == Status::ok : answered(actual.status)) return {};
    return {{Difference::Kind::status, "", wants_value ? "ok" : "an answer",
             Bytes(to_string(actual.status))}};
  }
  for (const Answer& expected : expectation.answers) {
    if (meets(judge_, expected, relevant_part(expected, actual).view())) return {};
  }
  const Answer& first = expectation.answers.front();
  return judge_.differences(first.view(), relevant_part(first, actual).view());
}

VectorResult StepChecker::check(const Expectation& expectation, AnswerView actual) const {
  if (actual.status == Status::absent) return {Outcome::absent, 0, Answer::copy_of(actual)};
  if (actual.status == Status::skip) {
    if (expectation.kind == Kind::unchecked) return {};
    return {Outcome::skipped, 0, Answer::copy_of(actual)};
  }
  std::vector<Difference> differences = faults(expectation, actual);
  if (differences.empty() && expectation.kind == Kind::answers && judge_.partial(actual)) {
    return {Outcome::skipped, 0, {Status::skip, "part of its answer cannot be compared"}};
  }
  if (differences.empty()) return {};
  return {Outcome::failed, 0, Answer::copy_of(actual), std::move(differences)};
}

Verdict StepChecker::vote(const Expectation& expectation,
                          std::span<const AnswerView> answers) const {
  const bool names_value =
      expectation.kind == Kind::answers && expectation.answers.front().status == Status::ok;
  std::vector<Answer> parts;
  std::vector<AnswerView> views;
  parts.reserve(answers.size());
  for (const AnswerView answer : answers) {
    Answer& part = parts.emplace_back(Answer::copy_of(answer));
    if (names_value) {
      part = relevant_part(expectation.answers.front(), answer);
    } else if (part.status == Status::ok) {
      part.value.clear();
    }
    views.push_back(part.view());
  }
  Signature signature;
  judge_.sign(views, signature);
  return judge_.decide(signature);
}

std::optional<Contradiction> StepChecker::find_contradiction(
    const Expectation& expectation, std::span<const AnswerView> answers) const {
  const Verdict verdict = vote(expectation, answers);
  if (!verdict.winner) return std::nullopt;
  const MemberList& majority = verdict.camps[*verdict.winner].members;
  if (majority.size() < 2) return std::nullopt;
  const std::vector<Difference> differences = faults(expectation, answers[majority.front()]);
  if (differences.empty()) return std::nullopt;
  Contradiction contradiction{majority};
  for (const Difference& difference : differences) {
    const bool is_field = difference.kind == Difference::Kind::field && !difference.where.empty();
    if (is_field) contradiction.fields.push_back(difference.where);
  }
  return contradiction;
}

}  // namespace outvote
