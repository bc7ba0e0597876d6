#include <gtest/gtest.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>

#include "core/model/dissent.h"
#include "core/store/runs.h"
#include "tests/support/fake_campaign.h"

namespace outvote {
namespace {

/// The last `count` members follow.
Roster with_followers(const std::vector<Behaviour>& behaviours, std::size_t count = 1) {
  Roster roster = fake_roster(behaviours);
  for (RosterEntry& entry : std::span(roster).last(count)) entry.follows = true;
  return roster;
}

/// Keeps a follower from answering until a leader has met so many cases, as a very slow one would.
class Gate {
 public:
  explicit Gate(std::uint64_t cases) : left_(cases) {}

  Behaviour leader(Behaviour behaviour) {
    return [this, behaviour = std::move(behaviour)](StepView step, const BatchOptions& options) {
      const std::scoped_lock lock(mutex_);
      if (left_ > 0) --left_;
      if (left_ == 0) opened_.notify_all();
      return behaviour(step, options);
    };
  }

  Behaviour follower(Behaviour behaviour) {
    return [this, behaviour = std::move(behaviour)](StepView step, const BatchOptions& options) {
      std::unique_lock lock(mutex_);
      // Only so that a run which waits for it fails, and does not hang.
      if (!opened_.wait_for(lock, std::chrono::minutes(2), [this] { return left_ == 0; })) {
        ADD_FAILURE() << "the others waited for the follower";
        left_ = 0;
      }
      given.emplace(step.payload);
      return behaviour(step, options);
    };
  }

  std::set<Bytes> given;

 private:
  std::mutex mutex_;
  std::condition_variable opened_;
  std::uint64_t left_;
};

const Standing& standing_of(const Scorecard& card, std::size_t member) {
  return *std::ranges::find(card.ranking, member, &Standing::member);
}

Inputs guided_mutants(std::vector<Case> corpus) {
  return {InputsConfig{.max_size = 32}, std::move(corpus)};
}

constexpr std::uint64_t many = 20'000;

TEST(Followers, TheOthersRunAllTheirCasesWhileOneHasNotAnsweredItsFirst) {
  Gate gate(many);
  FakeCampaign campaign(with_followers({gate.leader(echo), echo, gate.follower(echo)}),
                        mutants_of({"some words"}));
  const Scorecard card = campaign.score(many);
  EXPECT_EQ(card.count(VerdictKind::agree), many);
  EXPECT_EQ(standing_of(card, 0).answered, many);
  const Standing& follower = standing_of(card, 2);
  EXPECT_LT(follower.answered, many / 10);
  EXPECT_EQ(follower.answered + follower.unasked, many);
  EXPECT_EQ(follower.absent, 0);
  EXPECT_EQ(follower.rank, 1);
  EXPECT_EQ(load_effort(campaign.store, campaign.run).followers, MemberList{2});
}

TEST(Followers, GetTheCorpusAndEachNewMessageHoweverFarBehindTheyAre) {
  std::vector<Case> corpus;
  corpus.reserve(600);
  for (int number = 0; number < 600; ++number) corpus.push_back(Case::of(std::to_string(number)));
  std::mutex mutex;
  std::optional<Bytes> first_refused;
  const Behaviour picky = [&, seen = std::uint64_t{0}](StepView step,
                                                       const BatchOptions& options) mutable {
    const std::scoped_lock lock(mutex);
    // Only the jobs ask for coverage. By now the sample has long been full.
    if (options.coverage && ++seen > many / 2 && !first_refused && step.payload.size() > 8) {
      first_refused = step.payload;
    }
    return step.payload == first_refused ? Answer{Status::error, "unheard of"} : ok(step.payload);
  };
  Gate gate(many);
  FakeCampaign campaign(with_followers({gate.leader(picky), gate.follower(echo)}),
                        guided_mutants(corpus));
  const Scorecard card = campaign.score(many);
  for (const Case& entry : corpus) EXPECT_TRUE(gate.given.contains(entry.input)) << entry.input;
  ASSERT_TRUE(first_refused);
  EXPECT_TRUE(gate.given.contains(*first_refused));
  EXPECT_GT(card.count(VerdictKind::disputed), 0);
}

TEST(Followers, CanOverturnTheOthersMajoritySoItBlamesNobodyWithoutThem) {
  Gate gate(many);
  const Behaviour wrong = faulty_on("#");
  FakeCampaign campaign(
      with_followers({gate.leader(echo), wrong, wrong, gate.follower(echo), echo, echo, echo}, 4),
      mutants_of({"some words"}));
  const Scorecard card = campaign.score(many);
  ASSERT_EQ(card.findings.size(), 2);
  const Vote& vote = card.findings[0].vote;
  EXPECT_EQ(vote.verdict.outliers, (MemberList{1, 2}));
  EXPECT_EQ(participants(vote.example.signature).size(), 7);
  EXPECT_EQ(standing_of(card, 0).outliers, 0);
  EXPECT_EQ(standing_of(card, 0).charged, 0);
  EXPECT_GT(card.count(VerdictKind::inconclusive), 0);
  EXPECT_EQ(card.count(VerdictKind::disputed), 0);
}

TEST(Followers, OneWithALeadersFaultIsFoundAndRankedOnTheSameCases) {
  Gate gate(many);
  const Behaviour wrong = faulty_on("#");
  FakeCampaign campaign(
      with_followers({gate.leader(echo), echo, echo, echo, wrong, gate.follower(wrong)}),
      guided_mutants({Case::of("a#"), Case::of("b")}));
  const Scorecard card = campaign.score(many);
  const Standing& leader = standing_of(card, 4);
  const Standing& follower = standing_of(card, 5);
  EXPECT_GT(leader.charged, 2 * follower.charged);
  EXPECT_GT(card.unsteered, 20);
  EXPECT_LE(card.unsteered, follower.answered);
  EXPECT_NEAR(follower.rate.estimate, 0.4, 0.25);
  EXPECT_EQ(follower.rate.estimate, leader.rate.estimate);
}

TEST(Followers, AFaultOfTheirOwnIsFoundAndReduced) {
  FakeCampaign campaign(with_followers({echo, echo, echo, faulty_on("#")}),
                        mutants_of({"some words"}, {"#"}));
  const Scorecard card = campaign.score(many);
  ASSERT_EQ(card.findings.size(), 1);
  EXPECT_EQ(card.findings[0].vote.verdict.outliers, MemberList{3});
  EXPECT_EQ(card.findings[0].vote.example.subject.input, "#");
}

TEST(Followers, HaveNoBearingOnWhichCasesASeedGives) {
  const auto cases_beside = [](const Behaviour& follower, std::size_t jobs) {
    std::mutex mutex;
    std::multiset<Bytes> inputs;
    const Behaviour logged = [&](StepView step, const BatchOptions& options) {
      const std::scoped_lock lock(mutex);
      if (options.coverage) inputs.emplace(step.payload);
      return ok(step.payload);
    };
    FakeCampaign(with_followers({logged, echo, follower}), guided_mutants({Case::of("words")}))
        .run_to(3000, jobs);
    return inputs;
  };
  const std::multiset<Bytes> expected = cases_beside(echo, 1);
  ASSERT_EQ(expected.size(), 3000);
  EXPECT_TRUE(cases_beside(faulty_on("w"), 3) == expected);
}

TEST(Followers, NobodyFollowsIfAllWould) {
  FakeCampaign campaign(with_followers({echo, echo}, 2), mutants_of({"some words"}));
  EXPECT_EQ(standing_of(campaign.score(2000), 1).answered, 2000);
}

}  // namespace
}  // namespace outvote
