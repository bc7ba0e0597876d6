#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/findings/grouping.h"
#include "voting/judge.h"

namespace outvote {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;
using Ids = std::vector<std::string>;

/// A panel of five, whose last member is at fault unless a test says otherwise.
class Identity : public testing::Test {
 protected:
  Identity() {
    for (const char* name : {"a", "b", "c", "d", "e"})
      record.run.members.push_back({name, name, name});
    judge = make_judge(record.run.members, {}, {});
    record.refusals = {{{0, "invalid input"}, 90}, {{0, "bad escape"}, 5}, {{0, "too deep"}, 5}};
  }

  Example example_of(const Bytes& input, const Answer& others, const Answer& own,
                     std::size_t owner = 4) const {
    Example example{.subject = Case::of(input), .answers = std::vector(5, others)};
    example.answers[owner] = own;
    sign_anew(*judge, example);
    return example;
  }

  /// Its owner accepts what the others refuse with `message`. Its id and its place are its input.
  CoreRecord& add_core(const Bytes& input, const Bytes& message, std::size_t owner = 4) {
    return record.cores.emplace_back(
        CoreRecord{.id = input,
                   .smallest = example_of(input, {Status::error, message}, {Status::ok}, owner),
                   .minimal = true,
                   .trigger = Trigger{.place = input},
                   .owner = owner});
  }

  std::vector<Ids> sets(std::span<const Sameness> by_person = {}) const {
    std::vector<Ids> all;
    for (const Group& group : group_cores(record, *judge, by_person)) {
      Ids& ids = all.emplace_back();
      for (const Group::Core& core : group.cores) ids.push_back(core.record->id);
    }
    return all;
  }

  std::string id_with(const std::string& core) const {
    for (const Group& group : group_cores(record, *judge)) {
      if (group.cores[0].record->id == core) return group.id;
    }
    return "no group has it as its head";
  }

  Symptom crash(const Bytes& log) const {
    return symptom_of(
        *judge, example_of("x", {Status::ok}, {Status::crash, "killed by SIGABRT", log}), {4, 0});
  }

  RunRecord record;
  std::unique_ptr<Judge> judge;
};

TEST_F(Identity, AReasonHasNoNumbersPositionsOrInput) {
  EXPECT_EQ(gist_of("character U+0005 (ENQ) must be escaped", ""), "character must be escaped");
  EXPECT_EQ(gist_of("Illegal character '!' (at line 1, column 5)", "a = !"), "Illegal character");
  EXPECT_EQ(gist_of("no function zebra, at 17", "$[?zebra()]"),
            gist_of("no function yak, at 3", "yak()"));
  EXPECT_EQ(gist_of("no function near >zeb", "1>zebra()"), "no function near");
  EXPECT_EQ(gist_of("takes 2 arguments", ""), gist_of("takes 1 argument", ""));
  EXPECT_NE(gist_of("bad escape", "x"), gist_of("bad number", "x"));
}

TEST_F(Identity, AReasonDoesNotDependOnHowMuchOfTheInputIsQuotedOrLost) {
  const Bytes key(1000, 'k');
  EXPECT_EQ(gist_of("last read: '" + key + "'; expected a colon", key),
            gist_of("last read: 'k'; expected a colon", "k"));
  const auto losing = [&](const Bytes& lost) {
    return symptom_of(*judge, example_of(lost, {Status::ok, "x" + lost}, {Status::ok, "x"}),
                      {4, 0});
  };
  EXPECT_EQ(losing(" [1, 2.5]"), losing(" {-3: 4}"));
  EXPECT_NE(losing(" 1"), losing(" -"));
}

TEST_F(Identity, AFieldIsNoReasonIfTheInputGaveItsName) {
  judge = make_judge(record.run.members, {.as = CompareAs::json}, {});
  const auto reason = [&](const Bytes& input, const Bytes& name) {
    const auto with = [&](const char* value) {
      return Answer{Status::ok, "{\"" + name + "\": " + value + "}"};
    };
    return symptom_of(*judge, example_of(input, with("1"), with("2")), {4, 0}).reason;
  };
  EXPECT_EQ(reason("a = 1", "max-age"), "/max-age");
  EXPECT_EQ(reason("max-age = 1", "max-age"), reason("age = 1", "age"));
}

TEST_F(Identity, ACrashIsKnownByItsLineAndNotByItsAddress) {
  EXPECT_EQ(crash("panic: no key at 0x7ffd1234\n"), crash("panic: no key at 0x7ffd9999\n"));
  EXPECT_NE(crash("lexer.c:99: null token\n"), crash("lexer.c:120: null token\n"));
  const Reasons reasons(record.run.members, {});
  EXPECT_TRUE(reasons.is_telling(crash("lexer.c:99: null token\n")));
  EXPECT_FALSE(reasons.is_telling(crash("bad slice 1:5\n")));
}

TEST_F(Identity, ATellingReasonJoinsAndACatchAllDoesNot) {
  add_core("1", "bad escape");
  add_core("22", "bad escape at 7");
  add_core("3", "invalid input");
  add_core("44", "invalid input");
  EXPECT_THAT(sets(), UnorderedElementsAre(Ids{"1", "22"}, Ids{"3"}, Ids{"44"}));
}

TEST_F(Identity, TwoImplementationsShareNoFinding) {
  add_core("1", "bad escape");
  add_core("22", "bad escape", 3).cured_with = {"1"};
  const std::vector<Sameness> said = {{"1", "one"}, {"22", "one"}};
  EXPECT_THAT(sets(said), UnorderedElementsAre(Ids{"1"}, Ids{"22"}));
}

TEST_F(Identity, CoresThatAreNotFullyReducedAreNotJoinedForThatAlone) {
  for (const char* input : {"1", "22"}) {
    CoreRecord& core = add_core(input, "invalid input");
    core.minimal = false;
    core.trigger = Trigger{};
  }
  EXPECT_THAT(sets(), UnorderedElementsAre(Ids{"1"}, Ids{"22"}));
}

TEST_F(Identity, EachVariantSaysWhyItIsThere) {
  add_core("1", "bad escape");
  add_core("22", "bad escape");
  add_core("333", "invalid input").cured_with = {"1"};
  add_core("4444", "too deep");
  const std::vector<Sameness> said = {{"1", "one"}, {"4444", "one"}};
  const std::vector<Group> groups = group_cores(record, *judge, said);
  ASSERT_EQ(groups.size(), 1);
  std::vector<JoinedBy> evidence;
  for (const Group::Core& core : std::span(groups[0].cores).subspan(1))
    evidence.push_back(core.joined_by);
  EXPECT_THAT(evidence, ElementsAre(JoinedBy::reason, JoinedBy::repair, JoinedBy::person));
}

TEST_F(Identity, AnIdDoesNotDependOnARivalNorOnTheOrderOfTheCores) {
  add_core("1", "bad escape");
  add_core("22", "bad escape");
  const std::string id = id_with("1");
  Example& example = record.cores[0].smallest;
  example.answers[3] = {Status::ok};
  sign_anew(*judge, example);
  std::ranges::reverse(record.cores);
  EXPECT_EQ(id_with("1"), id);
}

TEST_F(Identity, AFindingKeepsItsIdWhenASmallerCoreJoinsIt) {
  add_core("22", "bad escape");
  const std::string id = id_with("22");
  add_core("1", "bad escape");
  ASSERT_NE(id_with("1"), id);
  record.aliases.insert({"22", id, true});
  EXPECT_EQ(id_with("1"), id);
}

}  // namespace
}  // namespace outvote
