#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/findings/pattern.h"
#include "core/model/crash.h"
#include "core/model/error.h"

namespace outvote {
namespace {

using Place = Pattern::Repair::Place;

const CaseForms plain_text;

InputTree tree_of(BytesView text) {
  return {Case::of(Bytes(text)), plain_text};
}

Pattern pattern_of(BytesView text, Pattern::Repair repair) {
  Pattern pattern{.needs = {{}}, .repairs = {std::move(repair)}};
  for (const unsigned char byte : text) pattern.needs[0].units.push_back({ByteSet().set(byte)});
  return pattern;
}

Pattern tab_in_string() {
  Pattern pattern = pattern_of("\"\t\"", {.index = 1});
  pattern.needs[0].units[1].gap = pattern.needs[0].units[2].gap = members_of(ByteClass::lower);
  return pattern;
}

Bytes repaired(const Pattern& pattern, BytesView text) {
  const InputTree tree = tree_of(text);
  const Edit edit = pattern.sites(tree, pattern.repairs[0], Pattern::Reach::whole);
  return tree.edited({&edit, 1})[0].value_or(Case()).input;
}

TEST(Pattern, MatchesFirmlyOnlyWithItsContext) {
  EXPECT_EQ(tab_in_string().match(tree_of("[\"ab\tc\"]")), Match::firm);
  EXPECT_EQ(tab_in_string().match(tree_of("[\"a\",\t\"b\"]")), Match::loose);
  EXPECT_EQ(tab_in_string().match(tree_of("[\"abc\"]")), Match::none);
}

TEST(Pattern, RepairsOnlyWhereItMatches) {
  EXPECT_EQ(repaired(tab_in_string(), "[\t\"a\tb\"]"), "[\t\"ab\"]");
}

TEST(Pattern, ANumberPastALimitIsRepairedAsAWhole) {
  Pattern pattern = pattern_of("256", {.place = Place::word, .with = "1"});
  for (Pattern::Unit& unit : pattern.needs[0].units) unit.values = members_of(ByteClass::digit);
  EXPECT_EQ(repaired(pattern, "a=70000;b=12;"), "a=1;b=12;");
}

TEST(Pattern, WhatIsCutShortDoesNotMatchWhatIsComplete) {
  const Pattern pattern = pattern_of("a=0", {.place = Place::end, .with = ";"});
  EXPECT_EQ(pattern.match(tree_of("b=1;a=0")), Match::firm);
  EXPECT_EQ(pattern.match(tree_of("a=00;")), Match::none);
}

TEST(Pattern, ASpellingIsASignThatIsNoSeparator) {
  const Pattern six = pattern_of("6", {});
  EXPECT_EQ(six.spelling_in(tree_of("[-60]")), "-");
  EXPECT_EQ(six.spelling_in(tree_of("[1,60]")), "");
  EXPECT_EQ(six.spelling_in(tree_of("[-6,-6]")), "");
}

TEST(Pattern, SurvivesBeingStoredAndRefusesDamage) {
  Pattern pattern = tab_in_string();
  pattern.repairs[0].with = "\xff";
  const Bytes stored = encode(pattern);
  EXPECT_EQ(repaired(decode_pattern(stored), "\"a\t\""), "\"a\xff\"");
  EXPECT_THROW(decode_pattern(stored.substr(0, stored.size() / 2)), Error);
}

TEST(CrashMessage, IsThePanicAndNotTheEndOfItsStack) {
  const Answer answer{Status::crash, "exited with status 2",
                      "panic: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n"};
  EXPECT_THAT(crash_message(answer.view()), testing::HasSubstr("panic: index out of range"));
}

}  // namespace
}  // namespace outvote
