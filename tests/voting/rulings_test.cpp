#include "voting/rulings/rulebook.h"

#include <gtest/gtest.h>

#include <random>

#include "voting/judge.h"
#include "voting/rulings/review.h"
#include "voting/scoring/kinship.h"

namespace outvote {
namespace {

/// Members named "a", "b" and so on, whose answers are written as one letter each.
class LetterPanel {
 public:
  explicit LetterPanel(std::size_t size) {
    for (std::size_t index = 0; index < size; ++index) {
      const std::string name(1, static_cast<char>('a' + index));
      members.push_back({name, name, name});
    }
    judge_ = make_judge(members, {}, {});
  }

  /// In `letters`, '!' is a crash, '-' a skip, and any other character a value.
  Finding finding(const std::string& id, const Bytes& input, std::string_view letters) const {
    Example example{Case::of(input)};
    for (const char c : letters) {
      const Status unless_crash = c == '-' ? Status::skip : Status::ok;
      example.answers.push_back({c == '!' ? Status::crash : unless_crash, Bytes(1, c)});
    }
    std::vector<AnswerView> views;
    views.reserve(example.answers.size());
    for (const Answer& answer : example.answers) views.push_back(answer.view());
    judge_->sign(views, example.signature);
    Finding made = rulebook({}).decide(example);
    made.id = id;
    made.confirmation.stability = Stability::repeatable;
    return made;
  }

  RuledInput ruled(const Bytes& input, std::string_view letters) const {
    return {finding("", input, letters).vote.example};
  }

  Rulebook rulebook(std::vector<FiledRuling> rulings) const {
    return {std::move(rulings), *judge_, members};
  }

  std::vector<Member> members;

 private:
  std::unique_ptr<Judge> judge_;
};

FiledRuling ruling(Ruling::Kind kind, std::string_view values) {
  FiledRuling made{{kind, "1d", Case::of("in")}};
  for (const char c : values) made.answers.push_back({Status::ok, Bytes(1, c)});
  return made;
}

TEST(Rulings, AllowingBothCampsDoesNotExcuseACrash) {
  const LetterPanel panel(5);
  const Finding finding = panel.rulebook({ruling(Ruling::Kind::allow, "12")})
                              .decide(panel.ruled("in", "1122!").example);
  EXPECT_EQ(finding.vote.verdict.outliers, MemberList{4});
  EXPECT_TRUE(finding.stands());
}

TEST(Rulings, ACrashStandsWhenAllWhoAnsweredAreExcused) {
  const LetterPanel panel(4);
  FiledRuling excuse = ruling(Ruling::Kind::allow, "x");
  excuse.only = {"a", "b", "c", "d"};
  const Finding ruled = panel.rulebook({excuse}).decide(panel.ruled("in", "xxx!").example);
  EXPECT_EQ(ruled.vote.verdict.outliers, MemberList{3});
  EXPECT_TRUE(ruled.stands());
}

TEST(Rulings, AnIdCarriesARulingOnlyToAFindingThatDividesThePanelAlike) {
  const LetterPanel panel(3);
  const Rulebook book = panel.rulebook({ruling(Ruling::Kind::expect, "2")});
  std::vector<Finding> alike{panel.finding("1d", "other", "778")};
  review_findings(book, std::vector{panel.ruled("in", "112")}, alike);
  ASSERT_EQ(alike.size(), 1);
  EXPECT_EQ(alike[0].vote.example.subject.input, "in");
  EXPECT_EQ(alike[0].vote.verdict.outliers, (MemberList{0, 1}));

  std::vector<Finding> unlike{panel.finding("1d", "other", "778"), panel.finding("2e", "x", "112")};
  review_findings(book, std::vector{panel.ruled("in", "222")}, unlike);
  ASSERT_EQ(unlike.size(), 2);
  for (const Finding& finding : unlike) EXPECT_EQ(finding.vote.verdict.outliers, MemberList{2});
}

TEST(Rulings, AKnownFaultCoversNobodyElseAndASkipDoesNotMakeItStale) {
  const LetterPanel panel(5);
  FiledRuling known = ruling(Ruling::Kind::known, "");
  known.blamed = {{"e"}};
  const Rulebook book = panel.rulebook({known});
  EXPECT_FALSE(book.decide(panel.ruled("in", "11112").example).stands());
  EXPECT_TRUE(book.decide(panel.ruled("in", "!1112").example).stands());
  std::vector<Finding> none;
  EXPECT_TRUE(review_findings(book, std::vector{panel.ruled("in", "1111-")}, none).empty());
  EXPECT_EQ(review_findings(book, std::vector{panel.ruled("in", "11111")}, none).size(), 1);
}

/// Findings in which each member is wrong by itself, the first two far more often than the rest.
std::vector<Finding> independent_faults(const LetterPanel& panel, std::mt19937& random) {
  std::vector<Finding> findings;
  while (findings.size() < 40) {
    std::string letters;
    for (std::size_t member = 0; member < panel.members.size(); ++member) {
      letters += random() % 100 < (member < 2 ? 50 : 8) ? '2' : '1';
    }
    Finding finding = panel.finding("", std::to_string(findings.size()), letters);
    if (finding.vote.verdict.kind == VerdictKind::outlier) findings.push_back(std::move(finding));
  }
  return findings;
}

TEST(Rulings, AmongManyClassesAnInputIsInJustThoseThatHoldItAlone) {
  const std::vector<std::string> patterns = {"^a",       "b$",          "a.b",       R"(\bab\b)",
                                             "(?i)A{2}", R"(\x{20ac})", R"(\xff)",   "^.{3}$",
                                             "[^ab]",    "(?P<x>ba)",   "(?P<x>bb)", R"(\Qa.)"};
  std::vector<FiledRuling> rulings;
  for (const std::string& pattern : patterns) {
    FiledRuling& made = rulings.emplace_back(ruling(Ruling::Kind::expect, "x"));
    made.scope = Ruling::Scope::inputs;
    made.inputs.matches = pattern;
  }
  const LetterPanel panel(3);
  const Rulebook rulebook = panel.rulebook(rulings);
  const std::vector<Bytes> pieces = {"a", "b", ".", " ", "\n", "\xff", "\xe2\x82\xac"};
  std::mt19937 random(1);
  for (int count = 0; count < 2000; ++count) {
    Bytes input;
    for (std::size_t left = random() % 6; left > 0; --left)
      input += pieces[random() % pieces.size()];
    std::vector<std::size_t> holding;
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      if (Regex(patterns[index]).finds(input)) holding.push_back(index);
    }
    ASSERT_EQ(rulebook.classes_of(Case::of(input)), holding) << to_hex(input);
  }
}

TEST(Kinship, ThoseThatAlwaysTakeOneSideOfAQuestionAreKin) {
  const LetterPanel panel(5);
  std::vector<Finding> findings;
  findings.reserve(12);
  for (int index = 0; index < 12; ++index) {
    findings.push_back(panel.finding("", "in", index % 2 == 0 ? "11122" : "11123"));
  }
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (const Kinship& kinship : find_kinships(findings, panel.members)) {
    EXPECT_TRUE(kinship.in_questions);
    pairs.emplace_back(kinship.first, kinship.second);
  }
  EXPECT_EQ(pairs, (decltype(pairs){{0, 1}, {0, 2}, {1, 2}}));
}

TEST(Kinship, TwoPoorButIndependentImplementationsAreSeldomTakenForKin) {
  const LetterPanel panel(10);
  std::mt19937 random(1);
  std::size_t alarms = 0;
  for (int trial = 0; trial < 200; ++trial) {
    alarms += find_kinships(independent_faults(panel, random), panel.members).size();
  }
  EXPECT_LE(alarms, 2);
}

TEST(Kinship, APairThatSharesItsFaultsIsReportedUnlessItIsOneFamily) {
  LetterPanel panel(10);
  std::mt19937 random(2);
  std::vector<Finding> findings = independent_faults(panel, random);
  for (int number = 0; number < 16; ++number) {
    findings.push_back(panel.finding("", "shared " + std::to_string(number), "1111111122"));
  }
  const std::vector<Kinship> kinships = find_kinships(findings, panel.members);
  ASSERT_EQ(kinships.size(), 1);
  EXPECT_EQ(std::pair(kinships[0].first, kinships[0].second), std::pair(8UL, 9UL));
  EXPECT_GE(kinships[0].together, 16);

  panel.members[9].family = panel.members[8].family;
  EXPECT_TRUE(find_kinships(findings, panel.members).empty());
}

}  // namespace
}  // namespace outvote
