#include "core/execution/answer_memory.h"

#include <gtest/gtest.h>

#include "tests/support/fake_panel.h"

namespace outvote {
namespace {

TEST(AnswerMemory, KeepsEachMembersAnswerToEachInputApart) {
  AnswerMemory memory(1 << 20);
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
