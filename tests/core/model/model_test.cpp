#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/model/answer_list.h"
#include "core/model/backoff.h"
#include "core/model/case.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

TEST(Backoff, ATryThatHungIsNotRepeatedSoonUnlessALaterOneSucceeds) {
  Backoff backoff;
  EXPECT_TRUE(backoff.is_due());
  backoff.note_failure(Backoff::Clock::now() - std::chrono::minutes(1));
  EXPECT_TRUE(backoff.is_failing());
  EXPECT_FALSE(backoff.is_due());
  backoff.note_success();
  EXPECT_FALSE(backoff.is_failing());
  EXPECT_TRUE(backoff.is_due());
}

TEST(Hex, EveryByteSurvivesTheRoundTrip) {
  Bytes all;
  for (int byte = 0; byte < 256; ++byte) all += static_cast<char>(byte);
  EXPECT_EQ(from_hex(to_hex(all)), all);
  EXPECT_EQ(from_hex("5B5d"), "[]");
}

TEST(Hex, BadDigitsLeaveTheOutputAsItWas) {
  Bytes out = "kept";
  EXPECT_FALSE(append_from_hex(out, "41g2"));
  EXPECT_FALSE(append_from_hex(out, "414"));
  EXPECT_EQ(out, "kept");
}

TEST(Utf8, OverlongFormsSurrogatesAndCutCharactersAreInvalid) {
  EXPECT_TRUE(is_utf8("a\0é€😀"s));
  for (const char* bad : {"\xc0\x80", "\xe0\x80\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xc3"}) {
    EXPECT_FALSE(is_utf8(bad)) << to_hex(bad);
  }
}

TEST(Case, ASequenceSurvivesItsFileForm) {
  const std::vector<Step> steps = {{Verb::compile, "\0\n\xff"s}, {Verb::call, "set-gas 100"},
                                   {Verb::call, "get-gas "},     {Verb::run, "hex:looks like it"},
                                   {Verb::run, " padded "},      {Verb::nop, ""}};
  EXPECT_EQ(Case::parse(Case::sequence(steps).input).steps, steps);
}

TEST(Case, ASequenceMayHaveAByteOrderMarkCrlfAndComments) {
  const Case parsed = Case::parse("\xef\xbb\xbf#outvote steps\r\n# why\r\n\r\nrun a\r\n");
  EXPECT_THAT(parsed.steps, ElementsAre(Step{Verb::run, "a"}));
  EXPECT_EQ(Case::parse("#outvote steps\rrun a\r").steps, parsed.steps);
}

TEST(Case, ASequenceInUtf16IsTheSameInputAsInUtf8) {
  const Bytes plain = "#outvote steps\nrun a\n";
  Bytes wide = "\xff\xfe";
  for (const char c : plain) wide += {c, '\0'};
  EXPECT_EQ(Case::parse(wide), Case::parse(plain));
  EXPECT_EQ(error_of([&] { Case::parse(wide + 'x', "f"); }), "f: its UTF-16 is broken at byte 44");
  EXPECT_FALSE(Case::parse("\xff\xfe#").is_sequence());
}

TEST(Case, ABadStepIsRefusedWithItsLine) {
  EXPECT_THAT(error_of([] { Case::parse("#outvote steps\nrun a\njump b\n", "f"); }),
              StartsWith("f:3: a step starts with"));
}

TEST(AnswerList, TruncatingKeepsTheEarlierAnswersWhole) {
  AnswerList list;
  list.add({Status::crash, "reason", "log", Stage::compile});
  list.add(Status::ok, "dropped");
  list.truncate(1);
  list.add(Status::ok, "next");
  EXPECT_EQ(Answer::copy_of(list[0]), (Answer{Status::crash, "reason", "log", Stage::compile}));
  EXPECT_EQ(list[1].value, "next");
}

TEST(Files, TextReadsTheSameHoweverItWasSaved) {
  const ScratchFolder folder;
  for (const Bytes& saved : {"é\nb"s, "\xef\xbb\xbfé\r\nb"s, "é\rb"s, "\xff\xfe\xe9\0\n\0b\0"s}) {
    EXPECT_EQ(read_text_file(folder.write("f", saved)), "é\nb") << to_hex(saved);
  }
}

TEST(Files, AListingIsSortedAndLeavesOutHiddenFiles) {
  const ScratchFolder folder;
  const auto second = folder.write("b/c", "");
  const auto first = folder.write("a", "");
  folder.write(".git/config", "");
  EXPECT_THAT(list_files(folder.path()), ElementsAre(first, second));
}

TEST(Files, AListingFollowsLinksAndReadsEachFolderOnce) {
  const ScratchFolder folder;
  const std::filesystem::path top = folder.path() / "top";
  const std::filesystem::path own = folder.write("top/z/own", "");
  folder.write("elsewhere/linked", "");
  for (const auto& [name, target] : {std::pair("a", "z"),
                                     {"b", "../elsewhere"},
                                     {"c", "../elsewhere"},
                                     {"loop", "."},
                                     {"dangling", "nowhere"}}) {
    std::filesystem::create_directory_symlink(target, top / name);
  }
  EXPECT_THAT(list_files(top), testing::ElementsAre(top / "b/linked", own));
}

TEST(Files, AMissingFileIsNamed) {
  EXPECT_THAT(error_of([] { read_file("no/such/file"); }), HasSubstr("no/such/file: No such"));
}

}  // namespace
}  // namespace outvote
