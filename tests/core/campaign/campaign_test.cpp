#include <gtest/gtest.h>

#include <map>

#include "tests/support/fake_campaign.h"

namespace outvote {
namespace {

Roster planted_panel() {
  return fake_roster({echo, echo, echo, faulty_on("!"), faulty_on("?", {Status::crash})});
}

Inputs word_mutants() {
  return mutants_of({"some words", "more words"}, {"!", "?"});
}

TEST(Campaign, CountsEveryCaseOfAPlantedFault) {
  FakeCampaign campaign(fake_roster({echo, echo, faulty_on("!")}), word_mutants());
  std::uint64_t triggers = 0;
  Case subject;
  for (std::uint64_t index = 0; index < 1000; ++index) {
    campaign.inputs.make(1, index, subject);
    triggers += subject.input.find('!') != Bytes::npos ? 1 : 0;
  }
  ASSERT_GT(triggers, 0);

  const Scorecard card = campaign.score(1000);
  EXPECT_EQ(card.count(VerdictKind::agree), 1000 - triggers);
  EXPECT_EQ(card.ranking.back().member, 2);
  EXPECT_EQ(card.ranking.back().outliers, triggers);
  ASSERT_EQ(card.findings.size(), 1);
  EXPECT_EQ(card.findings[0].cases, triggers);
}

TEST(Campaign, CountsDoNotDependOnJobs) {
  EXPECT_EQ(FakeCampaign(planted_panel(), word_mutants()).run_to(2000, 1).tallies,
            FakeCampaign(planted_panel(), word_mutants()).run_to(2000, 4).tallies);
}

TEST(Campaign, AResumedRunEndsLikeAnUndisturbedOne) {
  FakeCampaign resumed(planted_panel(), word_mutants());
  resumed.run_to(777);
  EXPECT_EQ(resumed.run_to(2000).tallies,
            FakeCampaign(planted_panel(), word_mutants()).run_to(2000).tallies);
}

TEST(Campaign, ShardsAddUpToTheWhole) {
  std::map<Signature, std::uint64_t> sum;
  for (std::uint32_t index = 0; index < 3; ++index) {
    for (const Tally& tally :
         FakeCampaign(planted_panel(), word_mutants(), 1, {index, 3}).run_to(1000).tallies) {
      sum[tally.signature] += tally.cases;
    }
  }
  const RunRecord whole = FakeCampaign(planted_panel(), word_mutants()).run_to(1000);
  ASSERT_EQ(sum.size(), whole.tallies.size());
  for (const Tally& tally : whole.tallies) EXPECT_EQ(sum[tally.signature], tally.cases);
}

TEST(Campaign, KeepsABoundedNumberOfExamples) {
  FakeCampaign campaign(fake_roster({echo, echo, faulty_on("w")}), word_mutants());
  EXPECT_LE(campaign.run_to(20'000).samples.size(), 32);
}

TEST(Campaign, EndsWhenAFixedCorpusIsUsedUp) {
  const Inputs corpus({.mutate = false}, {Case::of("a"), Case::of("b")});
  const RunInfo run = FakeCampaign(planted_panel(), corpus).run_to(100).run;
  EXPECT_EQ(run.cases, 2);
  EXPECT_TRUE(run.finished);
}

TEST(Campaign, GoesOnWithoutOneThatIsAbsentAndSaysSo) {
  const Scorecard card =
      FakeCampaign(fake_roster({echo, echo, nullptr}), word_mutants()).score(100);
  EXPECT_EQ(card.count(VerdictKind::agree), 100);
  EXPECT_EQ(card.ranking.back().rank, std::nullopt);
  ASSERT_EQ(card.notices.size(), 1);
  EXPECT_TRUE(card.notices[0].starts_with("c was absent"));
}

TEST(Scorecard, TiesShareARank) {
  const Scorecard card =
      FakeCampaign(fake_roster({faulty_on("w"), echo, echo}), word_mutants()).score(9);
  EXPECT_EQ(card.ranking[0].rank, 1);
  EXPECT_EQ(card.ranking[1].rank, 1);
  EXPECT_EQ(card.ranking[2].rank, 3);
  EXPECT_EQ(card.ranking[2].member, 0);
}

}  // namespace
}  // namespace outvote
