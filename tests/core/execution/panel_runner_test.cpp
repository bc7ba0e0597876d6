#include "core/execution/panel_runner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <latch>

#include "tests/support/fake_panel.h"
#include "tests/support/scratch_folder.h"
#include "voting/judge.h"

namespace outvote {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Example> runner(const Roster& roster, const std::vector<Case>& cases) {
  const auto judge = make_judge(members_of(roster), {}, {});
  return PanelRunner(roster, *judge).examples(cases);
}

Case steps(const std::string& lines) {
  return Case::parse("#outvote steps\n" + lines);
}

TEST(PanelRunner, AllImplementationsWorkAtOnce) {
  std::latch all_working(3);
  const Behaviour meet = [&](StepView step, const BatchOptions&) {
    all_working.arrive_and_wait();
    return ok(step.payload);
  };
  EXPECT_FALSE(runner(fake_roster({meet, meet, meet}), {Case::of("x")})[0].signature.divergent());
}

TEST(PanelRunner, ATimeoutThatPassesWithMoreTimeIsNoTimeout) {
  const Behaviour slow = [](StepView step, const BatchOptions& options) {
    return step.payload == "slow" && options.patience == 1 ? Answer{Status::timeout}
                                                           : ok(step.payload);
  };
  const auto examples =
      runner(fake_roster({echo, echo, slow}), {Case::of("a"), Case::of("slow"), Case::of("b")});
  ASSERT_EQ(examples.size(), 3);
  for (const Example& example : examples) EXPECT_EQ(example.answers[2], ok(example.subject.input));
}

TEST(PanelRunner, ATimeoutThatRecursStands) {
  const Roster roster = fake_roster({echo, echo, faulty_on("x", {Status::timeout})});
  EXPECT_EQ(runner(roster, {Case::of("x")})[0].signature.status(2), Status::timeout);
}

TEST(PanelRunner, SeveralInstancesKeepTheOrderOfCases) {
  Roster roster = fake_roster({echo, echo});
  roster[1].instances = 3;
  std::vector<Case> cases;
  for (char c = 'a'; c < 'h'; ++c) cases.push_back(Case::of({c}));
  const auto examples = runner(roster, cases);
  ASSERT_EQ(examples.size(), cases.size());
  for (const Example& example : examples) EXPECT_EQ(example.answers[1], ok(example.subject.input));
}

TEST(PanelRunner, ASequenceIsDecidedByItsFirstDivergentStep) {
  const Roster roster = fake_roster({echo, echo, faulty_on("x")});
  const auto examples = runner(roster, {steps("run a\nrun x\nrun xx"), Case::of("b")});
  EXPECT_EQ(examples[0].step, 1);
  EXPECT_EQ(examples[0].answers[0], ok("x"));
  EXPECT_EQ(examples[1].answers[2], ok("b"));
}

TEST(PanelRunner, OneThatSkippedACallIsNotBlamedForWhatFollows) {
  const Behaviour lacks_calls = [](StepView step, const BatchOptions&) {
    return step.verb == Verb::call ? Answer{Status::skip} : ok("stale state");
  };
  const auto examples =
      runner(fake_roster({echo, echo, lacks_calls}), {steps("call set 1\nrun a")});
  EXPECT_FALSE(examples[0].signature.divergent());
}

TEST(PanelRunner, OneThatCannotBeLaunchedIsAbsent) {
  EXPECT_EQ(runner(fake_roster({echo, nullptr}), {Case::of("a")})[0].answers[1],
            (Answer{Status::absent, "planted launch failure"}));
}

TEST(StartMembers, LeavesOutOnlyWhatIsOptional) {
  Roster roster = fake_roster({echo, nullptr});
  EXPECT_EQ(error_of([&] { start_members(roster); }), "planted launch failure");
  roster[1].optional = true;
  EXPECT_THAT(start_members(roster), ElementsAre(HasSubstr("b is optional and was left out")));
  EXPECT_THAT(members_of(roster), ElementsAre(Member{"a", "a", "a", true, "fake 1"}));
}

}  // namespace
}  // namespace outvote
