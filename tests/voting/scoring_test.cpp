#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "core/model/dissent.h"
#include "voting/judge.h"
#include "voting/rulings/review.h"
#include "voting/rulings/rulebook.h"
#include "voting/scorecard.h"
#include "voting/scoring/ranking.h"

namespace outvote {
namespace {

using Outcome = Explanation::Outcome;

/// Builds the record of a run of five, in which each answer is one letter.
class Scoring : public testing::Test {
 protected:
  Scoring() {
    for (const char* name : {"a", "b", "c", "d", "e"})
      record.run.members.push_back({name, name, name});
    judge = make_judge(record.run.members, {}, {});
  }

  Example example(const Bytes& input, std::string_view letters) const {
    Example made{.subject = Case::of(input)};
    for (const char letter : letters) made.answers.push_back({Status::ok, {letter}});
    judge->sign(views_of(made.answers), made.signature);
    return made;
  }

  /// Its owner is the last whose answer is not `x`.
  void add_core(const Bytes& input, std::string_view letters, const Bytes& place) {
    record.cores.push_back({.id = input,
                            .smallest = example(input, letters),
                            .original = example(input, letters),
                            .confirmation = {Stability::repeatable},
                            .trigger = Trigger{.place = place},
                            .owner = letters.find_last_not_of('x')});
  }

  /// Each dissenter gets a symptom that these cases alone have.
  std::vector<Symptom> add_cases(std::string_view letters, std::uint64_t cases,
                                 std::uint64_t steered = 0) {
    const Example sample = example("sample", letters);
    const Verdict verdict = judge->decide(sample.signature);
    record.tallies.push_back({sample.signature, cases, steered});
    record.run.cases += cases;
    std::vector<Symptom> symptoms;
    for (const std::size_t member : dissenters(sample.signature)) {
      symptoms.push_back(
          {.member = member, .outvoted = verdict.blames(member), .reason = Bytes(letters)});
      record.symptoms.push_back({symptoms.back(), record.tallies.back()});
      record.samples.push_back({symptoms.back(), sample});
    }
    return symptoms;
  }

  void add_trace(const Symptom& symptom, std::uint64_t cases, Explanation explanation) {
    record.traces.push_back({symptom, std::move(explanation), cases, cases});
  }

  /// `cores` has one for each dissenter.
  void add_traced(std::string_view letters, std::uint64_t cases,
                  const std::vector<std::string>& cores, std::uint64_t steered = 0) {
    auto core = cores.begin();
    for (const Symptom& symptom : add_cases(letters, cases, steered))
      add_trace(symptom, cases, {.cores = {*core++}});
  }

  Scorecard score(std::vector<FiledRuling> rulings = {}) const {
    const Rulebook rulebook(std::move(rulings), *judge, record.run.members);
    const auto review = [&](std::vector<Finding>& findings) {
      review_findings(rulebook, {}, findings);
    };
    return make_scorecard(record, *judge, {.review = review});
  }

  static std::vector<std::uint64_t> charged(const Scorecard& card) {
    std::vector<std::uint64_t> cases(card.ranking.size());
    for (const Standing& standing : card.ranking) cases[standing.member] = standing.charged;
    return cases;
  }

  static FiledRuling invalid(const std::string& id, const Bytes& input) {
    return {{Ruling::Kind::invalid, id, Case::of(input)}};
  }

  RunRecord record;
  std::unique_ptr<Judge> judge;
};

TEST_F(Scoring, AMixtureIsChargedToItsCausesAndARulingMovesOnlyWhomItConcerns) {
  add_core("d1", "xxxyx", "one");
  add_core("e1", "xxxxy", "two");
  add_traced("xxxyx", 10, {"d1"});
  add_traced("xxxyy", 7, {"d1", "e1"});
  EXPECT_THAT(charged(score()), testing::ElementsAre(0, 0, 0, 17, 7));
  EXPECT_EQ(score().count(VerdictKind::ambiguous), 7);
  EXPECT_THAT(charged(score({invalid("", "d1")})), testing::ElementsAre(0, 0, 0, 0, 7));
}

TEST_F(Scoring, TheRankingGoesByTheCasesThatWereNotSteered) {
  add_core("d1", "xxxyx", "one");
  add_core("e1", "xxxxy", "two");
  record.run.sampled = true;
  add_cases("xxxxx", 9000);
  add_traced("xxxxy", 900, {"e1"});
  add_traced("xxxyx", 5100, {"d1"}, 5000);

  const Scorecard card = score();
  EXPECT_EQ(card.unsteered, 10'000);
  EXPECT_THAT(charged(card), testing::ElementsAre(0, 0, 0, 5100, 900));
  std::vector<std::tuple<std::size_t, std::size_t, bool>> rows;
  rows.reserve(card.ranking.size());
  for (const Standing& one : card.ranking)
    rows.emplace_back(one.member, one.rank.value_or(0), one.level);
  EXPECT_EQ(rows, (decltype(rows){
                      {0, 1, true}, {1, 1, true}, {2, 1, true}, {3, 4, false}, {4, 5, false}}));
  EXPECT_DOUBLE_EQ(card.ranking[3].rate.estimate, 0.01);
}

TEST(Ranking, TwoThatAreEachLevelWithAThirdAreStillToldApart) {
  std::vector<Standing> standings = {{.member = 0, .answered = 1, .rate = {0.5, 0.4, 0.6}},
                                     {.member = 1, .answered = 1, .rate = {0.3, 0.1, 0.5}},
                                     {.member = 2, .answered = 1, .rate = {0.1, 0.0, 0.2}},
                                     {.member = 3, .answered = 1, .rate = {0.8, 0.7, 0.9}}};
  rank(standings, 1, RankBy::outliers);
  std::string rows;
  for (const Standing& one : standings) {
    rows += std::to_string(one.member) + ":" + std::to_string(one.best_place) + "-" +
            std::to_string(one.worst_place) + " ";
  }
  EXPECT_EQ(rows, "2:1-2 1:1-3 0:2-3 3:4-4 ");
}

TEST_F(Scoring, TheIntervalHoldsTheTrueShareInNineRunsOfTen) {
  constexpr double true_share = 0.05;
  add_core("e1", "xxxxy", "two");
  record.run.sampled = true;
  const RunRecord blank = record;
  std::mt19937 random(1);
  int held = 0;
  double widths = 0;
  for (int run = 0; run < 200; ++run) {
    record = blank;
    const std::uint64_t divergent = std::binomial_distribution<std::uint64_t>(20'000, 0.05)(random);
    add_cases("xxxxx", 20'000 - divergent);
    add_trace(add_cases("xxxxy", divergent)[0], 4, {.cores = {"e1"}});
    const Scorecard card = score();
    const ChargeRate rate = std::ranges::find(card.ranking, 4, &Standing::member)->rate;
    held += rate.low <= true_share && true_share <= rate.high ? 1 : 0;
    widths += rate.high - rate.low;
  }
  EXPECT_GE(held, 180);
  EXPECT_LT(widths / 200, true_share / 2);
}

TEST_F(Scoring, TwoThatShareAFaultEachHaveAFindingWithTheirOwnCount) {
  record.run.members.push_back({"f", "f", "f"});
  judge = make_judge(record.run.members, {}, {});
  add_core("of f", "xxxxyy", "one");
  add_core("of e", "xxxxyy", "one");
  record.cores.back().owner = 4;
  add_traced("xxxxyy", 3, {"of e", "of f"});
  add_traced("xxxxxy", 20, {"of f"});
  const Scorecard card = score();
  EXPECT_THAT(charged(card), testing::ElementsAre(0, 0, 0, 0, 3, 23));
  ASSERT_EQ(card.findings.size(), 2);
  EXPECT_EQ(std::pair(card.findings[0].core, card.findings[0].cases),
            std::pair(Bytes("of f"), 23UL));
  EXPECT_EQ(card.findings[1].cases, 3);
}

TEST_F(Scoring, ARulingForTheOutlierGivesEachOfTheOthersAFinding) {
  add_core("e1", "xxxxy", "one");
  add_traced("xxxxy", 6, {"e1"});
  const Scorecard card = score({{{Ruling::Kind::expect, "", Case::of("e1"), {{Status::ok, "y"}}}}});
  EXPECT_THAT(charged(card), testing::ElementsAre(6, 6, 6, 6, 0));
  std::set<std::string> ids;
  for (const Finding& finding : card.findings) ids.insert(finding.id);
  EXPECT_EQ(ids.size(), 4);
}

TEST_F(Scoring, CoresAtOnePlaceAreOneFindingInAnyOrder) {
  add_core("long", "xxxxy", "place");
  add_core("s", "xxxxz", "place");
  add_core("other", "xxxyx", "place");
  const auto outline = [&] {
    std::map<std::string, std::vector<Bytes>> inputs;
    for (const Finding& finding : score().findings) {
      inputs[finding.id].push_back(finding.vote.example.subject.input);
      for (const Finding& variant : finding.variants) inputs[finding.id].push_back(variant.id);
    }
    return inputs;
  };
  const auto forward = outline();
  EXPECT_THAT(forward, testing::UnorderedElementsAre(
                           testing::Pair(testing::_, testing::ElementsAre("s", "long")),
                           testing::Pair(testing::_, testing::ElementsAre("other"))));
  std::ranges::reverse(record.cores);
  EXPECT_EQ(outline(), forward);
}

TEST_F(Scoring, ARulingOnOneCoreLeavesItsSiblingStanding) {
  add_core("s", "xxxxy", "place");
  add_core("long", "xxxxy", "place");
  const std::string id = score().findings.at(0).id;
  const auto standing = [&](const FiledRuling& ruling) {
    return std::ranges::count_if(score({ruling}).findings, &Finding::stands);
  };
  EXPECT_EQ(standing(invalid("0123456789", "s")), 1);
  EXPECT_EQ(standing(invalid("long", "long")), 1);
  EXPECT_EQ(standing(invalid(id, "long")), 0);
}

TEST_F(Scoring, CasesThatFitNoTriggerAreUnexplainedButStillCharged) {
  add_core("e1", "xxxxy", "place");
  const Symptom symptom = add_cases("xxxxy", 100)[0];
  add_trace(symptom, 7, {.cores = {"e1"}});
  add_trace(symptom, 3, {Outcome::unexplained});
  const Scorecard card = score();
  EXPECT_EQ(card.unexplained, 30);
  EXPECT_EQ(card.ranking.back().charged, 100);
  EXPECT_FALSE(card.ranking.back().charged_estimated);
}

TEST_F(Scoring, OnlyTheCasesShownToBeCoincidencesAreMoved) {
  add_core("d1", "xxxyx", "one");
  add_core("e1", "xxxxy", "two");
  const Symptom symptom = add_cases("xxxxy", 100)[0];
  add_trace(symptom, 2, {.cores = {"e1"}});
  add_trace(symptom, 2, {.cores = {"d1"}});
  EXPECT_THAT(charged(score()), testing::ElementsAre(0, 0, 0, 2, 98));
}

TEST_F(Scoring, ASymptomThatWasNeverExaminedIsListedAsUnconfirmed) {
  add_core("e1", "xxxxy", "two");
  add_cases("xxyxx", 2);
  const Scorecard card = score();
  ASSERT_EQ(card.findings.size(), 2);
  EXPECT_EQ(card.findings.back().confirmation.stability, Stability::unconfirmed);
  EXPECT_EQ(card.findings.back().implementation, 2);
  EXPECT_EQ(card.unexplained, 2);
}

TEST_F(Scoring, TheSecondFindingIsTheOneLeastLikeTheFirst) {
  add_core("number 1", "xxxxy", "one");
  add_core("number 2", "xxxxy", "two");
  add_core("{string}", "xxxyx", "three");
  const Symptom symptom = add_cases("xxxxy", 9)[0];
  add_trace(symptom, 5, {.cores = {"number 1"}});
  add_trace(symptom, 4, {.cores = {"number 2"}});
  add_traced("xxxyx", 1, {"{string}"});
  EXPECT_EQ(score().findings.at(1).core, "{string}");
}

}  // namespace
}  // namespace outvote
