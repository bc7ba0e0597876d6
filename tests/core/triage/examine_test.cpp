#include <gtest/gtest.h>

#include "core/triage/triage.h"
#include "tests/support/fake_panel.h"
#include "voting/judge.h"

namespace outvote {
namespace {

TEST(CaseExamination, AThoroughLookThatOutlastsItsBudgetDoesNotListAKnownFaultAgain) {
  const Roster roster = fake_roster({echo, echo, faulty_on("#")});
  const std::unique_ptr<Judge> judge = make_judge(members_of(roster), {}, {});
  Triage triage(roster, *judge, {}, {});
  Experiments& experiments = triage.experiments();
  const auto look_into = [&](const Bytes& input) {
    return triage.examine(experiments.ask(Case::of(input)), true).at(0).second.cores;
  };

  const Cores known = look_into("a#b");
  ASSERT_EQ(known.size(), 1);
  experiments.most_tries = experiments.tries() + 3;
  EXPECT_EQ(look_into(Bytes(300, 'x') + "#" + Bytes(500, 'y')), known);
  EXPECT_EQ(triage.catalog().findings(), 1);
}

TEST(AnswerMemory, KeepsEachMembersAnswerToEachInputApart) {
  AnswerMemory memory;
  const auto input = [](std::size_t number) {
    return Case::of({static_cast<char>(number), '\n', 'a'});
  };
  for (std::size_t number = 0; number < 256; ++number) {
    memory.keep(number % 8, input(number / 8), ok(std::to_string(number)));
  }
  for (std::size_t number = 0; number < 256; ++number) {
    EXPECT_EQ(memory.recall(number % 8, input(number / 8)), ok(std::to_string(number)));
  }
}

}  // namespace
}  // namespace outvote
