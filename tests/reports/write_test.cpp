#include "reports/write.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "reports/formats/markdown.h"
#include "reports/text/commands.h"
#include "reports/text/layout.h"
#include "tests/reports/samples.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsSubsetOf;
using testing::Not;

/// Every stretch of `text` between `open` and the next of `closers`.
std::set<std::string> between(const std::string& text, const std::string& open,
                              const char* closers) {
  std::set<std::string> found;
  for (std::size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    found.insert(text.substr(at, text.find_first_of(closers, at) - at));
  }
  return found;
}

/// As GitHub renders it, but with raw HTML let through, so that a leak shows.
std::string html_of(const fs::path& page) {
  return output_of("cmark-gfm --unsafe -e table -e autolink -e strikethrough " +
                   shell_quote(page.string()));
}

class Reports : public testing::Test {
 protected:
  void write() const { write_reports(scorecard, apply_gate({}, scorecard), out); }

  std::string page(const fs::path& path) const {
    write();
    return read_file(out / path);
  }

  /// Checks that each page renders with only our own markup, and links only to files that exist.
  void expect_sound_pages() const {
    const std::set<std::string> tags = {"h1", "h2",  "h3",     "p",     "ul",      "li",      "a",
                                        "em", "pre", "code",   "table", "thead",   "tbody",   "tr",
                                        "th", "td",  "strong", "ol",    "details", "summary", ""};
    for (const fs::path& file : list_files(out)) {
      if (file.extension() != ".md") continue;
      const std::string html = html_of(file);
      EXPECT_EQ(printable_lines(html), html) << file;
      EXPECT_THAT(between(html, "<", " />"), IsSubsetOf(tags)) << file;
      EXPECT_THAT(html, AllOf(Not(HasSubstr("<h1>h")), Not(HasSubstr("<em>b")))) << file;
      for (const std::string& target : between(html, "href=\"", "\"")) {
        EXPECT_TRUE(fs::exists(file.parent_path() / target)) << file << " links to " << target;
      }
    }
  }

  ScratchFolder folder;
  fs::path out = folder.path() / "my out";
  Scorecard scorecard = sample_scorecard();
};

TEST_F(Reports, TheRankingExplainsItselfAndSaysHowToRepeatTheRun) {
  scorecard.notices = {"perl was left out"};
  EXPECT_THAT(page("ranking.md"),
              AllOf(HasSubstr("| - | elm | 0% | 0 | 34 | 0 | 2 | 0 | 0 | 40.0% | 0% | 1.7.15 | "
                              "[elm](teams/elm.md) |"),
                    HasSubstr("not correctness"), HasSubstr("under half of the cases"),
                    HasSubstr("perl was left out"), Not(HasSubstr("skews")),
                    HasSubstr("outvote run --panel outvote.toml --seed 42 --cases 1000")));
  scorecard.run.guided = true;
  EXPECT_THAT(page("ranking.md"), HasSubstr("skews"));
  scorecard.run.sampled = true;
  EXPECT_THAT(page("ranking.md"), AllOf(HasSubstr("unsteered"), Not(HasSubstr("skews"))));
}

TEST_F(Reports, ATeamSeesItsOwnFindingsAndNoOthers) {
  EXPECT_THAT(
      page("teams/dog.md"),
      AllOf(
          HasSubstr(R"(bbb222: `dog` gives `{"k":1}` for `{"k":1e1}`, not `{"k":10}` (weak, 2-1;)"),
          HasSubstr("returned `{\"k\":1}`"), HasSubstr("returned `{\"k\":10}`"),
          HasSubstr("at `/k`: `1` where the majority has `10`"), HasSubstr("sometimes wrong"),
          Not(HasSubstr("aaa111")), Not(HasSubstr("ccc333")), Not(HasSubstr("ddd444"))));
  EXPECT_THAT(page("teams/cob.md"), HasSubstr("No finding in this run blames this team."));
}

TEST_F(Reports, ACrashUnderAnAmbiguousVerdictGoesToItsTeamWithStageAndLog) {
  scorecard.findings[4].vote.example.answers[4].stage = Stage::compile;
  EXPECT_THAT(
      page("teams/elm.md"),
      AllOf(HasSubstr("eee555: `elm` crashes while compiling `1e999`: `overflow in scan` (crash;"),
            HasSubstr("SIGSEGV"), HasSubstr("overflow in scan")));
}

TEST_F(Reports, ACrashComesBeforeAWeakVerdict) {
  scorecard.findings[0].vote.verdict.confidence = Confidence::weak;
  const std::string report = page("teams/elm.md");
  EXPECT_LT(report.find("## eee555"), report.find("## aaa111"));
}

TEST_F(Reports, ADisputeIsShownToBothSidesAndApartFromTheQuestions) {
  for (const char* team : {"teams/ash.md", "teams/bay.md"}) {
    EXPECT_THAT(page(team), AllOf(HasSubstr("No finding in this run blames"), HasSubstr("ddd444")));
  }
  const std::string questions = page("spec-questions.md");
  const std::size_t section = questions.find("# Disputed");
  ASSERT_NE(section, std::string::npos);
  EXPECT_THAT(questions.substr(section), HasSubstr("ddd444"));
  EXPECT_THAT(
      questions.substr(0, section),
      AllOf(HasSubstr("Should `1e999` be accepted or refused?"), HasSubstr("`ash` and `bay`"),
            HasSubstr("returned `inf`"), Not(HasSubstr("ddd444")), Not(HasSubstr("aaa111"))));
}

TEST_F(Reports, WhatWeakensAVerdictIsSaid) {
  scorecard.findings[0].vote.verdict.single_team = true;
  scorecard.findings[0].vote.verdict.camps[0].votes = 10.0 / 3;
  scorecard.findings[0].confirmation.stability = Stability::flaky;
  scorecard.findings[3].vote.verdict.doubts_reference = true;
  EXPECT_THAT(page("teams/elm.md"), AllOf(HasSubstr("from a single team"), HasSubstr("3.33-1"),
                                          HasSubstr("a family shares one"), HasSubstr("Flaky")));
  EXPECT_THAT(page("teams/ash.md"), HasSubstr("agree against the reference"));
}

TEST_F(Reports, AWinningMinorityIsNeverCalledTheMajority) {
  Verdict& verdict = scorecard.findings[0].vote.verdict;
  verdict.basis = Basis::ruling;
  verdict.winner = 1;
  verdict.outliers = {0, 1, 2, 3};
  scorecard.findings[0].implementation = 2;
  EXPECT_THAT(page("teams/cob.md"),
              AllOf(HasSubstr("`cob` refuses `01`, which must be accepted (by a ruling;"),
                    HasSubstr("**Ruled right**: `elm`"), Not(HasSubstr("**The majority**"))));
}

TEST_F(Reports, AnOutlierIsShownItsOwnAnswerRatherThanItsCamps) {
  scorecard.findings = {finding_of(
      "eee555", "1", {value("1"), value("1"), value("1"), refusal("from dog"), refusal("from elm")},
      outvoted({0, 1, 2}, {3, 4}))};
  scorecard.findings[0].implementation = 4;
  EXPECT_THAT(page("teams/elm.md"), HasSubstr("**Yours**: `elm`\n  - refused it: `from elm`"));
}

TEST_F(Reports, ASequenceNamesTheStepThatDiverged) {
  Example& example = scorecard.findings[0].vote.example;
  example.subject = Case::sequence({{Verb::compile, "x"}, {Verb::call, "set 1"}, {Verb::run, ""}});
  example.step = 1;
  EXPECT_THAT(page("teams/elm.md"), HasSubstr("step 2 of 3, `call set 1`"));
}

TEST_F(Reports, ACallWithABinaryArgumentKeepsItsName) {
  scorecard.findings[0].vote.example.subject =
      Case::sequence({{Verb::call, "set " + Bytes(9, '\x01')}});
  EXPECT_THAT(page("teams/elm.md"), HasSubstr("`call set ‹hex› 01 01"));
}

TEST_F(Reports, LongValuesAreCutAroundTheDifferenceWithTheWholeALinkAway) {
  const Bytes filler(100'000, 'x');
  Example& example = scorecard.findings[1].vote.example;
  example.subject = Case::of(filler);
  example.answers[0] = example.answers[1] = value(filler + "GOOD" + filler);
  example.answers[3] = value(filler + "BAD" + filler);
  const std::string report = page("teams/dog.md");
  EXPECT_LT(report.size(), 6000U);
  EXPECT_THAT(report, AllOf(HasSubstr("xGOODx"), HasSubstr("xBADx"),
                            HasSubstr("(../findings/bbb222/answers/dog.ok)")));
  EXPECT_EQ(read_file(out / "findings/bbb222/answers/dog.ok"), example.answers[3].value);
  expect_sound_pages();
}

TEST_F(Reports, AFindingsFolderHoldsTheRawEvidence) {
  EXPECT_EQ(page("findings/ccc333/input"), "1e999");
  EXPECT_EQ(page("findings/ccc333/original"), "1e999 as first met");
  EXPECT_EQ(page("findings/ccc333/answers/elm.stderr"), "overflow in scan\n");
  EXPECT_THAT(page("findings/ccc333/vote.json"), HasSubstr(to_hex("too large")));
}

TEST_F(Reports, TheScriptPassesAnyPanelPathOnIntact) {
  scorecard.run.panel_file = "/" + hostile;
  write();
  const fs::path echo = folder.write("echo", "#!/bin/sh\nprintf '%s|' \"$@\"\n");
  fs::permissions(echo, fs::perms::owner_all);
  const fs::path finding = out / "findings/aaa111";
  EXPECT_EQ(output_of(fmt::format("OUTVOTE={} sh {}", shell_quote(echo.string()),
                                  shell_quote((finding / "repeat.sh").string()))),
            fmt::format("vote|--panel|/{}|{}/input|", hostile, finding.string()));
}

TEST_F(Reports, ASectionThatIsLeftOutLeavesNoBlankLine) {
  for (const char* path : {"ranking.md", "spec-questions.md", "teams/elm.md", "teams/ash.md"}) {
    EXPECT_THAT(page(path), Not(HasSubstr("\n\n\n")));
  }
}

TEST_F(Reports, ForeignTextStaysTextWhenRendered) {
  scorecard = hostile_scorecard();
  write();
  expect_sound_pages();
  EXPECT_THAT(html_of(out / "ranking.md"), HasSubstr("‹0xff› `3</a></td>\n</tr>"));
}

TEST_F(Reports, ProseAndLiteralsRenderAsTheyRead) {
  for (const std::string text :
       {"1. a", "- a", "+ a", "---", "# a", "    a", " - a", "a_b _c_ __d__", "`", "``a", " a ",
        "\\", "![a](b)", "~~a~~", "a|b", "***"}) {
    const fs::path file = folder.write("page.md", to_markdown(Phrase(text).say(", ").quote(text)) +
                                                      "\n\n" + to_markdown(Block{text}));
    EXPECT_EQ(html_of(file), fmt::format("<p>{0}, <code>{0}</code></p>\n<pre><code "
                                         "class=\"language-text\">{0}\n</code></pre>\n",
                                         text));
  }
}

TEST_F(Reports, NoNameDecidesAPathOrCollidesWithAnother) {
  const fs::path another = Layout(scorecard_of({"a/b"}).run.members).team_page("a/b");
  scorecard = scorecard_of({"../../up", "/etc/x", "..", "", "a/b", "a b", "a-b", another.stem(),
                            "Go", "go", "語", "言", "json-c", std::string(300, 'n')});
  write();
  std::set<std::string> folded;
  for (const fs::path& file : list_files(out / "teams")) {
    EXPECT_EQ(file.parent_path(), out / "teams");
    std::string name = file.filename();
    std::transform(name.begin(), name.end(), name.begin(), ::tolower);
    folded.insert(name);
  }
  EXPECT_EQ(folded.size(), 2 * scorecard.run.members.size());
  EXPECT_TRUE(folded.contains("json-c.md"));
  EXPECT_EQ(list_files(folder.path()), list_files(out));
}

TEST_F(Reports, PagesAndFindingsOfAnEarlierRunGo) {
  write();
  scorecard = scorecard_of({"ash", "fir"});
  write();
  EXPECT_THAT(list_files(out / "teams"),
              testing::ElementsAre(out / "teams/ash.html", out / "teams/ash.md",
                                   out / "teams/fir.html", out / "teams/fir.md"));
  EXPECT_FALSE(fs::exists(out / "badges/elm.svg"));
  EXPECT_FALSE(fs::exists(out / "findings"));
}

TEST_F(Reports, AFindingsFilesAreBroughtUpToDate) {
  write();
  scorecard.findings[0].vote.example.subject.input = "02";
  EXPECT_EQ(page("findings/aaa111/input"), "02");
}

TEST_F(Reports, AFailureOnAnotherThreadIsPassedOn) {
  for (int copy = 0; copy < 40; ++copy) {
    scorecard.findings.push_back(scorecard.findings[0]);
    scorecard.findings.back().id = std::to_string(copy);
  }
  write_file(out / "findings/30", "in the way");
  EXPECT_THAT(error_of([&] { write(); }), HasSubstr("findings/30"));
}

TEST_F(Reports, FilesThatTheUserAddedOrEditedStay) {
  write();
  const std::vector<fs::path> own = {out / "teams/notes.md", out / "findings/aaa111/patch.diff",
                                     out / "findings/bbb222/input", out / "findings/fff000/input"};
  for (const fs::path& file : own) write_file(file, "mine");
  scorecard.findings.clear();
  write();
  for (const fs::path& file : own) EXPECT_EQ(read_file(file), "mine");
  EXPECT_FALSE(fs::exists(out / "findings/aaa111/input"));
}

TEST_F(Reports, ADamagedManifestRemovesNothingOutsideTheFolder) {
  const fs::path outside = folder.write("outside", "mine");
  write_file(out / Layout::manifest(), fmt::format("junk\n{0:x} ../outside\n{0:x} {1}\n",
                                                   hash_bytes("mine"), outside.string()));
  write();
  EXPECT_TRUE(fs::exists(outside));
}

TEST_F(Reports, AFailedWriteNamesThePathAndIsTidiedByTheNext) {
  write_file(out / "teams", "in the way");
  EXPECT_THAT(error_of([&] { write(); }), HasSubstr((out / "teams").string()));
  ASSERT_TRUE(fs::exists(out / "findings/aaa111"));
  fs::remove(out / "teams");
  scorecard.findings.clear();
  write();
  EXPECT_FALSE(fs::exists(out / "findings"));
}

}  // namespace
}  // namespace outvote
