#include "core/triage/queue.h"

#include <gtest/gtest.h>

namespace outvote {
namespace {

void add_cases(TriageQueue& queue, const Symptom& symptom, int count) {
  for (int number = 0; number < count; ++number) {
    queue.count({symptom, {{}, 1}});
    queue.add({{std::make_shared<Example>(Example{Case::of(std::to_string(number))}), symptom}});
  }
}

/// Works on the next symptom for `tries`, explains one case of it, and returns its reason.
std::string take_turn(TriageQueue& queue, std::uint64_t tries) {
  TriageQueue::Task task = queue.take(Urgency::routine).value_or(TriageQueue::Task{});
  queue.settle(task.cases.at(0), {.cores = {"core"}});
  task.cases.erase(task.cases.begin());
  for (QueuedCase& queued : task.cases) queued.likeness = Likeness::fits;
  std::string reason = task.symptom.reason;
  queue.give_back(std::move(task), {tries});
  return reason;
}

TEST(TriageQueue, ACrashIsLookedAtFirstButItsDearCasesKeepNoCheapOnesWaiting) {
  TriageQueue queue;
  add_cases(queue, {.own = Status::error, .reason = "cheap"}, 20);
  add_cases(queue, {.own = Status::crash, .reason = "dear"}, 20);
  EXPECT_EQ(take_turn(queue, 1000), "dear");
  for (int turn = 0; turn < 10; ++turn) EXPECT_EQ(take_turn(queue, 100), "cheap");
  EXPECT_EQ(take_turn(queue, 1000), "dear");
}

TEST(TriageQueue, AnUnseenSymptomGoesBeforeACommonOne) {
  TriageQueue queue;
  add_cases(queue, {.reason = "common"}, 1000);
  take_turn(queue, 1);
  add_cases(queue, {.reason = "rare"}, 1);
  EXPECT_EQ(take_turn(queue, 1), "rare");
}

TEST(TriageQueue, CasesThatNoRepairCuredAreHealedAgainOnceForEachCore) {
  TriageQueue queue;
  add_cases(queue, {.reason = "one"}, 3);
  const auto heals_and_finds = [&](const std::string& core) {
    TriageQueue::Task task = queue.take(Urgency::routine).value_or(TriageQueue::Task{});
    const bool to_heal = task.to_heal;
    queue.give_back(std::move(task), {.core = core});
    return to_heal;
  };
  EXPECT_TRUE(heals_and_finds(""));
  EXPECT_FALSE(heals_and_finds("first"));
  EXPECT_TRUE(heals_and_finds(""));
  EXPECT_FALSE(heals_and_finds("first"));
  EXPECT_FALSE(heals_and_finds("second"));
  EXPECT_TRUE(heals_and_finds(""));
}

}  // namespace
}  // namespace outvote
