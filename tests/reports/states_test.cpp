// How every format words a finding's confirmation, history and ruling.

#include <gmock/gmock.h>

#include <algorithm>

#include "reports/terminal/terminal.h"
#include "reports/text/commands.h"
#include "reports/text/excerpt.h"
#include "reports/wording/observations.h"
#include "reports/write.h"
#include "tests/reports/samples.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class States : public testing::Test {
 protected:
  std::string file(const fs::path& path) const {
    write_reports(scorecard, apply_gate(gate, scorecard), folder.path(), options);
    return read_file(folder.path() / path);
  }

  /// The Markdown and the HTML of one page.
  std::vector<std::string> both(const std::string& stem) const {
    return {file(stem + ".md"), file(stem == "ranking" ? "index.html" : stem + ".html")};
  }

  std::string summary() const { return summary_of(scorecard, "out", {.height = 200}); }

  std::vector<std::string> failing(const Gate& tried) const {
    std::vector<std::string> ids;
    for (const Finding* finding : apply_gate(tried, scorecard).failures) ids.push_back(finding->id);
    return ids;
  }

  static void rule(Finding& finding, Ruling::Kind kind, std::vector<Answer> answers = {}) {
    finding.ruling = {.kind = kind,
                      .finding = finding.id,
                      .subject = finding.vote.example.subject,
                      .answers = std::move(answers),
                      .reason = "the grammar says so",
                      .citation = "section 6"};
    if (kind != Ruling::Kind::known) finding.vote.verdict.basis = Basis::ruling;
  }

  ScratchFolder folder;
  Gate gate;
  ReportOptions options;
  Scorecard scorecard = sample_scorecard();
  Finding& zero = scorecard.findings[0];
  Finding& field = scorecard.findings[1];
  Finding& question = scorecard.findings[2];
  Finding& crashed = scorecard.findings[4];
};

auto only_for(const std::string& id, const std::vector<Attachment>& files) {
  return
      [=](const Finding& finding) { return finding.id == id ? files : std::vector<Attachment>(); };
}

TEST_F(States, AFlakyImplementationDisagreesWithItselfAtTheRateSeen) {
  zero.confirmation = {Stability::flaky, 25, 7, {4}};
  EXPECT_THAT(both("teams/elm"),
              Each(AllOf(HasSubstr("disagrees with itself on "), HasSubstr(" from run to run"),
                         HasSubstr("7 of 25 fresh runs (28%)"))));
  EXPECT_THAT(summary(), HasSubstr("flaky, 7 of 25 runs"));
  EXPECT_THAT(file("findings/bbb222/README.md"),
              HasSubstr("Repeatable: it showed in 3 of 3 fresh runs"));
}

TEST_F(States, ASplitThatComesAndGoesIsNoQuestion) {
  question.confirmation = {Stability::flaky, 10, 4, {2}};
  EXPECT_THAT(both("spec-questions"), Each(HasSubstr("raised no question")));
  EXPECT_THAT(summary(), HasSubstr("Questions for the spec: none"));
}

TEST_F(States, AStatefulFindingShowsItsSequence) {
  zero.confirmation = {Stability::stateful, 3, 3, {4}};
  zero.vote.example.subject = Case::sequence({{Verb::run, "prime"}, {Verb::run, "01"}});
  zero.vote.example.step = 1;
  EXPECT_THAT(both("teams/elm"),
              Each(AllOf(HasSubstr("with itself on "), HasSubstr(" after earlier cases"),
                         HasSubstr("prime"), HasSubstr("step 2 of 2"))));
}

TEST_F(States, AnUnconfirmedFindingIsNotYetBlame) {
  field.confirmation = {};
  for (const std::string& page : both("teams/dog")) {
    EXPECT_THAT(page, AllOf(HasSubstr("No finding in this run blames"), Not(HasSubstr("Weak:"))));
    EXPECT_LT(page.find("Unconfirmed: not yet blame"), page.find("bbb222"));
  }
  EXPECT_THAT(summary(), AllOf(HasSubstr("1 unconfirmed finding"), Not(HasSubstr("bbb222"))));
  EXPECT_THAT(failing({.team = "dog"}), IsEmpty());
}

TEST_F(States, WhatIsUncertainAboutCountsAndSizeIsSaid) {
  zero.estimated = true;
  zero.minimal = false;
  question.cases = crashed.cases = 0;
  zero.description = {{"int", "zero"}, "load r1\ntrap"};
  EXPECT_THAT(both("teams/elm"),
              Each(AllOf(HasSubstr("about 17 cases"), HasSubstr("not fully reduced"),
                         HasSubstr("met in triage"), HasSubstr("load r1\ntrap"))));
  EXPECT_THAT(file("findings/aaa111/README.md"),
              AllOf(HasSubstr("about 17 cases, estimated"), HasSubstr("Not fully reduced"),
                    HasSubstr("Key rules or shapes")));
  EXPECT_THAT(both("ranking"), Each(HasSubstr("trips two faults at once")));
}

TEST_F(States, NoveltyIsShownOnlyOnceThereIsAnEarlierRun) {
  EXPECT_THAT(both("teams/elm"), Each(Not(ContainsRegex("[*>]new[*<]"))));
  scorecard.previous = {scorecard.run, scorecard.ranking, {"fff000"}};
  scorecard.previous->ranking[3].rank = 1;
  scorecard.previous->ranking[3].rate = {0.9, 0.8, 1};
  scorecard.previous->ranking[2].rank = 2;
  scorecard.previous->ranking[1].rank = 3;
  crashed.novelty = Novelty::back;
  field.novelty = Novelty::known;
  EXPECT_THAT(both("teams/elm"),
              Each(AllOf(ContainsRegex("[*>]new[*<]"), ContainsRegex("[*>]back again[*<]"))));
  EXPECT_THAT(file("findings/eee555/README.md"), HasSubstr("Back again:"));
  EXPECT_THAT(both("ranking"),
              Each(HasSubstr("3 new findings, 1 back again, 1 seen before, 1 not met this time")));
  EXPECT_THAT(file("index.html"), AllOf(HasSubstr("was rank 1"), Not(HasSubstr("was rank 2")),
                                        Not(HasSubstr("was rank 3"))));
}

TEST_F(States, WhenEverybodyIsWrongAlikeTheRuledAnswerIsTheExpectedOne) {
  zero.vote.example.answers.assign(5, value("panic"));
  zero.vote.verdict = split(VerdictKind::outlier, {{0, 1, 2, 3, 4}});
  zero.vote.verdict.confidence = Confidence::strong;
  zero.vote.verdict.outliers = {0, 1, 2, 3, 4};
  zero.implementation = 2;
  rule(zero, Ruling::Kind::expect, {value("fault")});
  EXPECT_THAT(both("teams/cob"),
              Each(AllOf(ContainsRegex("gives .*panic.* for .*01.*, not .*fault"),
                         HasSubstr("Expected by the ruling"), HasSubstr("section 6"),
                         Not(HasSubstr("The majority")))));
  EXPECT_THAT(summary(), HasSubstr("must return fault"));
  EXPECT_THAT(render_finding(zero, scorecard, "out", {}),
              AllOf(HasSubstr("no implementation gives"), HasSubstr("must return fault")));
}

TEST_F(States, ASettledFindingLeavesTheListsAndBecomesAClarification) {
  rule(question, Ruling::Kind::allow, {refusal(""), value("inf")});
  question.vote.verdict.kind = VerdictKind::agree;
  question.vote.verdict.outliers = {};
  EXPECT_THAT(both("teams/elm"), Each(Not(HasSubstr("ccc333"))));
  EXPECT_THAT(both("spec-questions"),
              Each(AllOf(HasSubstr("raised no question"), HasSubstr("Clarifications"),
                         HasSubstr("may be refused or give"), HasSubstr("the grammar says so"))));
  EXPECT_THAT(failing({}), ElementsAre("aaa111", "bbb222", "ddd444", "eee555"));
}

TEST_F(States, AKnownFindingKeepsItsLinkAndFailsNoGate) {
  rule(field, Ruling::Kind::known);
  field.ruling->link = "https://tracker.test/7?a=1&b=2";
  EXPECT_THAT(file("teams/dog.html"), HasSubstr(R"(href="https://tracker.test/7?a=1&amp;b=2")"));
  EXPECT_THAT(file("teams/dog.md"), HasSubstr("](https://tracker.test/7?a=1&b=2)"));
  EXPECT_THAT(file("junit.xml"), HasSubstr("<skipped message=\"Known (https"));
  EXPECT_THAT(failing({.team = "dog"}), IsEmpty());
  EXPECT_THAT(failing({.fail_on = FailOn::fresh}),
              ElementsAre("aaa111", "ccc333", "ddd444", "eee555"));
}

TEST_F(States, ATrackerThatIsNoWebAddressIsNoLink) {
  rule(field, Ruling::Kind::known);
  for (const char* link : {"javascript:alert(1)", "https://a.test/\"x", "https://a.test/)x"}) {
    field.ruling->link = link;
    EXPECT_THAT(both("teams/dog"),
                Each(AllOf(HasSubstr("Tracked at"), Not(HasSubstr("Tracked at <a")),
                           Not(HasSubstr("Tracked at [")))));
  }
}

TEST_F(States, AGateCanBeLimitedToNewFindingsAndToOneTeam) {
  zero.novelty = Novelty::known;
  crashed.novelty = Novelty::back;
  EXPECT_THAT(failing({.team = "elm"}), ElementsAre("aaa111", "eee555"));
  EXPECT_THAT(failing({FailOn::fresh, "elm"}), ElementsAre("eee555"));
  EXPECT_THAT(failing({.team = "ash"}), IsEmpty());
  EXPECT_THAT(failing({.fail_on = FailOn::never}), IsEmpty());
  gate = {FailOn::fresh, "elm"};
  EXPECT_THAT(file("summary.md"), AllOf(HasSubstr("Failed: 1 new finding stands against `elm`"),
                                        HasSubstr("eee555"), Not(HasSubstr("aaa111"))));
}

TEST_F(States, ObservationsOnTheRunReachEveryFormat) {
  rule(zero, Ruling::Kind::known);
  scorecard.stale = {*zero.ruling};
  scorecard.kinships = {{2, 3, 9, 0.4}};
  scorecard.repairs = {{4, 100, 4, 75}};
  scorecard.run.avoided = {"skipped"};
  scorecard.rule_use = {{"used", 5}, {"idle", 0}, {"skipped", 0}};
  std::vector<std::string> pages = both("ranking");
  pages.push_back(summary_of(scorecard, "out", {.width = 300, .height = 200}));
  EXPECT_THAT(pages, Each(AllOf(HasSubstr("outvote rule aaa111 --forget"), HasSubstr("family = "),
                                HasSubstr("4.0% of 100 cases as generated, and 75.0% after"))));
  EXPECT_THAT(both("ranking"), Each(HasSubstr("Never used, 1 of 3")));
  EXPECT_THAT(unused_rules(scorecard), ElementsAre("idle"));
}

TEST_F(States, AReferenceThatFailsPointsAtTheGenerator) {
  scorecard.ranking[0].accepted = 900;
  EXPECT_EQ(reference_warning(scorecard, "ash", false), std::nullopt);
  EXPECT_THAT(reference_warning(scorecard, "ash", true).value_or(""),
              AllOf(HasSubstr("100 cases (10.0%)"), HasSubstr("suspect the generator")));
}

TEST_F(States, HiddenNamesAreNowhereInATeamsPages) {
  const std::vector<std::string> others = {"ashwood", "baytree", "cobnut", "dogwood"};
  for (std::size_t member = 0; member < others.size(); ++member) {
    scorecard.run.members[member] = {others[member], others[member], others[member], true,
                                     "v-SECRET"};
    for (Finding& finding : scorecard.findings) {
      Answer& answer = finding.vote.example.answers[member];
      answer.log = "SECRET";
      answer.value = answer.status == Status::ok ? std::string(900, 'x') + " Cobnut" : "SECRET";
    }
  }
  scorecard.run.whole_panel = false;
  scorecard.run.panel_file = "elm-vs-ashwood.toml";
  scorecard.notices = {"SECRET was left out", "elm was lost"};
  zero.vote.verdict.single_team = true;
  rule(zero, Ruling::Kind::expect, {refusal("SECRET")});
  zero.ruling->reason = "as BayTree does";
  options.attachments = only_for("aaa111", {{"reproduce.sh", "SECRET"}});
  ASSERT_THAT(both("teams/elm"), Each(HasSubstr("SECRET")));

  options.hide_names = true;
  for (std::string page : both("teams/elm")) {
    EXPECT_THAT(page, AllOf(HasSubstr("4 other implementations"), HasSubstr("overflow in scan"),
                            HasSubstr("1.7.15"), HasSubstr("elm was lost"), Not(HasSubstr("../"))));
    std::ranges::transform(page, page.begin(), ::tolower);
    for (const std::string& name : others) EXPECT_THAT(page, Not(HasSubstr(name)));
    EXPECT_THAT(page, Not(HasSubstr("secret")));
  }
}

TEST_F(States, AnAttachmentNeverReplacesTheEvidence) {
  options.attachments =
      only_for("aaa111", {{"repro.c", "int x;"}, {"input", "no"}, {"../../up", "no"}});
  EXPECT_EQ(file("findings/aaa111/repro.c"), "int x;");
  EXPECT_EQ(file("findings/aaa111/input"), "01");
  EXPECT_THAT(file("findings/aaa111/README.md"), HasSubstr("[repro.c](repro.c)"));
  EXPECT_FALSE(fs::exists(folder.path() / "up"));
}

TEST_F(States, TheSummaryOfALargePanelFitsASmallScreen) {
  for (std::size_t member = 5; member < 31; ++member) {
    scorecard.run.members.push_back({.name = "member" + std::to_string(member)});
    scorecard.ranking.push_back({.member = member, .rank = member});
  }
  for (const std::size_t height : {24, 40, 60}) {
    const std::string text = summary_of(scorecard, "out", {.width = 80, .height = height});
    EXPECT_LT(std::ranges::count(text, '\n'), height) << text;
    EXPECT_THAT(text, AllOf(HasSubstr("member30"), HasSubstr("aaa111"), HasSubstr("ccc333")));
  }
}

TEST(Commands, AnInputInsideACommandArrivesByteForByte) {
  Bytes input = "-%s\\n'1";
  for (int byte = 0; byte < 256; ++byte) input += {static_cast<char>(byte), '7'};
  const std::string command = portable_vote_command({}, input, "unused");
  EXPECT_EQ(printable(command), command);
  EXPECT_EQ(output_of("outvote() { cat; }; " + command), input);
}

TEST(Diff, MarksWholeWordsAndEscapesAndKeepsListsAligned) {
  EXPECT_THAT(differing_stretches("[1,200,3,5]", "[1,201,3,4]"),
              ElementsAre(Stretch{3, 6}, Stretch{9, 10}));
  EXPECT_THAT(differing_stretches("[0,7,0,0,1]", "[0,0,0,0,2]"),
              ElementsAre(Stretch{3, 4}, Stretch{9, 10}));
  EXPECT_THAT(differing_stretches("a‹LF›", "a‹CR›"), ElementsAre(Stretch{1, 9}));
  EXPECT_THAT(differing_stretches("[1]", "[1,2]"), IsEmpty());
}

}  // namespace
}  // namespace outvote
