#include <map>

#include "core/inputs/inputs.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "core/inputs/dictionary.h"
#include "core/model/regex.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

using namespace std::string_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::vector<Bytes> first_inputs(const Inputs& inputs, std::uint64_t seed, std::uint64_t count) {
  std::vector<Bytes> made;
  Case subject;
  for (std::uint64_t index = 0; index < count; ++index) {
    inputs.make(seed, index, subject);
    made.push_back(subject.input);
  }
  return made;
}

TEST(Inputs, TheSeedFixesTheMutants) {
  const Inputs inputs({}, {Case::of("some words")});
  const std::vector<Bytes> made = first_inputs(inputs, 1, 200);
  EXPECT_EQ(made, first_inputs(inputs, 1, 200));
  EXPECT_NE(made, first_inputs(inputs, 2, 200));
  EXPECT_GT(std::set(made.begin(), made.end()).size(), 150);
}

TEST(Inputs, MutantsStayWithinTheSizeLimit) {
  for (const Bytes& input : first_inputs({{.max_size = 12}, {Case::of("0123456789")}}, 1, 5000)) {
    ASSERT_LE(input.size(), 12);
  }
}

TEST(Inputs, MutantsDrawOnTheDictionaryAndOnOtherFiles) {
  const auto made = first_inputs({{}, {Case::of("aaaa"), Case::of("bbbb")}, {"token"}}, 1, 2000);
  EXPECT_THAT(made, Contains(HasSubstr("token")));
  EXPECT_THAT(made, Contains("aabb"));
}

TEST(Inputs, MutantsOftenTakeAWholeWordOrAWholeLineFromAnotherInput) {
  const Mutator mutator({}, 200, TextForm::utf8);
  Random random(1);
  std::map<Bytes, int> counts;
  for (int count = 0; count < 10'000; ++count) {
    Bytes mutant = "enabled = true\n";
    mutator.mutate(mutant, "[section]\nvisible = false\n", random);
    ++counts[mutant];
  }
  EXPECT_GT(counts["enabled = false\n"], 5);
  EXPECT_GT(counts["enabled = true\nvisible = false\n"], 50);
}

TEST(Inputs, MutantsHoldWholeCharactersOfRareCategoriesAndOfEveryKindOfPlane) {
  const Mutator mutator({}, 64, TextForm::utf8);
  Random random(1);
  Bytes all;
  for (int count = 0; count < 20'000; ++count) {
    Bytes mutant = "plain";
    mutator.mutate(mutant, "", random);
    ASSERT_TRUE(is_utf8(mutant));
    all += mutant;
  }
  // RE2 has tables of its own.
  for (const char* pattern :
       {R"([^\P{Zs} \xa0])", R"(\p{Lt})", R"([^\P{Nd}0-9])", R"(\p{Me})", R"([^\P{Pc}_])",
        R"([\x{20000}-\x{3ffff}])", R"([\x{e0000}-\x{effff}])"}) {
    EXPECT_TRUE(Regex(pattern).finds(all)) << pattern;
  }
}

TEST(Inputs, AMutantOfASequenceKeepsItsSetUpStepAndMatchesItsFileForm) {
  const Inputs inputs({}, {Case::parse("#outvote steps\ncall set 1\nrun a\n")});
  Case subject;
  for (std::uint64_t index = 0; index < 500; ++index) {
    inputs.make(1, index, subject);
    ASSERT_TRUE(subject.is_sequence());
    ASSERT_EQ(Case::parse(subject.input).steps, subject.steps);
    ASSERT_EQ(subject.steps[0].verb, Verb::call);
    ASSERT_THAT(subject.steps[0].payload, StartsWith("set "));
  }
}

TEST(Dictionary, ReadsNamesLevelsEscapesAndComments) {
  EXPECT_THAT(parse_dictionary("# c\n\n  \"a\"\r\nkw@1 = \"\\x00\\\\\\\"\"", "d",
                               [](std::string_view warning) { ADD_FAILURE() << warning; }),
              ElementsAre("a", "\0\\\""s));
}

TEST(Dictionary, ABadLineIsLeftOutWithAWarningThatNamesIt) {
  std::vector<std::string> warnings;
  const auto warn = [&](std::string_view warning) { warnings.emplace_back(warning); };
  EXPECT_THAT(parse_dictionary("\"a\"\nbare\n\"\\q\"\n\"b\"", "d", warn), ElementsAre("a", "b"));
  EXPECT_THAT(warnings, ElementsAre(StartsWith("d:2: "), StartsWith("d:3: a backslash")));
}

TEST(Dictionary, AFileWithNoGoodLineIsRefused) {
  EXPECT_THAT(error_of([] { parse_dictionary("bare\nwords\n", "d", {}); }), StartsWith("d:1: "));
}

}  // namespace
}  // namespace outvote
