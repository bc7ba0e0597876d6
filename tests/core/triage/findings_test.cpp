#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "core/inputs/random.h"
#include "core/model/topic.h"
#include "tests/support/fake_campaign.h"

namespace outvote {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

bool holds(StepView step, BytesView trigger) {
  return step.payload.find(trigger) != BytesView::npos;
}

/// Echoes, but gives the answer of the first of the planted faults whose trigger is in the input.
Behaviour with_faults(std::vector<std::pair<Bytes, Answer>> faults) {
  return [faults = std::move(faults)](StepView step, const BatchOptions&) {
    for (const auto& [trigger, answer] : faults) {
      if (holds(step, trigger)) return answer;
    }
    return ok(step.payload);
  };
}

/// Fails on `trigger` in `percent` of the runs, by a crash or a wrong value, across restarts too.
Behaviour flaky_on(const Bytes& trigger, std::uint64_t percent) {
  auto draws = std::make_shared<std::atomic<std::uint64_t>>(0);
  return [=](StepView step, const BatchOptions&) {
    Random random(1, ++*draws);
    if (!holds(step, trigger) || random.below(100) >= percent) return ok(step.payload);
    return random.one_in(2) ? Answer{Status::crash, "planted"} : ok("planted garbage");
  };
}

Behaviour wrong_after(const Bytes& arming, const Bytes& trigger) {
  return [=, armed = false](StepView step, const BatchOptions&) mutable {
    const bool wrong = armed && holds(step, trigger);
    armed |= holds(step, arming);
    return ok(wrong ? "planted leak" : step.payload);
  };
}

Inputs corpus_of(const std::vector<Bytes>& inputs) {
  std::vector<Case> corpus;
  corpus.reserve(inputs.size());
  for (const Bytes& input : inputs) corpus.push_back(Case::of(input));
  return {InputsConfig{.mutate = false}, std::move(corpus)};
}

/// Each finding as "verdict implementation: input".
std::vector<std::string> summary(const Scorecard& card) {
  std::vector<std::string> lines;
  for (const Finding& finding : card.findings) {
    std::string line(to_string(finding.vote.verdict.kind));
    for (const std::size_t member : accused(finding)) {
      line += " " + card.run.members[member].name;
    }
    lines.push_back(line + ": " + finding.vote.example.subject.input);
  }
  return lines;
}

/// Those of the findings and their variants.
std::vector<Bytes> inputs_shown(const Scorecard& card) {
  std::vector<Bytes> inputs;
  for (const Finding& finding : card.findings) {
    inputs.push_back(finding.vote.example.subject.input);
    for (const Finding& variant : finding.variants)
      inputs.push_back(variant.vote.example.subject.input);
  }
  return inputs;
}

const Finding& finding_on(const Scorecard& card, BytesView input) {
  for (const Finding& finding : card.findings) {
    if (finding.vote.example.subject.input == input) return finding;
  }
  throw std::out_of_range("no finding has that input");
}

const Standing& standing_of(const Scorecard& card, std::size_t member) {
  return *std::ranges::find(card.ranking, member, &Standing::member);
}

TEST(Triage, TenPlantedCausesGiveTenFindingsAndOneQuestion) {
  const Answer other = ok("another reading");
  const Answer refusal{Status::error, "planted"};
  const Roster roster = fake_roster({
      with_faults({{"@@", ok("planted 1")}, {"QZ", ok("planted 2")}, {"^^", refusal}}),
      with_faults({{"##", {Status::crash}}, {"~~", other}}),
      [flaky = flaky_on("%%", 28)](StepView step, const BatchOptions& options) {
        return holds(step, "~~") ? ok("another reading") : flaky(step, options);
      },
      [leaky = wrong_after("<<", ">>")](StepView step, const BatchOptions& options) {
        return holds(step, "&&") ? ok("planted 3") : leaky(step, options);
      },
      with_faults({{"||", refusal}, {"$$", ok("planted 4")}}),
  });
  const std::vector<Bytes> triggers = {"@@", "QZ", "^^", "##", "~~", "%%",
                                       "<<", ">>", "&&", "||", "$$"};
  const Scorecard card = FakeCampaign(roster, mutants_of({"some words"}, triggers)).score(20'000);

  const std::vector<std::string> found = summary(card);
  for (const char* cause :
       {"outlier a: @@", "outlier a: QZ", "outlier a: ^^", "outlier b: ##", "ambiguous: ~~",
        "outlier c: %%", "outlier d: #outvote steps\nrun <<\nrun >>\n", "outlier d: &&",
        "outlier e: ||", "outlier e: $$"}) {
    EXPECT_THAT(found, Contains(cause));
  }
  EXPECT_LE(found.size(), 15) << testing::PrintToString(found);
  EXPECT_THAT(found, Contains(testing::StartsWith("ambiguous")).Times(1));
}

TEST(Triage, ThirtyOneImplementationsWithOverlappingFaultsGiveOneFindingACause) {
  std::vector<Behaviour> behaviours;
  std::vector<Bytes> triggers;
  for (int member = 0; member < 31; ++member) {
    triggers.push_back(fmt::format("<{:02}>", member));
    triggers.push_back(fmt::format("@{:02};", member));
    const Answer second = member % 3 == 0 ? Answer{Status::error} : ok("the same wrong value");
    behaviours.push_back(with_faults({{triggers[2 * member], ok(fmt::format("planted {}", member))},
                                      {triggers.back(), second}}));
  }
  // No case trips fewer than six causes, and some trip so many that there is no clear majority.
  std::vector<Bytes> inputs(150);
  Random random(1);
  for (Bytes& input : inputs) {
    for (std::uint64_t count = 6 + random.below(14); count > 0; --count) {
      input += "x " + random.pick(triggers);
    }
  }
  const Scorecard card = FakeCampaign(fake_roster(behaviours), corpus_of(inputs)).score(150);

  ASSERT_GT(card.count(VerdictKind::ambiguous), 0);
  std::vector<std::string> expected;
  expected.reserve(triggers.size());
  for (std::size_t i = 0; i < triggers.size(); ++i) {
    expected.push_back("outlier " + card.run.members[i / 2].name + ": " + triggers[i]);
  }
  EXPECT_THAT(summary(card), testing::UnorderedElementsAreArray(expected));
}

TEST(Triage, ARareCauseIsFoundBehindACommonOneWithTheSameVote) {
  std::vector<Bytes> inputs;
  inputs.reserve(2000);
  for (int i = 0; i < 2000; ++i) inputs.push_back(fmt::format("{} common", i));
  inputs[1500] = "a longer input that holds the RARE word";
  const Behaviour faulty = with_faults({{"common", ok("planted")}, {"RARE", ok("planted")}});
  const Scorecard card =
      FakeCampaign(fake_roster({echo, echo, faulty}), corpus_of(inputs)).score(2000);
  ASSERT_THAT(summary(card), ElementsAre("outlier c: common", "outlier c: RARE"));
  EXPECT_EQ(card.findings[0].cases, 1999);
  EXPECT_EQ(card.findings[1].cases, 1);
}

TEST(Triage, FaultsInDifferentFieldsAreCountedApart) {
  const auto record = [](int gas, int pc) {
    return ok(fmt::format(R"({{"gas":{},"pc":{}}})", gas, pc));
  };
  const Behaviour sound = [=](StepView, const BatchOptions&) { return record(0, 0); };
  const Behaviour faulty = [=](StepView step, const BatchOptions&) {
    return record(step.payload.size() == 3 ? 1 : 0, step.payload.size() == 5 ? 1 : 0);
  };
  std::vector<Bytes> inputs(70, "xyz");
  inputs.resize(100, "vwxyz");
  FakeCampaign campaign(fake_roster({sound, sound, faulty}), corpus_of(inputs));
  campaign.judge = make_judge(members_of(campaign.roster), {.as = CompareAs::json}, {});
  const Scorecard card = campaign.score(100);
  ASSERT_THAT(summary(card), ElementsAre("outlier c: aaa", "outlier c: aaaaa"));
  EXPECT_EQ(card.findings[0].cases, 70);
}

TEST(Triage, TwoCausesInOneCaseAreNoQuestionForTheSpec) {
  const Roster roster = fake_roster({faulty_on("!", ok("1")), echo, faulty_on("?", ok("2"))});
  EXPECT_THAT(summary(FakeCampaign(roster, corpus_of({"what?!"})).score(1)),
              UnorderedElementsAre("outlier a: !", "outlier c: ?"));
}

TEST(Triage, ASharedFaultBesideAnOwnOneIsNoThirdFinding) {
  const auto shared_and = [](const Bytes& own) -> Behaviour {
    return [=](StepView step, const BatchOptions&) {
      return ok(Bytes(holds(step, "!") ? "1" : "") + (holds(step, own) ? "2" : ""));
    };
  };
  std::vector<Behaviour> panel(4, [](StepView, const BatchOptions&) { return ok(""); });
  panel.insert(panel.end(), {shared_and("never"), shared_and("?")});
  EXPECT_THAT(summary(FakeCampaign(fake_roster(panel), corpus_of({"what?!"})).score(1)),
              UnorderedElementsAre("outlier e: !", "outlier f: !", "outlier f: ?"));
}

TEST(Triage, OneLeniencyMaskedByAnotherIsNoFindingOfItsOwn) {
  const auto accepting = [](const Bytes& tolerated) -> Behaviour {
    return [=](StepView step, const BatchOptions&) {
      const bool fine =
          !step.payload.empty() && step.payload.find_first_not_of(tolerated) == Bytes::npos;
      return fine ? ok("") : Answer{Status::error};
    };
  };
  std::vector<Behaviour> panel(6, accepting(""));
  panel.insert(panel.end(), {accepting("!"), accepting("?"), accepting("!?")});
  const Scorecard card = FakeCampaign(fake_roster(panel), corpus_of({"!?", "!", "?"})).score(3);
  EXPECT_THAT(summary(card),
              UnorderedElementsAre("outlier g: !", "outlier i: !", "outlier h: ?", "outlier i: ?"));
}

TEST(Triage, IdsDoNotDependOnTheSeedOrOnWhoElseAgrees) {
  const auto ids = [](std::uint64_t seed, std::size_t sound) {
    std::vector<Behaviour> behaviours(1 + sound, echo);
    behaviours[0] = [](StepView step, const BatchOptions&) {
      const std::size_t at = step.payload.find_first_of("3456789");
      return ok(at != BytesView::npos && holds(step, "-") ? "planted" : step.payload);
    };
    std::set<std::string> found;
    const Inputs inputs = corpus_of({fmt::format("x-y {}", 3 + seed)});
    for (const Finding& finding : FakeCampaign(fake_roster(behaviours), inputs).score(1).findings) {
      found.insert(finding.id);
    }
    return found;
  };
  ASSERT_EQ(ids(1, 2).size(), 1);
  EXPECT_EQ(ids(1, 2), ids(5, 4));
}

TEST(Triage, OneThatDisagreesWithItselfIsBlamedEvenInAPanelOfTwo) {
  const Scorecard card = FakeCampaign(fake_roster({flaky_on("!", 28), echo}),
                                      corpus_of(std::vector<Bytes>(40, "well!")))
                             .score(40);
  ASSERT_THAT(summary(card), ElementsAre("outlier a: !"));
  const Confirmation& confirmation = card.findings[0].confirmation;
  EXPECT_EQ(confirmation.stability, Stability::flaky);
  EXPECT_GT(confirmation.failures, 0);
  EXPECT_LT(confirmation.failures, confirmation.tries);
  EXPECT_EQ(standing_of(card, 1).charged, 0);
  EXPECT_GT(standing_of(card, 0).charged, 0);
}

TEST(Triage, GarbageThatDiffersEachTimeIsOneFindingWithATrigger) {
  auto draws = std::make_shared<std::atomic<std::uint64_t>>(0);
  const Behaviour stale = [draws](StepView step, const BatchOptions&) {
    return ok(holds(step, "@") ? std::to_string(Random(1, ++*draws).next()) : Bytes(step.payload));
  };
  const Scorecard card = FakeCampaign(fake_roster({echo, echo, stale}),
                                      corpus_of({"me@home", "(@)", "1 @ 2", "plain"}))
                             .score(4);
  ASSERT_THAT(summary(card), ElementsAre("outlier c: @"));
  const Finding& finding = card.findings[0];
  EXPECT_EQ(finding.cases, 3);
  EXPECT_TRUE(finding.flaky());
  EXPECT_EQ(finding.confirmation.failures, finding.confirmation.tries);
  EXPECT_TRUE(finding.trigger.value_or(Trigger()).near_miss.has_value());
}

TEST(Triage, AFlakyFaultKeepsItsRateAsItIsReduced) {
  auto draws = std::make_shared<std::atomic<std::uint64_t>>(0);
  // Each `!` is one more chance in 32.
  const Behaviour racy = [draws](StepView step, const BatchOptions&) {
    const auto chances = static_cast<std::uint64_t>(std::ranges::count(step.payload, '!'));
    return ok(Random(1, ++*draws).below(32) < chances ? "planted" : Bytes(step.payload));
  };
  const Bytes input = "some words " + Bytes(16, '!') + " and more";
  const Scorecard card =
      FakeCampaign(fake_roster({echo, echo, racy}), corpus_of(std::vector<Bytes>(12, input)))
          .score(12);
  ASSERT_FALSE(card.findings.empty());
  for (const Finding& finding : card.findings) {
    const Bytes& core = finding.vote.example.subject.input;
    EXPECT_EQ(core.find_first_not_of('!'), Bytes::npos) << core;
    EXPECT_GE(core.size(), 5) << core;
  }
}

TEST(Triage, ADivergenceThatNeverRecursBlamesNobody) {
  auto spent = std::make_shared<std::atomic<bool>>(false);
  const Behaviour once = [spent](StepView step, const BatchOptions&) {
    return ok(spent->exchange(true) ? step.payload : "planted slip");
  };
  const Scorecard card = FakeCampaign(fake_roster({echo, echo, once}), corpus_of({"a"})).score(1);
  EXPECT_THAT(summary(card), ElementsAre());
  EXPECT_EQ(card.ranking.back().outliers, 0);
  EXPECT_THAT(
      card.notices,
      ElementsAre(
          R"(c once returned "planted slip", where a returned "a", on the input "a"; that did not happen again)",
          HasSubstr("did not recur")));
}

TEST(Triage, ADivergenceMetWhileReducingIsKept) {
  const Behaviour wrong_when_empty = [](StepView step, const BatchOptions&) {
    return ok(step.payload.empty() ? "planted" : step.payload);
  };
  const Roster roster = fake_roster({echo, echo, wrong_when_empty, faulty_on("!")});
  EXPECT_THAT(summary(FakeCampaign(roster, corpus_of({"well!"})).score(1)),
              ElementsAre("outlier d: !", "outlier c: "));
}

TEST(Triage, OneWhoseOwnFaultIsInsideACoreIsSetAside) {
  const Roster roster = fake_roster({echo, echo, echo, faulty_on("xy"), faulty_on("x")});
  const Scorecard card = FakeCampaign(roster, corpus_of({"wxyz"})).score(1);
  ASSERT_THAT(summary(card), UnorderedElementsAre("outlier d: xy", "outlier e: x"));
  EXPECT_THAT(finding_on(card, "xy").set_aside, ElementsAre(4));
}

TEST(Triage, AMajorityByCoincidenceBlamesNobody) {
  const Answer wrong = ok("the same wrong value");
  const Roster roster =
      fake_roster({echo, with_faults({{"00", wrong}}), with_faults({{"==", wrong}, {";;", wrong}}),
                   with_faults({{"{", wrong}}), with_faults({{";;", wrong}})});
  const Scorecard card = FakeCampaign(roster, corpus_of({"00{;;", "a==b"})).score(2);
  EXPECT_THAT(summary(card), UnorderedElementsAre("outlier b: 00", "outlier c: ==", "outlier d: {",
                                                  "ambiguous: ;;"));
  EXPECT_EQ(standing_of(card, 0).outliers, 1);
  EXPECT_EQ(standing_of(card, 0).charged, 0);
  EXPECT_EQ(standing_of(card, 0).rank, 1);
}

TEST(Triage, WithNoBudgetToReduceAMixtureStaysUnconfirmedAndASingleFaultDoesNot) {
  const Answer wrong = ok("the same wrong value");
  const Roster roster =
      fake_roster({echo, with_faults({{"00", wrong}}), with_faults({{"==", wrong}}),
                   with_faults({{"{", wrong}}), with_faults({{";;", wrong}})});
  const Bytes filler(300, 'x');
  const auto stability_on = [&](const Bytes& input) {
    FakeCampaign campaign(roster, corpus_of({input}));
    campaign.triage.tries = 0;
    return finding_on(campaign.score(1), input).confirmation.stability;
  };
  EXPECT_EQ(stability_on("00 == { ;;"), Stability::unconfirmed);
  EXPECT_EQ(stability_on(filler + "00" + filler + "==" + filler + "{;;"), Stability::unconfirmed);
  EXPECT_EQ(stability_on("00 and {"), Stability::unconfirmed);
  EXPECT_EQ(stability_on(filler + "00" + filler), Stability::repeatable);
}

TEST(Triage, ACrashIsConfirmedWithNoBudgetToReduceAndBlamesNoOtherDissenter) {
  FakeCampaign campaign(
      fake_roster({echo, echo, echo, with_faults({{"!", {Status::crash}}}), faulty_on("?")}),
      corpus_of({"a ! b ? c"}));
  campaign.triage.tries = 0;
  const Scorecard card = campaign.score(1);
  EXPECT_THAT(summary(card), Contains("outlier d: a ! b ? c"));
}

TEST(Triage, FaultsThatMeetInAnothersCoreDoNotOutvoteTheSound) {
  const Answer refusal{Status::error};
  const Roster roster =
      fake_roster({echo, echo, with_faults({{"<#>", refusal}}), with_faults({{"<", refusal}}),
                   with_faults({{"#", refusal}}), with_faults({{">", refusal}})});
  EXPECT_THAT(
      summary(FakeCampaign(roster, corpus_of({"a <#> b"})).score(1)),
      UnorderedElementsAre("outlier c: <#>", "outlier d: <", "outlier e: #", "outlier f: >"));
}

TEST(Triage, AReductionDoesNotSlideIntoACommonerLeniency) {
  // A statement is digits and a semicolon. One accepts a missing semicolon, and a plus sign.
  const auto parser = [](bool lenient) -> Behaviour {
    return [=](StepView step, const BatchOptions&) {
      BytesView text = step.payload;
      const bool ends = text.ends_with(';');
      if (ends) text.remove_suffix(1);
      if (lenient && text.starts_with('+')) text.remove_prefix(1);
      const bool is_number = !text.empty() && text.find_first_not_of("0123456789") == Bytes::npos;
      return is_number && (ends || lenient) ? ok("") : Answer{Status::error};
    };
  };
  const Roster roster = fake_roster({parser(false), parser(false), parser(true)});
  EXPECT_THAT(summary(FakeCampaign(roster, corpus_of({"12", "+345;"})).score(2)),
              UnorderedElementsAre("outlier c: 0", "outlier c: +0;"));
}

TEST(Triage, ACaseThatNoTriggerFitsIsTracedToItsKnownFaultAndNotToAnOddForm) {
  // A list holds one item, and perhaps a comma. One refuses it without that comma.
  const auto parser = [](bool needs_comma) -> Behaviour {
    return [=](StepView step, const BatchOptions&) {
      for (const BytesView item : {"0", "7", "+0", "-0", "0.0", "nan", "-inf"}) {
        if (step.payload == fmt::format("[{},]", item) || step.payload == "[]" ||
            (!needs_comma && step.payload == fmt::format("[{}]", item)))
          return ok("");
      }
      return Answer{Status::error};
    };
  };
  const Roster roster = fake_roster({parser(false), parser(false), parser(true)});
  const Scorecard card =
      FakeCampaign(roster, corpus_of({"[7]", "[+0]", "[-0]", "[0.0]", "[nan]", "[-inf]"})).score(6);
  ASSERT_THAT(summary(card), ElementsAre("outlier c: [0]"));
  EXPECT_EQ(card.findings[0].cases, 6);
}

TEST(Triage, AStepThatBringsInAKnownFaultBesideTheOwnOneIsNotTaken) {
  // One refuses an empty list, and apart from that any list with a minus sign.
  const Behaviour sound = [](StepView step, const BatchOptions&) {
    const bool is_list = step.payload.starts_with('[') && step.payload.ends_with(']');
    return is_list ? ok("") : Answer{Status::error};
  };
  const Behaviour faulty = [=](StepView step, const BatchOptions& options) {
    const bool refuses = step.payload == "[]" || holds(step, "-");
    return refuses ? Answer{Status::error} : sound(step, options);
  };
  const Scorecard card =
      FakeCampaign(fake_roster({sound, sound, faulty}), corpus_of({"[]", "[12,-345]"})).score(2);
  EXPECT_THAT(inputs_shown(card), UnorderedElementsAre("[]", testing::StartsWith("[-")));
}

TEST(Triage, ASignIsKeptIfAnotherInItsPlaceCuresTheCase) {
  // One refuses an exponent with no sign, and apart from that one with a minus.
  const auto accepting = [](const std::set<BytesView>& texts) -> Behaviour {
    return [=](StepView step, const BatchOptions&) {
      return texts.contains(step.payload) ? ok("") : Answer{Status::error};
    };
  };
  const Behaviour sound = accepting({"0", "0e0", "0e+0", "0e-0"});
  const Roster roster = fake_roster({sound, sound, accepting({"0", "0e+0"})});
  const Scorecard card = FakeCampaign(roster, corpus_of({"0e0", "0e-0"})).score(2);
  EXPECT_THAT(inputs_shown(card), UnorderedElementsAre("0e0", "0e-0"));
}

TEST(Triage, ACrashIsNotReducedIntoAnother) {
  const Behaviour faulty = with_faults({{"[[[x", {Status::crash, "SIGABRT", "parser.c:10: depth"}},
                                        {"x", {Status::crash, "SIGSEGV", "lexer.c:99: null"}}});
  const Inputs inputs = corpus_of({"x y", "a = [[[x]]]"});
  EXPECT_THAT(summary(FakeCampaign(fake_roster({echo, echo, faulty}), inputs).score(2)),
              UnorderedElementsAre("outlier c: x", "outlier c: [[[x"));
}

TEST(Triage, OneThatNeverRepeatsHidesNoSteadyFault) {
  auto draws = std::make_shared<std::atomic<int>>(0);
  const Behaviour restless = [=](StepView, const BatchOptions&) {
    return ok(std::to_string(++*draws));
  };
  const Roster roster = fake_roster({restless, echo, echo, echo, faulty_on("bug")});
  const Scorecard card = FakeCampaign(roster, corpus_of({"a bug", "fine"})).score(2);
  ASSERT_THAT(summary(card), UnorderedElementsAre("outlier a: ", "outlier e: bug"));
  EXPECT_THAT(finding_on(card, "bug").set_aside, ElementsAre(0));
}

TEST(Triage, AHundredAndFiftyFaultsWithOneVoteAreAllListed) {
  std::vector<std::pair<Bytes, Answer>> faults;
  std::vector<Bytes> inputs;
  Random random(1);
  while (faults.size() < 150) {
    Bytes word = "<";
    while (word.size() < 7) word += static_cast<char>('a' + random.below(26));
    faults.emplace_back(word + ">", ok("planted"));
    inputs.push_back("some " + word + "> text");
  }
  const Scorecard card =
      FakeCampaign(fake_roster({echo, echo, with_faults(faults)}), corpus_of(inputs)).score(150);
  EXPECT_EQ(card.findings.size(), 150);
  EXPECT_EQ(card.unexplained, 0);
}

TEST(Triage, ATriggerShowsWhatIsFreeAndANearMiss) {
  const Behaviour faulty = [](StepView step, const BatchOptions&) {
    const std::size_t open = step.payload.find('(');
    const bool wrong = open != BytesView::npos && step.payload.find(')', open) != BytesView::npos;
    return ok(wrong ? "planted" : step.payload);
  };
  const Scorecard card =
      FakeCampaign(fake_roster({echo, echo, faulty}), corpus_of({"f(1)"})).score(1);
  const Trigger trigger = finding_on(card, "()").trigger.value_or(Trigger{});
  EXPECT_EQ(trigger.text, "(<…>)");
  EXPECT_EQ(trigger.near_miss.value_or(Example{}).subject.input, "(");
}

}  // namespace
}  // namespace outvote
