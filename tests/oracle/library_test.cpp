// The interface under <outvote/...>, on panels that are built in code. The faults are planted.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <outvote/outvote.hpp>
#include <stdexcept>

#include "core/model/files.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

Answer echo(BytesView input) {
  return {Status::ok, Bytes(input)};
}

Answer planted_drops_bangs(BytesView input) {
  Bytes value(input);
  std::erase(value, '!');
  return {Status::ok, value};
}

class Library : public testing::Test {
 protected:
  void SetUp() override {
    set_message_handler([this](std::string_view text) { messages.emplace_back(text); });
  }
  void TearDown() override { set_message_handler({}); }

  PanelBuilder two_echoes() const {
    return PanelBuilder("echoes", folder.path()).add("a", echo).add("b", echo);
  }

  RunOptions short_run() const {
    return {.out = folder.path() / "out", .budget = {.cases = 200}, .seed = 1, .jobs = 1};
  }

  ScratchFolder folder;
  std::vector<std::string> messages;
};

TEST_F(Library, AVoteBlamesTheFunctionThatDiffersAndNobodyWhereAllAgree) {
  Voter voter(two_echoes().add("planted", planted_drops_bangs).build());
  const VoteResult divergent = voter.vote(Case::of("a!"));
  EXPECT_THAT(divergent.vote.verdict.outliers, ElementsAre(2));
  EXPECT_TRUE(divergent.fails);
  EXPECT_EQ(voter.vote(Case::of("a")).vote.verdict.kind, VerdictKind::agree);
}

TEST_F(Library, AnExceptionIsACrashOfThatFunction) {
  const auto planted_throw = [](BytesView) -> Answer { throw std::runtime_error("no room"); };
  Voter voter(two_echoes().add("planted", planted_throw).build());
  const Vote vote = voter.vote(Case::of("a")).vote;
  EXPECT_THAT(vote.verdict.outliers, ElementsAre(2));
  EXPECT_EQ(vote.example.answers[2].status, Status::crash);
  EXPECT_EQ(vote.example.answers[2].log, "no room");
}

TEST_F(Library, SettingsAttachProgramsBesideFunctionsAndCanNameAFunction) {
  const Panel panel = two_echoes()
                          .add("planted", planted_drops_bangs)
                          .add_settings("[[implementation]]\nname = 'cat'\ncommand = ['cat']")
                          .add_settings("[vote]\nreference = 'a'")
                          .build();
  EXPECT_EQ(Voter(panel.only({"cat", "a"})).vote(Case::of("a!")).vote.verdict.kind,
            VerdictKind::agree);
  // One against one, which only the reference can decide.
  EXPECT_THAT(Voter(panel.only({"a", "planted"})).vote(Case::of("a!")).vote.verdict.outliers,
              ElementsAre(1));
}

TEST_F(Library, ABadPanelIsRefusedWithItsCause) {
  const auto refuses = [](const PanelBuilder& builder, const char* cause) {
    EXPECT_THAT([&] { builder.build(); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  refuses(two_echoes().add("a", echo), "duplicate name \"a\"");
  refuses(two_echoes().add_settings("\n[compar]"), ":2: unknown key");
  refuses(PanelBuilder("none", folder.path()), "has no [[implementation]]");
  refuses(PanelBuilder("lost", folder.path() / "gone"), "is no folder");
  EXPECT_THAT([&] { two_echoes().add("c,d", echo); }, ThrowsMessage<Error>(HasSubstr("comma")));
  EXPECT_THAT([&] { two_echoes().build().only({"c"}); },
              ThrowsMessage<Error>(HasSubstr("no implementation \"c\"")));
}

TEST_F(Library, ARunFindsAFaultFromAGrammarAndItsReportsFailOnlyThatTeam) {
  write_file(folder.path() / "words.abnf", "text = 1*8(\"a\" / \"b\" / \"!\")\r\n");
  const Panel panel = two_echoes()
                          .add("planted", planted_drops_bangs)
                          .add_settings("[inputs]\ngrammar = 'words.abnf'\nmutate = false")
                          .build();
  Results results = run_panel(panel, short_run());
  EXPECT_THAT(messages, ElementsAre("running 3 implementations with seed 1"));

  const Report report = results.write_reports();
  EXPECT_EQ(report.conclusion, Conclusion::failed);
  ASSERT_EQ(report.scorecard->findings.size(), 1);
  EXPECT_EQ(report.scorecard->findings[0].vote.example.subject.input, "!");
  EXPECT_THAT(read_file(report.folder / "teams/planted.md"),
              HasSubstr(report.scorecard->findings[0].id));
  EXPECT_EQ(results.write_reports({.gate = {.team = "a"}}).conclusion, Conclusion::passed);
}

TEST_F(Library, AStoredRunIsScoredByThePanelThatItIsOpenedWith) {
  PanelBuilder builder = two_echoes().add("planted", planted_drops_bangs).add_seed("a!");
  run_panel(builder.build(), short_run());

  const auto outliers_under = [&](const Panel& panel) {
    const OpenOptions options{.panel = [&](const auto&) { return panel; }, .read_only = true};
    Results results = Results::open(short_run().out, options);
    EXPECT_THAT([&] { results.write_reports(); }, ThrowsMessage<Error>(HasSubstr("read-only")));
    return results.score().findings.at(0).vote.verdict.outliers;
  };
  EXPECT_THAT(outliers_under(builder.build()), ElementsAre(2));
  EXPECT_THAT(outliers_under(builder.add_settings("[vote]\nmajority = '1/1'").build()), IsEmpty());
}

TEST_F(Library, ARunThatIsRefusedLeavesNoFolder) {
  RunOptions options = short_run();
  options.gate.team = "nobody";
  EXPECT_THAT([&] { run_panel(two_echoes().build(), options); },
              ThrowsMessage<Error>(HasSubstr("there is no team 'nobody'")));
  EXPECT_FALSE(std::filesystem::exists(options.out));
}

}  // namespace
}  // namespace outvote
