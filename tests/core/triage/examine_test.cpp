#include "core/triage/examine.h"

#include <gtest/gtest.h>

#include "tests/support/fake_panel.h"
#include "voting/judge.h"

namespace outvote {
namespace {

TEST(CaseExamination, AThoroughLookThatOutlastsItsBudgetDoesNotListAKnownFaultAgain) {
  const Roster roster = fake_roster({echo, echo, faulty_on("#")});
  const std::unique_ptr<Judge> judge = make_judge(members_of(roster), {}, {});
  const Generators none;
  TriageSettings settings;
  Experiments experiments(roster, *judge, none, settings, [] { return false; }, nullptr);
  Catalog catalog(members_of(roster), *judge, {});
  const auto look_into = [&](const Bytes& input) {
    const Case subject = Case::of(input);
    return examine(experiments, catalog, {{subject, {experiments.ask(subject).signature}}}, true);
  };

  const Cores known = look_into("a#b").cores;
  ASSERT_EQ(known.size(), 1);
  settings.tries = 2;
  EXPECT_EQ(look_into(Bytes(300, 'x') + "#" + Bytes(500, 'y')).cores, known);
  EXPECT_EQ(catalog.findings(), 1);
}

}  // namespace
}  // namespace outvote
