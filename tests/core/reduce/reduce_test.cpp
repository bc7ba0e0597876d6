#include "core/reduce/reduce.h"

#include <gtest/gtest.h>

#include "core/triage/unsteady.h"

namespace outvote {
namespace {

using Predicate = std::function<bool(const Case&)>;

Reduction reduced(Case start, const Predicate& holds, const ReduceOptions& options = {},
                  const CaseForms& forms = {}) {
  const CaseTest test = [&](std::span<const Case> candidates) {
    std::vector<bool> results;
    for (const Case& candidate : candidates) results.push_back(holds(candidate));
    return results;
  };
  return reduce(std::move(start), forms, test, options);
}

Predicate holding(const Bytes& part) {
  return [part](const Case& subject) { return subject.input.find(part) != Bytes::npos; };
}

bool is_balanced(BytesView text) {
  int depth = 0;
  for (const char c : text) {
    depth += c == '{' ? 1 : c == '}' ? -1 : 0;
    if (depth < 0) return false;
  }
  return depth == 0;
}

TEST(Reduce, FindsANeedleInAMegabyteInFewTries) {
  Bytes hay(1 << 20, '\x99');
  hay.replace(777'777, 3, "\1\2\3");
  const Reduction result = reduced(Case::of(hay), holding("\1\2\3"));
  EXPECT_EQ(result.smallest.input, "\1\2\3");
  EXPECT_LT(result.tries, 300);
  EXPECT_TRUE(result.minimal);
}

TEST(Reduce, HoistsAStatementOutOfItsBlocks) {
  const Bytes program = "a;\nif (x) {\n  b;\n  while (y) {\n    bug();\n  }\n}\nc;\n";
  const auto holds = [](const Case& c) { return is_balanced(c.input) && holding("bug();")(c); };
  EXPECT_EQ(reduced(Case::of(program), holds).smallest.input, "bug();");
}

TEST(Reduce, DropsStepsAndKeepsTheNameOfACall) {
  const Case start = Case::parse("#outvote steps\nnop\ncall set a7b\nrun x\nrun y!\nrun z\n");
  const auto holds = [](const Case& c) {
    return c.input.find('7') < c.input.find('!') && holding("!")(c);
  };
  EXPECT_EQ(reduced(start, holds).smallest.input, "#outvote steps\ncall set 7\nrun !\n");
}

TEST(Reduce, InputsWithOneCauseMeetInOneForm) {
  const auto leading_zero = [](const Case& c) {
    return c.input.size() >= 2 && c.input[0] == '0' && std::isdigit(c.input[1]) != 0;
  };
  EXPECT_EQ(reduced(Case::of("0873"), leading_zero).smallest.input, "00");
}

TEST(Reduce, ANumberComesDownToTheLimitThatItIsPast) {
  const auto overflows = [](const Case& c) { return std::atoll(c.input.c_str()) > 32767; };
  EXPECT_EQ(reduced(Case::of("1000000"), overflows).smallest.input, "32768");
}

TEST(Reduce, AByteWithNoLeewayDoesNotSlideToAnotherCause) {
  const auto two_causes = [](const Case& c) {
    return c.input.size() == 2 && c.input[0] == '0' &&
           (c.input[1] == '.' || std::isdigit(c.input[1]) != 0);
  };
  const Reduction point = reduced(Case::of("0."), two_causes);
  const Reduction zero = reduced(Case::of("05"), two_causes);
  EXPECT_EQ(point.smallest.input, "0.");
  EXPECT_EQ(zero.smallest.input, "00");
}

TEST(Reduce, StopsAtItsBudgetWithACaseThatPasses) {
  const Reduction result =
      reduced(Case::of("a long enough input with a bug in it"), holding("bug"), {.max_tries = 4});
  EXPECT_EQ(result.tries, 4);
  EXPECT_FALSE(result.minimal);
  EXPECT_TRUE(holding("bug")(result.smallest));
}

/// Each pair of choices makes a parenthesised letter; a zero ends the list.
class Letters final : public Generator {
 public:
  bool generate(std::span<Case> cases, const std::atomic<bool>* /*stop*/) override {
    for (Case& subject : cases) {
      const Bytes& choices = subject.choices;
      subject.input.clear();
      for (std::size_t at = 0; at + 1 < choices.size() && choices[at] != 0; at += 2) {
        subject.input += {'(', static_cast<char>('a' + (choices[at + 1] & 15)), ')'};
      }
    }
    return true;
  }
};

TEST(Reduce, AGeneratedCaseIsShrunkOnlyThroughItsGenerator) {
  const auto letters = std::make_shared<Letters>();
  Case start{.generator = 0, .choices = "\7\1\7\2\7\5\7\3"};
  letters->generate({&start, 1}, nullptr);
  EXPECT_EQ(reduced(start, holding("f"), {}, {{letters}}).smallest.input, "(f)");
}

TEST(Flaky, TheRarerAFailureTheMoreTriesItGets) {
  EXPECT_EQ(tries_for(0.95), 3);
  EXPECT_EQ(tries_for(0.28), 12);
  EXPECT_GT(tries_for(0.02), 150);
}

}  // namespace
}  // namespace outvote
