#include "reports/terminal/terminal.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <pty.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "reports/terminal/progress.h"
#include "reports/text/text.h"
#include "tests/reports/samples.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

TEST(Summary, SaysWhoWasOutvotedOnWhatAndWhereTheReportsAre) {
  EXPECT_THAT(
      summary_of(sample_scorecard(), "out", {}),
      AllOf(HasSubstr("5 implementations, 1,000 cases"), HasSubstr("under half of the cases"),
            HasSubstr("aaa111  input 01  (strong, 4-1; 17 cases)\n"
                      "    elm           returned 1\n"
                      "    the majority  refused it: leading zero\n"),
            HasSubstr("be accepted or refused?"), HasSubstr("Disputed"),
            HasSubstr("out/index.html")));
}

TEST(Summary, DoesNotPassOffOneMembersWordsAsItsCamps) {
  Scorecard scorecard = sample_scorecard();
  scorecard.findings[0].vote.example.answers[1] = refusal("other words");
  scorecard.findings[1].vote.example.answers[1] = value(R"({"k":1e1})");
  EXPECT_THAT(summary_of(scorecard, "out", {}),
              AllOf(HasSubstr("the majority  refused it\n"),
                    HasSubstr(R"(returned {"k":10}  (as ash put it))")));
}

TEST(Summary, SuggestsFollowingOnlyForMembersThatHoldTheOthersUp) {
  Scorecard scorecard = scorecard_of({"a", "b", "c", "d"});
  scorecard.run.seconds = 10;
  scorecard.effort = {.seconds = {2, 3, 2, 2}, .own_seconds = 1};
  EXPECT_THAT(summary_of(scorecard, "out", {}),
              AllOf(HasSubstr("Time: b 30%, a 20%, c 20%, d 20%, outvote itself 10%."),
                    Not(HasSubstr("follow"))));
  scorecard.effort.seconds = {0.5, 4, 0.5, 4};
  EXPECT_THAT(summary_of(scorecard, "out", {}), HasSubstr("b and d took 80% of the time"));
}

TEST(Summary, NamesNoMemberAsSlowThatTookNextToNoTime) {
  Scorecard scorecard = scorecard_of({"a", "b", "c", "d"});
  scorecard.run.seconds = 10;
  scorecard.effort = {.seconds = {0.01, 0.001, 0.001, 9}, .own_seconds = 0.1};
  EXPECT_THAT(summary_of(scorecard, "out", {}), HasSubstr("Slow: d took"));
}

TEST(Summary, SaysSoWhenNothingWasFound) {
  EXPECT_THAT(summary_of(scorecard_of({"a", "b"}), "out", {}),
              AllOf(HasSubstr("Outvoted: none"), HasSubstr("Questions for the spec: none"),
                    Not(HasSubstr("Disputed"))));
}

TEST(Summary, OneBadImplementationDoesNotCrowdOutTheOthers) {
  Scorecard scorecard = sample_scorecard();
  for (int number = 0; number < 500; ++number) {
    Finding another = scorecard.findings[0];
    another.vote.example.subject.input += "0";
    scorecard.findings.insert(scorecard.findings.begin(), another);
  }
  const std::string summary = summary_of(scorecard, "out", {});
  EXPECT_THAT(summary, AllOf(HasSubstr("Outvoted (5 of 503)"), HasSubstr("bbb222")));
  EXPECT_LT(std::count(summary.begin(), summary.end(), '\n'), 55);
}

TEST(Summary, LongValuesFitTheWidth) {
  Scorecard scorecard = sample_scorecard();
  for (Finding& finding : scorecard.findings) {
    finding.vote.example.subject.input.append(500, 'i');
    for (Answer& answer : finding.vote.example.answers) answer.value.append(500, '\t');
  }
  std::istringstream lines(summary_of(scorecard, "out", {.width = 80}));
  for (std::string line; std::getline(lines, line);) EXPECT_LE(columns(line), 80U) << line;
}

TEST(Summary, HasColourOnlyWhenAsked) {
  EXPECT_THAT(summary_of(sample_scorecard(), "out", {.colour = true}), HasSubstr("\x1b[31melm"));
  EXPECT_THAT(summary_of(sample_scorecard(), "out", {}), Not(HasSubstr("\x1b")));
}

TEST(Terminal, ForeignTextCannotActOnIt) {
  const Scorecard scorecard = hostile_scorecard();
  const std::string text =
      summary_of(scorecard, hostile, {}) +
      render_vote(hostile, scorecard.findings[0].vote, scorecard.run.members, {});
  EXPECT_EQ(printable_lines(text), text);
  EXPECT_THAT(text, Not(HasSubstr("\n# h")));
}

TEST(Terminal, AVoteShowsEveryPartyAndTheDifference) {
  const Scorecard scorecard = sample_scorecard();
  EXPECT_THAT(
      render_vote("a.json", scorecard.findings[1].vote, scorecard.run.members, {}),
      AllOf(HasSubstr("a.json: outlier\n  Weak: the vote was 2-1"),
            HasSubstr("  dog (outlier)\n    returned {\"k\":1}\n"
                      "    at /k: 1 where the majority has 10\n"),
            HasSubstr("  cob\n    skipped it\n"), HasSubstr("  elm\n    could not be asked")));
  EXPECT_THAT(
      render_vote("b.json", scorecard.findings[2].vote, scorecard.run.members, {}),
      HasSubstr("crashed: overflow in scan (killed by SIGSEGV)\n    stderr: overflow in scan\n"));
}

TEST(Terminal, AVoteWithoutAnswersIsShownToo) {
  const Finding finding = finding_of("", "", {crash(), {Status::timeout}}, {});
  EXPECT_THAT(render_vote("-", finding.vote, scorecard_of({"a", "b"}).run.members, {}),
              AllOf(HasSubstr("inconclusive"), HasSubstr("timed out"), Not(HasSubstr("outlier"))));
}

TEST(Progress, AFileGetsAPlainLineEveryFewSeconds) {
  const ScratchFolder folder;
  const std::filesystem::path log = folder.write("log", "");
  const int descriptor = open(log.c_str(), O_WRONLY | O_CLOEXEC);
  const std::unique_ptr<Progress> progress = make_progress(descriptor);
  for (std::uint64_t tick = 0; tick < 50; ++tick) {
    const double seconds = static_cast<double>(tick) / 10;
    progress->advanced({.cases = tick * 100, .seconds = seconds, .case_budget = 6000});
  }
  progress->notice("x\x1b[2J");
  progress->ended({.cases = 6000, .divergent = 7, .findings = 1, .seconds = 6});
  close(descriptor);
  EXPECT_EQ(read_file(log),
            "3.0 s, 50%: 3,000 cases, 0 divergent, 0 ungrouped findings, 1,000 cases/s\n"
            "note: x‹ESC›[2J\n"
            "6.0 s, done: 6,000 cases, 7 divergent, 1 ungrouped finding, 1,000 cases/s\n");
}

/// A pseudo-terminal that is 20 columns wide.
class OnATerminal : public testing::Test {
 protected:
  void SetUp() override {
    const winsize size{.ws_row = 24, .ws_col = 20};
    ASSERT_EQ(openpty(&screen, &terminal, nullptr, nullptr, &size), 0);
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
  }

  void TearDown() override {
    close(terminal);
    close(screen);
  }

  /// Closes the terminal, and gives all that was written to it.
  std::string shown() {
    close(std::exchange(terminal, -1));
    std::string text;
    for (char c = 0; read(screen, &c, 1) == 1;) text += c;
    return text;
  }

  int screen = -1;
  int terminal = -1;
};

TEST_F(OnATerminal, ThereIsColourUnlessItIsTurnedOff) {
  EXPECT_TRUE(TerminalStyle::of(terminal).colour);
  EXPECT_EQ(TerminalStyle::of(terminal).width, 20U);
  EXPECT_FALSE(TerminalStyle::of(-1).colour);
  setenv("NO_COLOR", "1", 1);
  EXPECT_FALSE(TerminalStyle::of(terminal).colour);
  setenv("NO_COLOR", "", 1);
  EXPECT_TRUE(TerminalStyle::of(terminal).colour);
  setenv("TERM", "dumb", 1);
  EXPECT_FALSE(TerminalStyle::of(terminal).colour);
}

TEST_F(OnATerminal, TheLiveLineFitsMakesWayForANoticeAndIsWiped) {
  std::unique_ptr<Progress> progress = make_progress(terminal);
  progress->advanced({.cases = 5, .seconds = 1});
  progress->notice("hello");
  progress.reset();
  EXPECT_THAT(shown(), AllOf(HasSubstr("\r1.0 s: 5 cases, 0 d\x1b[K"),
                             HasSubstr("\r\x1b[Knote: hello\r\n1.0 s"), EndsWith("\r\x1b[K")));
}

}  // namespace
}  // namespace outvote
