#include <gtest/gtest.h>

#include "core/model/case_parts.h"
#include "core/triage/leads.h"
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

TEST(CaseExamination, ACaseThatDiffersOnlyInAnUnneededPartIsTracedWithNoTry) {
  const Roster roster = fake_roster({echo, echo, faulty_on("#")});
  const std::unique_ptr<Judge> judge = make_judge(members_of(roster), {}, {});
  Triage triage(roster, *judge, {}, {});
  const Symptom symptom{2, true};
  const auto met = [&](const Bytes& query, const Bytes& document) {
    const Case subject = Case::of(join_parts(CaseParts{{"query", query}, {"document", document}}));
    return QueuedCase{{std::make_shared<Example>(Example{subject}), symptom}};
  };
  const auto take = [](TriageQueue& queue) {
    return queue.take(Urgency::routine).value_or(TriageQueue::Task{});
  };
  triage.with_queue([&](TriageQueue& queue) {
    for (const char* query : {"a<b<c", "a<b<d"}) queue.add(met(query, "[1]"));
    queue.give_back(take(queue), {});
  });

  KnownCore core{.record = {.id = "core", .owner = 2}, .pattern = {{{"query"}}}};
  settle_twins(triage, met("a<b<c", "null"), std::make_shared<KnownCore>(core));
  const std::vector<QueuedCase> left = triage.with_queue(take).cases;
  ASSERT_EQ(left.size(), 1);
  EXPECT_EQ(left[0].example->subject, met("a<b<d", "[1]").example->subject);
}

}  // namespace
}  // namespace outvote
