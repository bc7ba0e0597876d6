#include "core/triage/queue.h"

#include <gtest/gtest.h>

#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

Signature with_last(Status status) {
  Signature signature;
  signature.reset(3);
  signature.set(0, Status::ok, Stage::run, 0);
  signature.set(1, Status::ok, Stage::run, 0);
  signature.set(2, status, Stage::run, failed(status) ? Signature::no_camp : 1);
  return signature;
}

TEST(TriageQueue, ACrashIsLookedAtFirstButItsDearCausesKeepNoCheapOnesWaiting) {
  const ScratchFolder folder;
  Store store(folder.path(), Store::Access::create);
  TriageQueue queue(store, add_run(store, {.members = {{"a"}, {"b"}, {"c"}}}));
  for (int number = 0; number < 20; ++number) {
    for (const Status status : {Status::error, Status::crash}) {
      queue.add({{Case::of(std::to_string(number)), {with_last(status)}}});
    }
  }
  // Every case gives a new cause, and a crash takes ten times the effort.
  const auto examine = [&](Urgency urgency) {
    const TriageQueue::Task task = queue.take(urgency, 0).value();
    const Status status = task.key.first.signature.status(2);
    queue.settle(task, {}, status == Status::crash ? 15 : 1.5, true);
    return status;
  };
  EXPECT_EQ(examine(Urgency::urgent), Status::crash);
  EXPECT_EQ(examine(Urgency::urgent), Status::error);
  for (int turn = 1; turn < 20; ++turn) EXPECT_EQ(examine(Urgency::promising), Status::error);
  EXPECT_EQ(examine(Urgency::promising), Status::crash);
}

}  // namespace
}  // namespace outvote
