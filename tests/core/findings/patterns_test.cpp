#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/findings/pattern.h"
#include "core/findings/symptom.h"
#include "core/model/crash.h"
#include "core/model/error.h"

namespace outvote {
namespace {

using testing::Contains;
using testing::ElementsAre;

/// A tab in a string.
TextPattern tab_in_string() {
  TextPattern pattern = TextPattern::of("\"\t\"");
  pattern.units[1].gap = pattern.units[2].gap = members_of(ByteClass::lower);
  pattern.window_begin = 1;
  pattern.window_end = 2;
  pattern.cures = {{1, ""}};
  return pattern;
}

TEST(TextPattern, MatchesFirmlyOnlyWithItsContext) {
  EXPECT_EQ(tab_in_string().match("[\"ab\tc\"]"), Match::firm);
  EXPECT_EQ(tab_in_string().match("[\t\"abc\"]"), Match::loose);
  EXPECT_EQ(tab_in_string().match("[\"abc\"]"), Match::none);
}

TEST(TextPattern, HealsOnlyWhereItMatches) {
  EXPECT_THAT(tab_in_string().healed("[\t\"a\tb\"]"), ElementsAre("[\t\"ab\"]"));
}

TEST(TextPattern, ANumberPastALimitIsHealedAsAWhole) {
  TextPattern pattern = TextPattern::of("256", std::vector(3, members_of(ByteClass::digit)));
  pattern.window_end = 3;
  pattern.cures = {{0, "1", TextPattern::Cure::Place::on_word}};
  EXPECT_THAT(pattern.healed("a=70000;b=12;"), Contains("a=1;b=12;"));
  EXPECT_EQ(pattern.render("256"), "<256 or longer>");
}

TEST(TextPattern, ANumberThatStartsBeforeTheWindowIsHealedWhereOnlyTheWindowMatches) {
  TextPattern pattern = TextPattern::of("[256]");
  pattern.window_begin = 2;
  pattern.window_end = 4;
  pattern.cures = {{1, "1", TextPattern::Cure::Place::on_word}};
  EXPECT_THAT(pattern.healed("(356)"), ElementsAre("(1)"));
}

TEST(TextPattern, WhatIsCutShortDoesNotMatchWhatIsComplete) {
  TextPattern pattern = TextPattern::of("a=0");
  pattern.missing_end = ";";
  EXPECT_EQ(pattern.match("b=1;a=0"), Match::firm);
  EXPECT_EQ(pattern.match("a=00;"), Match::none);
}

TEST(Pattern, SurvivesBeingStoredAndRefusesDamage) {
  TextPattern pattern = tab_in_string();
  pattern.cures[0].with = "\xff";
  const Bytes stored = encode({pattern});
  const TextPattern loaded = std::get<TextPattern>(decode_pattern(stored).form);
  EXPECT_THAT(loaded.healed("\"a\t\""), ElementsAre("\"a\xff\""));
  EXPECT_THROW(decode_pattern(stored.substr(0, stored.size() / 2)), Error);
}

TEST(CrashSite, IgnoresAddressesAndWhatTheInputSaid) {
  const auto site = [](const std::string& log, BytesView input) {
    return crash_site(Answer{Status::crash, "killed by SIGABRT", log}.view(), input);
  };
  EXPECT_EQ(site("panic: no key \"alpha\" at 0x7ffd1234\n", "alpha"),
            site("panic: no key \"beta\" at 0x7ffd9999\n", "beta"));
  EXPECT_NE(site("lexer.c:99: null token\n", "x"), site("lexer.c:120: null token\n", "x"));
}

TEST(CrashMessage, IsThePanicAndNotTheEndOfItsStack) {
  const Answer answer{Status::crash, "exited with status 2",
                      "panic: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n"};
  EXPECT_THAT(crash_message(answer.view()), testing::HasSubstr("panic: index out of range"));
}

}  // namespace
}  // namespace outvote
