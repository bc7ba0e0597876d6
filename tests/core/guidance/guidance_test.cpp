#include <gtest/gtest.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "core/campaign/line_repair.h"
#include "core/guidance/novelty_filter.h"
#include "core/guidance/parent_pool.h"
#include "core/guidance/parent_scheduler.h"
#include "core/inputs/choice_mutator.h"
#include "core/inputs/corpus_folder.h"
#include "core/model/dissent.h"
#include "core/model/files.h"
#include "core/store/guidance.h"
#include "core/store/runs.h"
#include "tests/support/fake_campaign.h"

namespace outvote {
namespace {

/// Makes a word of up to eight letters, one for each choice.
class Words final : public Generator {
 public:
  explicit Words(bool tells_language = false) : tells_language_(tells_language) {}

  static bool is_word(BytesView input) {
    return input.size() <= 8 && input.find_first_not_of("abcdefghijklmnop") == BytesView::npos;
  }

  bool generate(std::span<Case> cases, const std::atomic<bool>* /*stop*/) override {
    for (Case& subject : cases) {
      subject.choices.resize(std::min<std::size_t>(subject.choices.size(), 8));
      subject.input = subject.choices;
      for (char& c : subject.input) c = static_cast<char>('a' + (c & 15));
    }
    return true;
  }

  std::vector<std::string> rules() const override { return {"never", "rare", "word"}; }

  Description describe(const Case& subject) override {
    if (subject.input.starts_with("abcd")) return {{"rare", "word"}};
    return {{"word"}};
  }

  std::optional<bool> accepts(BytesView input) override {
    return tells_language_ ? std::optional(is_word(input)) : std::nullopt;
  }

 private:
  bool tells_language_;
};

Inputs words(const InputsConfig& config, bool tells_language = false,
             std::vector<Case> corpus = {}) {
  return {config, std::move(corpus), {}, {{std::make_shared<Words>(tells_language), 1, 8, 8}}};
}

/// Refuses all but "pigeon", and says how far it got.
Answer gatekeeper(StepView step, const BatchOptions& /*options*/) {
  constexpr BytesView key = "pigeon";
  const auto matched = std::ranges::mismatch(key, step.payload).in1 - key.begin();
  if (matched == std::ssize(key)) return ok("open");
  return {Status::error, "stopped at " + Bytes(3 + matched, 'Z')};
}

/// The inputs that a guided campaign's jobs ran. Only they ask for coverage.
struct Log {
  Behaviour watch(Behaviour behaviour) {
    return [this, behaviour = std::move(behaviour)](StepView step, const BatchOptions& options) {
      const std::scoped_lock lock(mutex);
      if (options.coverage) inputs.emplace(step.payload);
      return behaviour(step, options);
    };
  }

  std::mutex mutex;
  std::multiset<Bytes> inputs;
};

std::uint64_t accepted_cases(const RunRecord& record) {
  std::uint64_t count = 0;
  for (const Tally& tally : record.tallies) {
    if (tally.signature.status(0) == Status::ok) count += tally.cases;
  }
  return count;
}

TEST(Guidance, ErrorTextLeadsToAnInputThatChanceDoesNotReach) {
  const Roster panel = fake_roster({gatekeeper, gatekeeper});
  EXPECT_GT(accepted_cases(FakeCampaign(panel, words({})).run_to(100'000)), 0);
  EXPECT_EQ(accepted_cases(FakeCampaign(panel, words({.guided = false})).run_to(100'000)), 0);
}

TEST(Guidance, ASeedGivesTheSameCasesWithAnyJobsAndWhereverItIsResumed) {
  constexpr std::uint64_t cases = 1500;
  Random random(1);
  for (int trial = 0; trial < 6; ++trial) {
    const std::uint64_t seed = random.next();
    const InputsConfig config{.round = static_cast<std::uint32_t>(1 + random.below(200))};
    const auto run = [&](std::size_t jobs, std::uint64_t pause) {
      Log log;
      const Behaviour faulty = [](StepView step, const BatchOptions& options) {
        return step.payload.starts_with('a') ? ok("planted") : gatekeeper(step, options);
      };
      FakeCampaign campaign(fake_roster({log.watch(gatekeeper), gatekeeper, faulty}),
                            words(config, true, {Case::of("pig")}), seed);
      campaign.run_to(pause, jobs);
      campaign.run_to(cases, jobs);
      EXPECT_GT(load_pool(campaign.store, campaign.run).size(), 5);
      return std::multiset(log.inputs);
    };
    const std::multiset<Bytes> expected = run(1, cases);
    ASSERT_EQ(expected.size(), cases);
    ASSERT_TRUE(run(2 + random.below(6), 1 + random.below(cases)) == expected) << seed;
  }
}

TEST(Guidance, AfterAHangTheRoundsOfManyJobsGrowAndThoseOfFewDoNot) {
  const auto longest_round = [](std::size_t jobs, bool has_hang) {
    FakeCampaign campaign(fake_roster({gatekeeper, gatekeeper}), words({.round = 100}));
    ParentScheduler scheduler(campaign.inputs, jobs, campaign.store, campaign.run);
    for (std::uint64_t end = 0; end < 100'000;) {
      end += scheduler.round_length();
      scheduler.learn({.has_hang = std::exchange(has_hang, false)}, end);
    }
    return scheduler.round_length();
  };
  EXPECT_EQ(longest_round(64, true), 6400);
  EXPECT_EQ(longest_round(64, false), 100);
  EXPECT_EQ(longest_round(2, true), 100);
}

TEST(Guidance, OnlyAGeneratorThatCanTellItsLanguageGetsNearMisses) {
  const auto has_near_misses = [](bool tells_language, bool mutate) {
    Log log;
    FakeCampaign(fake_roster({log.watch(gatekeeper), gatekeeper}),
                 words({.mutate = mutate}, tells_language))
        .run_to(2000);
    return !std::ranges::all_of(log.inputs, Words::is_word);
  };
  EXPECT_TRUE(has_near_misses(true, true));
  EXPECT_FALSE(has_near_misses(true, false));
  EXPECT_FALSE(has_near_misses(false, true));
}

TEST(Guidance, MessagesThatNeverRepeatDoNotFloodThePool) {
  const Behaviour scrambler = [](StepView step, const BatchOptions&) {
    Bytes text = std::to_string(hash_bytes(step.payload));
    for (char& digit : text) digit += 'Q' - '0';
    return Answer{Status::error, text};
  };
  FakeCampaign campaign(fake_roster({scrambler, scrambler}), words({}));
  campaign.run_to(5000);
  EXPECT_LT(load_pool(campaign.store, campaign.run).size(), 150);
}

TEST(Guidance, AKnownCrashIsRepeatedLessThanAKnownWrongAnswer) {
  const auto divergent_cases = [](Status planted) {
    const Behaviour sound = [](StepView, const BatchOptions&) { return ok(""); };
    const Behaviour faulty = [planted](StepView step, const BatchOptions&) {
      return step.payload.starts_with("ab") ? Answer{planted, ""} : ok("");
    };
    FakeCampaign campaign(fake_roster({sound, sound, faulty}), words({}));
    campaign.run_to(20'000);
    std::uint64_t cases = 0;
    for (const Tally& tally : load_tallies(campaign.store, campaign.run)) {
      if (tally.signature.divergent()) cases += tally.cases;
    }
    return cases;
  };
  EXPECT_LT(2 * divergent_cases(Status::crash), divergent_cases(Status::error));
}

TEST(Guidance, IsNotDrawnToMixturesOfKnownFaults) {
  const auto mixtures = [](bool guided) {
    std::vector<Behaviour> panel(7, echo);
    for (const char* trigger : {"a", "b", "c", "d", "e", "f"}) panel.push_back(faulty_on(trigger));
    FakeCampaign campaign(
        fake_roster(panel),
        {{.guided = guided, .max_size = 16}, {Case::of("xyz")}, {"a", "b", "c", "d", "e", "f"}});
    std::uint64_t cases = 0;
    for (const Tally& tally : campaign.run_to(10'000).tallies) {
      if (dissenters(tally.signature).size() > 2) cases += tally.cases;
    }
    return cases;
  };
  EXPECT_LT(mixtures(true), mixtures(false) + 200);
}

TEST(Message, PositionsPathsAndEchoesDoNotMakeItNew) {
  const MessageHasher first("[tru]");
  const MessageHasher second("{nonsense");
  EXPECT_EQ(first("/tmp/a/x.c:1:2: unknown token tru near 'x y' (0x1f)"),
            second("/var/b/y.c:33:7: unknown token nonsense near ‘other words’ (0xe)"));
  EXPECT_NE(first("unknown token"), first("missing token"));
  EXPECT_NE(first("can't parse number"), first("can't parse string"));
}

ParentPool::Entry entry_at(std::uint64_t position, std::uint64_t signature, std::size_t size = 4) {
  return {{.position = position, .signature = signature},
          std::make_shared<Parent>(Parent{position, Case::of(Bytes(size, 'x'))})};
}

TEST(ParentPool, AParentWhoseMutantsRepeatKnownDivergencesGetsLess) {
  ParentPool pool;
  for (const std::uint64_t position : {0, 1}) {
    pool.add(entry_at(position, position));
    pool.find(position)->mutants = 1000;
  }
  pool.find(1)->repeats = 1000;
  pool.end_round();
  EXPECT_GT(pool.find(0)->weights[1], 2 * pool.find(1)->weights[1]);
}

TEST(ParentPool, StaysWithinItsBoundsAndKeepsARareSignature) {
  for (const std::size_t size : {4, 100'000}) {
    ParentPool pool;
    pool.add(entry_at(0, 1, size));
    for (std::uint64_t position = 1; pool.has_room_for(Case::of("x")); ++position) {
      pool.add(entry_at(position, 2, size));
    }
    pool.end_round();
    EXPECT_LE(pool.entries().size(), std::min(most_parents, most_parent_bytes / size));
    EXPECT_NE(pool.find(0), nullptr);
  }
}

TEST(ChoiceMutator, PutsAPartOfTheDonorInPlaceOfOneWithItsLabel) {
  const Parent parent{0, {.choices = "(abc)"}, {{1, 4, 7}, {900, 5, 7}}};
  const Parent donor{1, {.choices = "..0123456789.."}, {{0, 2, 3}, {2, 12, 7}}};
  Random random(1);
  int transplants = 0;
  for (int trial = 0; trial < 500; ++trial) {
    Bytes out;
    mutate_choices(parent, donor, 20, random, out);
    ASSERT_LE(out.size(), 20);
    transplants += out.starts_with("(0123456789)") ? 1 : 0;
  }
  EXPECT_GT(transplants, 20);
}

TEST(CorpusFolder, StaysBoundedAndLeavesOtherFilesAlone) {
  const ScratchFolder folder;
  folder.write("0123456789abcdef", "a user's file");
  save_corpus(folder.path(), {"old"});
  save_corpus(folder.path(), {"new"});
  EXPECT_EQ(list_files(folder.path()).size(), 3);
  save_corpus(folder.path(), {Bytes(most_parent_bytes, 'x')});
  EXPECT_EQ(list_files(folder.path()).size(), 2);
  EXPECT_EQ(read_file(folder.path() / "0123456789abcdef"), "a user's file");
}

TEST(RuleCoverage, ARuleThatTheSampleMissesIsStillNotCalledUnused) {
  const Inputs inputs = words({.guided = false});
  Case subject;
  std::uint64_t first_use = 0;
  for (; !subject.input.starts_with("abcd"); ++first_use) inputs.make(1, first_use, subject);
  ASSERT_GT(first_use, 11'000) << "it must lie past the cases that are all counted";

  FakeCampaign campaign(fake_roster({echo, echo}), inputs);
  campaign.run_to(first_use - 1);
  EXPECT_EQ(load_rule_use(campaign.store, campaign.run).at(1).cases, 0);
  campaign.run_to(first_use);
  const std::vector<RuleUse> uses = load_rule_use(campaign.store, campaign.run);
  EXPECT_EQ(uses.at(0).cases, 0);
  EXPECT_EQ(uses.at(1).cases, 1);
  EXPECT_NEAR(uses.at(2).cases, first_use, 100);
}

TEST(Repair, DeletesTheNamedLinesAndIgnoresOtherNumbers) {
  EXPECT_EQ(without_lines("a\r\nb\nc\nd", {4, 0, 2, 2, 9}), "a\r\nc\n");
}

}  // namespace
}  // namespace outvote
