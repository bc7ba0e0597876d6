#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "core/inputs/abnf/abnf.h"
#include "core/inputs/inputs.h"
#include "core/inputs/shapes/shapes.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

/// Both make 40 of the letters a to h. By chance, under one case in twenty lacks any letter.
std::vector<std::shared_ptr<Generator>> letter_generators() {
  const ScratchFolder folder;
  const auto shapes = folder.write("letters.shapes",
                                   "type Case\n  : <Letter*40..40 \"\">\n"
                                   "type Letter\n  any = a | b | c | d | e | f | g | h\n");
  const auto grammar = folder.write(
      "letters.abnf", "case = 40(%x61 / %x62 / %x63 / %x64 / %x65 / %x66 / %x67 / %x68)\n");
  return {load_shapes({.file = shapes}), load_abnf({.file = grammar})};
}

Inputs inputs_of(const std::shared_ptr<Generator>& generator, InputsConfig config = {}) {
  config.mutate = false;
  return {config, {}, {}, {{generator, 1, 512, 512}}};
}

struct Drawn {
  Case subject;
  bool steered = false;
};

std::vector<Drawn> draw(const Inputs& inputs, std::uint64_t count) {
  std::vector<Drawn> cases(count);
  for (std::uint64_t index = 0; index < count; ++index) {
    Case& subject = cases[index].subject;
    const Draft draft = inputs.draft(1, index, Steer{.unsteered_odds = 4}, subject);
    if (subject.generator && !draft.made) inputs.generators()[0]->generate({&subject, 1}, nullptr);
    cases[index].steered = draft.steered;
  }
  return cases;
}

bool lacks_letters(const Drawn& drawn) {
  return std::set(drawn.subject.input.begin(), drawn.subject.input.end()).size() <= 6;
}

TEST(Swarm, MostSteeredCasesLeaveRulesOutAndEveryRuleStillComes) {
  for (const auto& generator : letter_generators()) {
    const std::vector<Drawn> cases = draw(inputs_of(generator), 1600);
    EXPECT_GT(std::ranges::count_if(cases, lacks_letters), 600);
    std::set<char> letters;
    for (const auto& [subject, steered] : cases) {
      if (steered) letters.insert(subject.input.begin(), subject.input.end());
    }
    EXPECT_EQ(letters.size(), 8);
    const std::vector<Drawn> plain = draw(inputs_of(generator, {.swarm = false}), 1600);
    EXPECT_LT(std::ranges::count_if(plain, lacks_letters), 16);
  }
}

TEST(Swarm, TheUnsteeredCasesAreThoseOfAnUnguidedRun) {
  for (const auto& generator : letter_generators()) {
    const std::vector<Drawn> cases = draw(inputs_of(generator), 400);
    const std::vector<Drawn> plain = draw(inputs_of(generator, {.guided = false}), 400);
    EXPECT_NEAR(std::ranges::count(cases, false, &Drawn::steered), 100, 30);
    for (std::size_t index = 0; index < cases.size(); ++index) {
      EXPECT_FALSE(plain[index].steered);
      EXPECT_EQ(cases[index].subject == plain[index].subject, !cases[index].steered);
    }
  }
}

TEST(Swarm, ItsChoicesMakeTheSameCaseWithoutIt) {
  const ScratchFolder folder;
  const auto shapes = folder.write("nested.shapes",
                                   "type Block\n  : <Line*1..5>\n"
                                   "type Line\n  set: <new Int> = <Int>\n  show: p(<Int>)\n"
                                   "type Int\n  digit 3: <0..9>\n  read: <var Int>\n"
                                   "  add: (<Int> + <Int>)\n  max: max(<Int*2..4 \", \">)\n");
  const auto grammar =
      folder.write("nested.abnf", "v = 1*DIGIT / \"null\" / \"[\" *(v \",\") \"]\" / \"-\" v\n");
  // The limit is tight, so that many cases are cut short.
  for (const auto& generator : {load_shapes({.file = shapes, .max_size = 40}),
                                load_abnf({.file = grammar, .max_size = 12})}) {
    for (const Drawn& drawn : draw(inputs_of(generator), 3000)) {
      Case again{.generator = 0, .choices = drawn.subject.choices};
      generator->generate({&again, 1}, nullptr);
      ASSERT_EQ(again.input, drawn.subject.input);
    }
  }
}

TEST(Swarm, MutantsLeaveOutWordsOfTheDictionary) {
  const Mutator mutator({"<one>", "<two>", "<three>", "<four>", "<five>", "<six>"}, 64);
  const auto mutants_with_word = [&](const Omissions& omissions) {
    Random random(1);
    int count = 0;
    for (int trial = 0; trial < 600; ++trial) {
      Bytes text;
      mutator.mutate(text, "", random, omissions);
      count += text.find("<one>") != Bytes::npos ? 1 : 0;
    }
    return count;
  };
  const int usual = mutants_with_word({});
  std::vector<int> counts;
  counts.reserve(16);
  for (int swarm = 0; swarm < 16; ++swarm) {
    counts.push_back(mutants_with_word(Omissions(Random(swarm))));
  }
  EXPECT_LT(std::ranges::min(counts), usual / 8);
  EXPECT_GT(std::ranges::max(counts), 3 * usual / 2);
}

}  // namespace
}  // namespace outvote
