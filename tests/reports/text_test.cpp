#include "reports/text/text.h"

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "reports/text/commands.h"
#include "reports/text/excerpt.h"
#include "reports/wording/run_wording.h"
#include "tests/reports/samples.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Seeded strings made of the pieces that are most easily confused with one another.
std::vector<Bytes> confusable_strings(std::size_t count, std::size_t most_pieces) {
  const std::vector<Bytes> pieces = {"a",    " ",    "\n",   "\\n",  "‹",      "›",       "LF",
                                     "‹LF›", "‹SP›", "\xff", "\xe2", "\x80",   "‹hex›",   " ff",
                                     "é",    "語",   "'",    "\x1b", "\u202f", "‹empty›", "‹…›"};
  std::mt19937 random(1);
  std::vector<Bytes> strings(count);
  for (Bytes& text : strings) {
    for (std::size_t left = random() % (most_pieces + 1); left > 0; --left) {
      text += pieces[random() % pieces.size()];
    }
  }
  return strings;
}

TEST(Printable, LeavesOrdinaryTextAlone) {
  EXPECT_EQ(printable(R"(café 語 हिन्दी "a\n")"), R"(café 語 हिन्दी "a\n")");
}

TEST(Printable, ShowsControlsInvisibleCharactersAndStrayBytes) {
  EXPECT_EQ(printable("\x1b[0m\r\n\x7f"), "‹ESC›[0m‹CR›‹LF›‹U+007F›");
  EXPECT_EQ(printable("\xc2\x9b\xc2\xa0\xef\xbb\xbf"), "‹U+009B›‹U+00A0›‹U+FEFF›");
  EXPECT_EQ(printable("\xe3\x85\xa4\xf3\xa0\x81\x81"), "‹U+3164›‹U+E0041›");
  EXPECT_EQ(printable("\x9b\xed\xa0\x80"), "‹0x9b›‹0xed›‹0xa0›‹0x80›");
  EXPECT_THAT(printable(hostile), HasSubstr("‹U+202E›"));
}

TEST(Printable, CanKeepLinesButNeverACarriageReturn) {
  EXPECT_EQ(printable_lines("a\n\tb\rc"), "a\n\tb‹CR›c");
}

TEST(Printable, GivesValidTextThatASecondPassLeavesAlone) {
  for (const Bytes& text : confusable_strings(500, 6)) {
    const std::string shown = printable(text);
    EXPECT_TRUE(is_utf8(shown));
    EXPECT_EQ(printable(shown), shown);
  }
}

TEST(Text, WrapsByColumnsRatherThanBytes) {
  EXPECT_THAT(wrap("éé éé 語語語 a", 6), ElementsAre("éé éé", "語語語", "a"));
}

TEST(Text, SpellsNumbersForAReader) {
  EXPECT_EQ(counted(1, "case"), "1 case");
  EXPECT_EQ(counted(1'002'003, "case"), "1,002,003 cases");
  EXPECT_EQ(duration_text(119.7), "2 min 0 s");
  EXPECT_EQ(duration_text(7500), "2 h 5 min");
}

TEST(Text, NeverRoundsAShareToAllOrNothing) {
  EXPECT_EQ(percent(99'999, 100'000), "99.9%");
  EXPECT_EQ(percent(1, 100'000), "<0.1%");
  EXPECT_EQ(percent(5, 5), "100%");
  EXPECT_EQ(percent(0, 0), "-");
}

TEST(Excerpt, ShowsWhatWouldOtherwiseGoUnseen) {
  EXPECT_EQ(excerpt("").text, "‹empty›");
  EXPECT_EQ(excerpt(" a b ").text, "‹SP›a b‹SP›");
  EXPECT_EQ(excerpt("e\xcc\x81").text, "e‹U+0301›");
  EXPECT_EQ(excerpt("a\nb\n", {.lines = 5}).text, "a\nb‹LF›");
}

TEST(Excerpt, ShowsMostlyBinaryDataAsHexButNotTextWithAStrayByte) {
  EXPECT_EQ(excerpt("\x01\x02\xffZ").text, "‹hex› 01 02 ff 5a");
  EXPECT_EQ(excerpt("\"\xff\"").text, "\"‹0xff›\"");
}

TEST(Excerpt, NeverShowsTwoValuesAlike) {
  std::map<std::string, Bytes> seen;
  for (const Bytes& text : confusable_strings(5000, 4)) {
    EXPECT_EQ(seen.emplace(excerpt(text).text, text).first->second, text);
  }
}

TEST(Excerpt, CutsALongValueAroundItsFocus) {
  const Excerpt shown = excerpt(Bytes(5000, 'a') + "X" + Bytes(5000, 'b'), {.focus = 5000});
  EXPECT_TRUE(shown.cut);
  EXPECT_THAT(shown.text, StartsWith("‹…›aaa"));
  EXPECT_THAT(shown.text, HasSubstr("aXb"));
  EXPECT_THAT(shown.text, EndsWith("bbb‹…›"));
}

TEST(Excerpt, KeepsItsFocusInViewAndItsWidthWhateverSurroundsIt) {
  for (const Bytes& text : confusable_strings(300, 60)) {
    const Bytes marked = Bytes(text).append("X").append(text);
    const Excerpt shown = excerpt(marked, {.width = 30, .focus = text.size()});
    EXPECT_LE(columns(shown.text), 30U) << shown.text;
    EXPECT_THAT(shown.text, HasSubstr(shown.text.starts_with("‹hex›") ? "58" : "X"));
  }
}

TEST(Excerpt, NeverCutsThroughACharacter) {
  Bytes text;
  for (int count = 0; count < 100; ++count) text += "語";
  for (std::size_t focus = 150; focus < 153; ++focus) {
    EXPECT_THAT(excerpt(text, {.width = 30, .focus = focus}).text, Not(HasSubstr("0x")));
  }
}

TEST(Commands, AShellReadsBackEveryQuotedWord) {
  std::vector<Bytes> words = confusable_strings(200, 5);
  words.insert(words.end(), {hostile, "$(echo x) `echo y` \"z\" * ~ ! a=b", "~", "#"});
  std::string script = R"(printf '%s\0')";
  std::string expected;
  for (const Bytes& word : words) {
    script += " " + shell_quote(word);
    expected += word + '\0';
  }
  EXPECT_EQ(printable(script), script);
  const ScratchFolder folder;
  EXPECT_EQ(output_of("bash " + shell_quote(folder.write("words.sh", script).string())), expected);
}

TEST(Commands, RepeatThePartOfThePanelAndTheShardThatRan) {
  RunInfo run = scorecard_of({"a", "b c"}).run;
  EXPECT_EQ(vote_command(run, "out/input"), "outvote vote --panel outvote.toml out/input");
  run.whole_panel = false;
  run.shard = {1, 4};
  run.avoided = {"x", "y"};
  EXPECT_EQ(vote_command(run, "-o/input"),
            "outvote vote --panel outvote.toml --only 'a,b c' ./-o/input");
  EXPECT_EQ(run_command(run),
            "outvote run --panel outvote.toml --only 'a,b c' --seed 42 --cases 4000 --shard 1/4 "
            "--avoid x,y");
}

}  // namespace
}  // namespace outvote
