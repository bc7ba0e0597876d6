#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "tests/voting/judging.h"
#include "voting/compare/normaliser.h"

namespace outvote {
namespace {

/// Each property tries this many draws in each of RapidCheck's rounds.
constexpr int draws = 10;

std::size_t below(std::size_t bound) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bound));
}

template <typename Value>
Value one_of(const std::vector<Value>& values) {
  return values[below(values.size())];
}

/// Drawn from few values in several spellings, so that equal ones are common.
std::string some_json(int depth) {
  const std::size_t shape = depth == 0 ? 0 : below(3);
  if (shape == 0) {
    return one_of<std::string>({"1", "1.0", "1.04", "995e-3", "-0", "1e999",
                                "1.7976931348623157e308", "4e-324", "12e-99999999999999999999",
                                "null", "NaN", R"("nan")", R"("a")", R"("\u0061")", R"("\ud800")",
                                "\"\xff\""});
  }
  std::string text = shape == 1 ? "[" : "{";
  for (std::size_t left = below(4); left > 0; --left) {
    if (shape == 2) text += one_of<std::string>({R"("a":)", R"("\u0061" :)", R"("b":)"});
    text += some_json(depth - 1) + (left > 1 ? ", " : "");
  }
  return text + (shape == 1 ? "]" : "}");
}

std::string some_text() {
  std::string text;
  for (std::size_t left = below(5); left > 0; --left) text += one_of<char>({'a', ' ', '\r', '\n'});
  return text;
}

std::vector<std::string> some_paths() {
  std::vector<std::string> paths;
  while (below(3) == 0) paths.push_back(one_of<std::string>({"", "/a", "/0", "/*/1", "/**/b"}));
  return paths;
}

ComparePolicy some_policy() {
  ComparePolicy policy{one_of<CompareAs>(
      {CompareAs::json, CompareAs::json, CompareAs::text, CompareAs::bytes, CompareAs::status})};
  if (below(2) == 0) policy.error_class = "a+";
  if (policy.as != CompareAs::json) return policy;
  policy.ignore = some_paths();
  policy.unordered = some_paths();
  policy.doubles = some_paths();
  policy.nan = some_paths();
  for (const std::string& path : some_paths()) policy.round.push_back({path, one_of<int>({2, 16})});
  return policy;
}

std::string some_value(const ComparePolicy& policy) {
  return policy.as == CompareAs::json && below(8) != 0 ? some_json(2) : some_text();
}

Status some_status() {
  return below(4) != 0 ? Status::ok : static_cast<Status>(below(6));
}

/// What a verdict says, with members named rather than numbered.
std::vector<std::string> by_names(const Verdict& verdict, const std::vector<Member>& members) {
  const auto names = [&](const MemberList& list) {
    std::string letters;
    for (const std::size_t member : list) letters += members[member].name;
    std::sort(letters.begin(), letters.end());
    return letters;
  };
  std::vector<std::string> facts;
  facts.reserve(verdict.camps.size());
  for (const Camp& camp : verdict.camps) {
    facts.push_back(names(camp.members) + std::to_string(camp.votes));
  }
  std::sort(facts.begin(), facts.end());
  facts.emplace_back(to_string(verdict.kind));
  facts.emplace_back(to_string(verdict.confidence));
  facts.emplace_back(to_string(verdict.basis));
  facts.push_back(names(verdict.outliers));
  facts.push_back(verdict.winner ? names(verdict.camps[*verdict.winner].members) : "");
  facts.emplace_back(verdict.doubts_reference ? "doubted" : "");
  return facts;
}

void verdict_ignores_order() {
  const std::size_t count = 2 + below(8);
  std::string families;
  std::vector<Answer> answers;
  const auto field = [] { return one_of<std::string>({"1", "1", "1", "1.0", "2", "[1]", "[2]"}); };
  for (std::size_t member = 0; member < count; ++member) {
    families += one_of<char>({'.', '.', '.', 'X', 'X', 'Y', '-'});
    answers.push_back({some_status(), "[" + field() + "," + field() + "]"});
  }
  std::vector<Member> members = members_for(count, families);
  const Fraction majority = one_of<Fraction>({{1, 2}, {2, 3}, {3, 4}});
  const std::string reference = below(4) == 0 ? "a" : "";
  const auto vote = [&] {
    VotePolicy policy{majority};
    for (std::size_t member = 0; member < count; ++member) {
      if (members[member].name == reference) policy.reference = member;
    }
    const auto judge = make_judge(members, {.as = CompareAs::json}, policy);
    return by_names(judge->decide(signature_of(*judge, answers)), members);
  };
  const std::vector<std::string> before = vote();
  for (std::size_t member = 1; member < count; ++member) {
    const std::size_t other = below(member + 1);
    std::swap(members[member], members[other]);
    std::swap(answers[member], answers[other]);
  }
  RC_ASSERT(vote() == before);
}

void form_is_idempotent() {
  const ComparePolicy policy = some_policy();
  const Normaliser normaliser(policy);
  const Form form = normaliser.form_of(ok(some_value(policy)));
  const Form again = normaliser.form_of(ok(form.text));
  RC_ASSERT(again.text == form.text);
  RC_ASSERT(again.kind == form.kind);
}

// Camps are a partition, so agreeing with them makes `same` an equivalence.
void same_matches_camps_and_differences() {
  constexpr std::size_t count = 6;
  const ComparePolicy policy = some_policy();
  const auto judge = make_judge(members_for(count), policy, {});
  std::vector<Answer> answers(count);
  for (Answer& answer : answers) answer = {some_status(), some_value(policy)};
  const Signature signature = signature_of(*judge, answers);
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < count; ++b) {
      const bool together =
          signature.status(a) == signature.status(b) && signature.camp(a) == signature.camp(b);
      RC_ASSERT(judge->same(answers[a].view(), answers[b].view()) == together);
      RC_ASSERT(judge->differences(answers[a].view(), answers[b].view()).empty() == together);
    }
  }
}

bool holds(void (*property)()) {
  return rc::check([property] {
    for (int draw = 0; draw < draws; ++draw) property();
  });
}

TEST(VotingProperty, AVerdictDoesNotDependOnThePanelsOrder) {
  EXPECT_TRUE(holds(verdict_ignores_order));
}

TEST(VotingProperty, ACanonicalFormIsItsOwnForm) {
  EXPECT_TRUE(holds(form_is_idempotent));
}

TEST(VotingProperty, SameIsAnEquivalenceThatAgreesWithCampsAndDifferences) {
  EXPECT_TRUE(holds(same_matches_camps_and_differences));
}

}  // namespace
}  // namespace outvote
