#include "oracle/vectors/checker.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/json/document.h"
#include "core/json/pointer.h"
#include "oracle/process_setup.h"
#include "voting/rulings.h"

namespace outvote {
namespace {

using Outcome = VectorResult::Outcome;
using Kind = Expectation::Kind;

constexpr std::size_t batch_size = 64;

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
    members += fmt::format(R"({}"{}":{})", members.empty() ? "" : ",", member.escaped_key(),
                           fields_like(*counterpart, member));
  }
  return "{" + members + "}";
}

class Checker {
 public:
  Checker(Poll& poll, bool partial) : poll_(poll), judge_(poll.judge()), partial_(partial) {}

  /// `index` is the vector's place in the poll's latest batch.
  TestedVector check(const TestVector& vector, std::size_t index) {
    TestedVector tested{vector.name, vector.subject.is_sequence()};
    tested.results.resize(poll_.everyone().size());
    for (std::size_t step = 0; step < vector.steps.size(); ++step) {
      const std::span<const AnswerView> answers = poll_.answers(index, step);
      bool any_failed = false;
      for (std::size_t member = 0; member < answers.size(); ++member) {
        VectorResult& result = tested.results[member];
        if (result.outcome == Outcome::failed || result.outcome == Outcome::absent) continue;
        VectorResult now = check_step(vector.steps[step], answers[member]);
        now.step = step;
        any_failed |= now.outcome == Outcome::failed;
        const bool first_skip =
            now.outcome == Outcome::skipped && result.outcome == Outcome::passed;
        if (first_skip || now.outcome == Outcome::failed || now.outcome == Outcome::absent) {
          result = std::move(now);
        }
      }
      if (any_failed && !tested.contradiction) {
        tested.contradiction = find_contradiction(vector.steps[step], answers);
      }
    }
    return tested;
  }

 private:
  /// The part of `actual` that is held against `expected`.
  Answer relevant_part(const Answer& expected, AnswerView actual) const {
    Answer part = Answer::copy_of(actual);
    if (!partial_ || expected.status != Status::ok || actual.status != Status::ok) return part;
    json::Document model;
    json::Document document;
    if (model.parse(expected.value, json::Dialect::non_finite) &&
        document.parse(actual.value, json::Dialect::non_finite)) {
      part.value = fields_like(model.root(), document.root());
    }
    return part;
  }

  /// Empty if `actual`, which is an answer or a failure, is as expected.
  std::vector<Difference> faults(const Expectation& expectation, AnswerView actual) const {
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

  VectorResult check_step(const Expectation& expectation, AnswerView actual) const {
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

  /// The vote on as much of the answers as the vector has a view on.
  Verdict vote(const Expectation& expectation, std::span<const AnswerView> answers) const {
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

  std::optional<Contradiction> find_contradiction(const Expectation& expectation,
                                                  std::span<const AnswerView> answers) const {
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

  Poll& poll_;
  const Judge& judge_;
  bool partial_;
};

}  // namespace

std::vector<TestedVector> check_vectors(std::span<const TestVector> vectors, Poll& poll,
                                        bool partial) {
  Checker checker(poll, partial);
  std::vector<TestedVector> tested;
  while (!vectors.empty()) {
    std::vector<Case> cases;
    for (const TestVector& vector : vectors.first(std::min(vectors.size(), batch_size))) {
      cases.push_back(vector.subject);
    }
    const std::size_t covered = poll.ask(cases, {.stop = &interrupted()});
    stop_if_interrupted();
    for (std::size_t index = 0; index < covered; ++index) {
      tested.push_back(checker.check(vectors[index], index));
    }
    vectors = vectors.subspan(covered);
  }
  return tested;
}

}  // namespace outvote
