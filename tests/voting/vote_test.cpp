#include <gtest/gtest.h>

#include "tests/support/scratch_folder.h"
#include "tests/voting/judging.h"

namespace outvote {
namespace {

struct PanelRunner {
  std::string families;
  Fraction majority;
  std::optional<std::size_t> reference;
  ComparePolicy compare{.as = CompareAs::json};

  Verdict verdict(const std::string& words) const {
    const std::vector<Answer> answers = answers_from(words);
    const auto judge =
        make_judge(members_for(answers.size(), families), compare, {majority, reference});
    return judge->decide(signature_of(*judge, answers));
  }

  /// The verdict, its confidence and basis if it has them, and who is blamed.
  std::string operator()(const std::string& words) const {
    const Verdict result = verdict(words);
    std::string text(to_string(result.kind));
    if (result.confidence != Confidence::none) {
      text.append(" ").append(to_string(result.confidence));
      text.append(" ").append(to_string(result.basis));
    }
    if (!result.outliers.empty()) text += ": ";
    for (const std::size_t member : result.outliers) text += static_cast<char>('a' + member);
    return text;
  }
};

TEST(Vote, NoBlameStandsThatTheAbsentCouldOverturn) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"absent absent 1 2 2", "disputed"},
      {"absent 1 1 1 2", "disputed"},
      {"skip 1 1 1 2", "outlier weak majority: e"},
      {"absent 1 1 1 1 2", "outlier weak majority: f"},
      {"absent 1 1 1 1 1 2", "outlier strong majority: g"},
      {"absent 1 1 2 2", "ambiguous"},
      {"absent absent 1 1 2 2", "disputed"},
      {"absent absent 1 crash", "outlier strong failures: d"},
      {"absent absent 1 1 2 crash", "disputed: f"},
      {"absent 1 1 timeout", "disputed"},
      {"absent 1 1 1 timeout", "outlier weak failures: e"},
      {"absent absent 1 1", "agree"},
  };
  for (const auto& [words, expected] : table) EXPECT_EQ(PanelRunner{}(words), expected) << words;
  EXPECT_EQ(PanelRunner{.reference = 0}("absent 1 1 1 1 1 1 2"), "disputed");
  EXPECT_TRUE(PanelRunner{}.verdict("absent absent 1 2 2").awaits_absent);
}

TEST(Vote, JsonPastOurLimitOfNestingDecidesNothingThatDependsOnItsContent) {
  const auto deep = [](std::string_view inner) {
    return std::string(2000, '[').append(inner).append(2000, ']') + " ";
  };
  EXPECT_EQ(PanelRunner{}(deep("1") + deep("1") + deep("1.0")), "inconclusive");
  EXPECT_EQ(PanelRunner{}(deep("1") + deep("1") + deep("1")), "agree");
  EXPECT_EQ(PanelRunner{}(deep("1") + deep("1.0") + "error"), "outlier weak majority: c");
  const PanelRunner ignoring{.compare = {.as = CompareAs::json, .ignore = {"/0"}}};
  EXPECT_EQ(ignoring(deep("1") + "[1] [2]"), "agree");
}

TEST(Vote, AbstainingOnOnePartLeavesTheOthersInTheVote) {
  const PanelRunner runner{.compare = {.as = CompareAs::json, .abstention_keys = {"s"}}};
  EXPECT_EQ(runner(R"([1,2] [1,2] [{"s":true},3])"), "outlier weak majority: c");
  EXPECT_EQ(runner(R"([1,2] [1,2] [{"s":true},2])"), "agree");
  EXPECT_EQ(runner(R"([1,{"s":true}] [{"s":true},2] [1,2] [1,3] [1,2])"),
            "outlier weak majority: d");
  // It has no say in what the others differ on.
  EXPECT_EQ(runner(R"([1,2] [0,2] [{"s":true},2])"), "disputed");
}

TEST(Vote, TheClassOfAStructuredErrorDoesNotDependOnTheOrderOfItsKeys) {
  const auto same = [](const char* pattern, BytesView a, BytesView b) {
    return make_judge(members_for(2), {.error_class = pattern}, {})
        ->same({Status::error, a}, {Status::error, b});
  };
  const char* code = R"("code":(\d+))";
  EXPECT_TRUE(same(code, R"({"code":1,"data":{"code":7}})", R"({"data":{"code":7},"code":1})"));
  EXPECT_FALSE(same(code, R"({"data":{"code":7},"code":1})", R"({"data":{"code":7},"code":2})"));
  EXPECT_FALSE(same(R"("code": (\d+))", R"({"code": 1})", R"({"code": 2})"));
}

TEST(Vote, EachSplitOfThePanelHasItsVerdict) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"1 1 1 1 1", "agree"},
      {"1 1 2", "outlier weak majority: c"},
      {"1 2 1 1", "outlier weak majority: b"},
      {"2 1 1 1 1", "outlier strong majority: a"},
      {"1 1 1 1 2 3", "outlier strong majority: ef"},
      {"1 1 1 1 2 2", "outlier weak majority: ef"},
      {"1 1 1 2 2", "ambiguous"},
      {"1 1 2 2", "ambiguous"},
      {"1 1 1 2 3", "ambiguous"},
      {"1 2 3", "ambiguous"},
      {"1 2", "disputed"},
      {"skip skip skip", "inconclusive"},
      {"timeout timeout timeout", "inconclusive"},
      {"1 skip absent", "inconclusive"},
      {"1 1 skip absent", "agree"},
      {"error error 1", "outlier weak majority: c"},
  };
  for (const auto& [answers, verdict] : table)
    EXPECT_EQ(PanelRunner()(answers), verdict) << answers;
}

TEST(Vote, ACrashIsChargedIfAnybodyAnsweredAndATimeoutIfMoreDid) {
  const std::vector<std::pair<std::string, std::string>> table{
      {"1 crash crash", "outlier strong failures: bc"},
      {"crash crash skip", "inconclusive"},
      {"1 timeout", "inconclusive"},
      {"1 1 timeout timeout", "agree"},
      {"1 1 1 1 timeout", "outlier weak failures: e"},
      {"1 1 timeout crash", "outlier weak failures: cd"},
      {"1 timeout crash", "outlier strong failures: c"},
      {"crash 1 1 2", "outlier weak majority: ad"},
      {"1 2 crash", "disputed: c"},
      {"1 2 3 timeout", "ambiguous: d"},
  };
  for (const auto& [answers, verdict] : table)
    EXPECT_EQ(PanelRunner()(answers), verdict) << answers;
}

TEST(Vote, AMajorityMustReachTheThresholdAndBeMoreThanHalf) {
  EXPECT_EQ((PanelRunner{.majority = {1, 2}}("1 1 1 2 2")), "outlier weak majority: de");
  EXPECT_EQ((PanelRunner{.majority = {1, 2}}("1 1 2 3")), "ambiguous");
  EXPECT_EQ((PanelRunner{.majority = {1, 1}}("1 1 1 1 2")), "ambiguous");
}

TEST(Vote, AFamilyHasOneVoteAmongThoseOfItThatAnswered) {
  EXPECT_EQ(PanelRunner{"XXX."}("1 1 1 2"), "disputed");
  EXPECT_EQ(PanelRunner{"XXX.."}("1 1 1 2 2"), "outlier weak majority: abc");
  EXPECT_EQ(PanelRunner{"XX."}("1 2 1"), "outlier weak majority: b");
  EXPECT_EQ(PanelRunner{"XXX.."}("1 skip skip 1 2"), "outlier weak majority: e");
}

TEST(Vote, FamiliesAreIgnoredIfAllVotersAreOfOne) {
  EXPECT_EQ(PanelRunner{"XXXXX."}("1 1 1 1 2 skip"), "outlier strong majority: e");
  EXPECT_EQ(PanelRunner{"XXX"}("1 2 3"), "ambiguous");
  EXPECT_EQ(PanelRunner{"XX"}("1 2"), "disputed");
}

TEST(Vote, SharesOfAVoteAddUpExactly) {
  // In doubles, ten tenths and six sixths both fall short of one.
  EXPECT_EQ(PanelRunner{"XXXXXXXXXXYYYYYY."}("1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 2"),
            "outlier weak majority: q");
}

TEST(Vote, TheLargestPanelOfCoprimeFamiliesIsCountedWithoutOverflow) {
  std::vector<Member> members;
  for (const int size : {16, 27, 25, 7, 11, 13, 17, 19, 23, 29, 31, 32}) {
    for (int count = 0; count < size; ++count) {
      members.push_back({std::to_string(members.size()), "", std::to_string(size)});
    }
  }
  ASSERT_EQ(members.size(), max_members);
  std::vector<Answer> answers(max_members, {Status::ok, "1"});
  answers.back().value = "2";
  const auto judge = make_judge(members, {}, {{3'979'999'999, 4'000'000'000}});
  const Verdict verdict = judge->decide(signature_of(*judge, answers));
  EXPECT_EQ(verdict.outliers, MemberList{max_members - 1});
  EXPECT_DOUBLE_EQ(verdict.camps[1].votes, 1.0 / 32);
}

TEST(Vote, AMemberWithoutAVoteIsJudgedButSwaysNothing) {
  EXPECT_EQ(PanelRunner{"..--"}("1 1 2 2"), "outlier weak majority: cd");
  EXPECT_EQ(PanelRunner{"..--"}("1 2 2 2"), "disputed");
  EXPECT_EQ(PanelRunner{"..-"}("1 2 3"), "disputed");
  EXPECT_EQ(PanelRunner{"---"}("1 1 2"), "disputed");
  EXPECT_EQ(PanelRunner{".-"}("1 1"), "agree");
  EXPECT_EQ(PanelRunner{"...-"}("[0,1,1] [1,0,1] [1,1,0] [1,1,1]"), "ambiguous");
}

TEST(Vote, WithoutAMajorityEachFieldIsVotedOnAlone) {
  EXPECT_EQ(PanelRunner()("[1,1] [1,1] [1,1] [0,1] [1,0]"), "outlier strong fields: de");
  EXPECT_EQ(PanelRunner()("[0,1] [1,0] [1,1]"), "outlier weak fields: ab");
  EXPECT_EQ(PanelRunner()(R"({"x":1} {"x":1,"y":1} {"x":"1","y":1})"), "outlier weak fields: ac");
  EXPECT_EQ(PanelRunner()("[1,1] [1,1] [1,1] error [1,0] [0,1]"), "outlier strong fields: def");
  EXPECT_EQ(PanelRunner()("[1,1] [1,1] [1,1] {} [1,0] [0,1]"), "outlier strong fields: def");
}

TEST(Vote, FieldsDecideNothingUnlessEachHasAMajorityAndSomebodyGaveAllOfThem) {
  EXPECT_EQ(PanelRunner()("[0,1,1] [1,0,1] [1,1,0]"), "ambiguous");
  EXPECT_EQ(PanelRunner()("[1,1] [1,1] [1,0] [0,1] [0,1]"), "ambiguous");
  EXPECT_EQ(PanelRunner()("[1,1] [1,1] [1,0] [0,1] error error"), "ambiguous");
  EXPECT_EQ(PanelRunner{.compare = {}}("[0,1] [1,0] [1,1]"), "ambiguous");
}

TEST(Vote, TheWinnerByFieldsNeedNotBeTheLargestCamp) {
  const Verdict verdict = PanelRunner().verdict("[0,1,1] [0,1,1] [1,0,1] [1,1,0] [1,1,1] [1,1,2]");
  ASSERT_TRUE(verdict.winner);
  EXPECT_EQ(verdict.camps[*verdict.winner].members, MemberList{4});
  EXPECT_EQ(verdict.camps.front().members, (MemberList{0, 1}));
}

TEST(Vote, AReferenceWinsUnlessAllOthersAgreeAgainstIt) {
  const PanelRunner runner{.reference = 0};
  EXPECT_EQ(runner("1 2"), "outlier strong reference: b");
  EXPECT_EQ(runner("1 2 2 2 3"), "outlier strong reference: bcde");
  EXPECT_EQ(runner("1 2 2 2 1"), "outlier strong reference: bcd");
  EXPECT_EQ(runner("1 2 2 crash"), "disputed: d");
  EXPECT_EQ(runner("1 1"), "agree");
  EXPECT_EQ(runner("1 skip"), "inconclusive");
  EXPECT_EQ(runner("skip 1 1 2"), "outlier weak majority: d");
  EXPECT_EQ((PanelRunner{.families = ".--", .reference = 0}("1 2 2")),
            "outlier strong reference: bc");
  EXPECT_TRUE(runner.verdict("1 2 2").doubts_reference);
  EXPECT_FALSE(runner.verdict("1 2 2").winner);
}

TEST(Vote, CampsComeByVotesThenInThePanelsOrder) {
  const std::vector<Camp> expected{{{3, 5}, 2}, {{0, 1}, 1}, {{2}, 1}, {{4}, 1}};
  EXPECT_EQ(PanelRunner{"XX...."}.verdict("1 1 2 3 4 3").camps, expected);
}

TEST(Vote, AMajorityFromOneTeamOutvotesOnlyItsOwn) {
  // The first `ours` members are one team.
  const auto verdict = [](std::size_t ours, const std::string& words) {
    const std::vector<Answer> answers = answers_from(words);
    std::vector<Member> members = members_for(answers.size());
    for (std::size_t member = 0; member < ours; ++member) members[member].team = "ours";
    const auto judge = make_judge(members, {.as = CompareAs::json}, {});
    const Verdict result = judge->decide(signature_of(*judge, answers));
    return std::tuple(result.kind, result.outliers, result.single_team);
  };
  using enum VerdictKind;
  EXPECT_EQ(verdict(2, "1 1 2"), std::tuple(disputed, MemberList{}, true));
  EXPECT_EQ(verdict(2, "1 2 1"), std::tuple(outlier, MemberList{1}, false));
  EXPECT_EQ(verdict(3, "1 1 2"), std::tuple(outlier, MemberList{2}, true));
  EXPECT_EQ(verdict(2, "1 1 crash"), std::tuple(outlier, MemberList{2}, false));
  EXPECT_EQ(verdict(2, "1 1 2 crash"), std::tuple(disputed, MemberList{3}, true));
  // Field by field, it is each field's majority that counts.
  EXPECT_EQ(verdict(2, "[1,1] [1,1] [0,1] [1,0]"), std::tuple(outlier, MemberList{2, 3}, true));
  EXPECT_EQ(verdict(3, "[1,1] [1,1] [0,1] [1,0]"), std::tuple(disputed, MemberList{}, true));
}

TEST(Vote, VotesThatSplitAlikeHaveEqualSignaturesWhateverTheValues) {
  const auto judge = make_judge(members_for(3), {.as = CompareAs::json}, {});
  const Signature signature = signature_of(*judge, answers_from("[0,1] [1,0] [1,1]"));
  EXPECT_EQ(signature.split_count(), 2);
  EXPECT_EQ(signature, signature_of(*judge, answers_from("[7,3,7] [8,4,8] [7.0,4,7]")));
}

TEST(Vote, AnswersOfAnotherPanelAreRefused) {
  const auto judge = make_judge(members_for(3), {}, {});
  EXPECT_EQ(error_of([&] { signature_of(*judge, answers_from("1 1")); }),
            "a panel of 3 cannot vote on 2 answers");
}

TEST(Vote, ThoseLeftOutAreAbsentFromEveryVote) {
  const auto verdict = [](const std::string& words, std::optional<std::size_t> reference) {
    const std::vector<Answer> answers = answers_from(words);
    const auto judge = make_judge(members_for(answers.size()), {},
                                  {.reference = reference, .left_out = {{"late", "late", "late"}}});
    return judge->decide(signature_of(*judge, answers));
  };
  EXPECT_EQ(verdict("1 1 2", {}).kind, VerdictKind::disputed);
  EXPECT_EQ(verdict("1 1 1 1 2", {}).outliers, MemberList{4});
  EXPECT_EQ(verdict("1 1 1 1 2", 5).kind, VerdictKind::disputed);
}

}  // namespace
}  // namespace outvote
