#include <gtest/gtest.h>

#include "tests/support/abnf_grammars.h"

namespace outvote::abnf_grammars {
namespace {

/// Elements over the texts "0" and "1" and the rules a, b and c, with every kind of recursion.
std::string random_elements(Random& random, int depth) {
  const Names leaves{"\"0\"", "\"1\"", "\"01\"", "\"\"", "%x30-31", "a", "b", "c"};
  const Names repeats{"*", "1*", "2", "*2", "2*3", "2*", "*1"};
  if (depth == 0 || random.one_in(4)) return random.pick(leaves);
  const std::string first = random_elements(random, depth - 1);
  if (random.one_in(4)) return random.pick(repeats) + "(" + first + ")";
  const std::string second = random_elements(random, depth - 1);
  return "(" + first + (random.one_in(2) ? " / " : " ") + second + ")";
}

/// Calls `check` with many random grammars, apart from those that are rightly refused.
template <typename Check>
void for_random_grammars(std::size_t max_size, Check check) {
  int loaded = 0;
  for (std::uint64_t seed = 0; loaded < 100; ++seed) {
    Random random(seed, 0);
    std::string text;
    for (const char* name : {"a = ", "b = ", "c = "})
      text += name + random_elements(random, 3) + "\n";
    SCOPED_TRACE(text);
    std::shared_ptr<Generator> generator;
    const std::string error = error_of([&] { generator = load(text, {.max_size = max_size}); });
    if (generator) {
      check(*generator, random);
      ++loaded;
    } else {
      ASSERT_TRUE(error.find("cannot end") != Bytes::npos || error.find("max_size") != Bytes::npos)
          << error;
    }
  }
}

TEST(AbnfProperties, AnyChoicesAndTheirShrunkFormsGiveAMemberWithinTheSize) {
  for_random_grammars(16, [](Generator& generator, Random& random) {
    for (int i = 0; i < 10; ++i) {
      Case made = make(generator, random_bytes(random, random.below(300)));
      ASSERT_EQ(make(generator, made.choices), made);
      for (int shrinks = 0; shrinks < 4; ++shrinks) {
        ASSERT_LE(made.input.size(), 16);
        ASSERT_EQ(generator.accepts(made.input), true) << made.input;
        const std::vector<ChoiceSpan> spans = generator.spans(made.choices);
        if (spans.empty()) break;
        const ChoiceSpan span = random.pick(spans);
        ASSERT_LE(span.end, made.choices.size());
        made = make(generator,
                    made.choices.replace(span.begin, span.end - span.begin, random.below(2), '\0'));
      }
    }
  });
}

TEST(AbnfProperties, WhatIsRecognisedIsJustWhatIsGenerated) {
  for_random_grammars(2, [](Generator& generator, Random& random) {
    Texts recognised;
    for (const char* text : {"", "0", "1", "00", "01", "10", "11"}) {
      if (generator.accepts(text) == true) recognised.insert(text);
    }
    Texts generated;
    for (int i = 0; i < 200 || (i < 200'000 && generated.size() < recognised.size()); ++i) {
      generated.insert(make(generator, random_bytes(random, random.below(40))).input);
    }
    EXPECT_EQ(generated, recognised);
  });
}

}  // namespace
}  // namespace outvote::abnf_grammars
