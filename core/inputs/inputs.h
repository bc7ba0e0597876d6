#pragma once

// core/inputs makes the cases of a campaign. A case is a function of the seed, its number and the
// parents that guidance offers, so a run can be repeated.
//
// Say the corpus has three files and the panel has a grammar. Cases 0 to 2 are those files. For
// case 1000, `Inputs::draft` seeds a Random (random.h) with the seed and 1000, and picks a source.
// It may mutate the bytes of a corpus file or of a parent (mutator.h, parents.h). Or it draws
// random bytes, called choices, which the grammar reads as its decisions (choices.h); a generated
// parent is varied through its choices (choice_mutator.h), and so stays in the language.
// - abnf/ and shapes/ are the two built-in generators, and parts/ makes cases of several texts.
// - config.h is what a panel says about its inputs; dictionary.h reads the tokens for mutation.
// - text_form.h keeps a mutant valid UTF-8 or JSON, and characters.h draws from all of Unicode.
// - omissions.h leaves some rules and edits out of a swarm of cases.
// - corpus_folder.h saves inputs as files, for a later run.

#include <cstdint>
#include <optional>
#include <vector>

#include "core/inputs/config.h"
#include "core/inputs/mutator.h"
#include "core/inputs/omissions.h"
#include "core/inputs/parents.h"

namespace outvote {

class PartMixer;
class Swarmer;

/// A generator, and how a campaign draws on it.
struct Source {
  std::shared_ptr<Generator> generator;
  std::uint32_t weight = 1;  ///< Beside the other sources, and 1 for mutants of the corpus.
  /// A fresh case gets a number of random choices within these bounds, as often few as many.
  std::size_t least_choices = 16;
  std::size_t most_choices = 4096;
  std::uint64_t digest = 0;  ///< Of all that defines it.
};

/// A case on its way: a generator may have yet to make it from its choices.
struct Draft {
  Random random{0};
  const Parent* parent = nullptr;  ///< Null unless it varies one.
  bool near_miss = false;          ///< Its bytes are mutated once it is generated.
  Omissions omissions;
  bool steered = false;  ///< It is not the case that an unguided run has at its number.
  bool made = false;     ///< It is finished, though it may have a generator.
};

/// How a campaign steers one case.
struct Steer {
  const Parents* parents = nullptr;  ///< May be null.
  bool filtered = false;             ///< The caller may turn a steered case down.
  std::uint64_t unsteered_odds = 1;  ///< One case in so many is left unsteered.
  std::uint8_t redraws = 0;          ///< How many it has turned down at this number.
};

/// The numbered cases of a campaign: the corpus as it is, then a mix of mutants and generated
/// cases. A case depends only on the seed, its number and the parents that guidance offers, so any
/// thread may make any of them.
class Inputs {
 public:
  /// Takes the corpus, the dictionary and the sources from the caller, and only settings from
  /// `config`.
  Inputs(const InputsConfig& config, std::vector<Case> corpus, std::vector<Bytes> dictionary = {},
         std::vector<Source> sources = {});
  /// For cases with parts.
  Inputs(const InputsConfig& config, std::shared_ptr<const PartMixer> parts,
         std::vector<Case> corpus);

  /// How many cases there are; nothing if they never run out.
  std::optional<std::uint64_t> size() const;

  /// The cases with a lower number are the corpus as it is.
  std::size_t corpus_size() const { return corpus_.size(); }

  /// One case, without guidance. Overwrites `out`, reusing its buffers.
  void make(std::uint64_t seed, std::uint64_t index, Case& out) const;

  /// The first half of `make`. If it leaves `out.generator` set, that generator must make the case
  /// from its choices, and `finish` be called. `parents` may be null.
  Draft draft(std::uint64_t seed, std::uint64_t index, const Parents* parents, Case& out) const;
  /// Likewise, but the draft may be `made` already.
  Draft draft(std::uint64_t seed, std::uint64_t index, const Steer& steer, Case& out) const;
  void finish(Draft& draft, Case& subject) const;

  /// For the inputs of one part of a case. `words` are another part's, and may be none.
  Case fresh_part(std::span<const BytesView> words, Random& random,
                  const Omissions& omissions = {}) const;
  Case vary_part(const Case& part, const Case& donor, std::span<const BytesView> words,
                 Random& random, const Omissions& omissions = {}) const;

  /// Whether no case is ever damaged, although the panel has not said `mutate = false`.
  bool spares_all() const;

  /// Whether guidance is wanted, and there are cases that it could vary.
  bool guided() const;
  bool skips_known() const { return config_.skip_known.value_or(config_.guided); }
  /// Ordinarily one case in so many is left unsteered.
  std::uint64_t unsteered_odds() const { return generators_.empty() ? 8 : 4; }
  /// Whether `subject` could serve as a parent.
  bool can_vary(const Case& subject) const;
  /// Empty if it has no generator.
  std::vector<ChoiceSpan> spans_of(const Case& subject) const;

  /// The grammar, then the shapes files, then the attached ones.
  const Generators& generators() const { return generators_; }
  const std::vector<std::string>& avoided() const { return config_.avoid; }
  std::uint32_t round_size() const { return config_.round; }

  /// Changes whenever the cases for a seed would.
  std::uint64_t digest() const { return digest_; }

 private:
  bool follows_guidance(std::size_t parents, Random& random) const;
  /// `among` picks the parents.
  void choose(const Parents* parents, Random& among, Draft& draft, Case& out) const;
  void draft_fresh(Draft& draft, Case& out) const;
  void draft_variation(const Parent& parent, const Parent& donor, Draft& draft, Case& out) const;
  /// Returns whether the part has its form.
  bool finish_part(Draft& draft, std::span<const BytesView> words, Case& part) const;
  const Case& any_corpus_case(Random& random) const;

  InputsConfig config_;
  std::vector<Case> corpus_;
  std::vector<Source> sources_;
  Generators generators_;
  /// By generator. Unless the panel asks, only one that can tell its language has them: a damaged
  /// program may well have undefined behaviour, on which implementations rightly differ.
  std::vector<bool> has_near_misses_;
  std::vector<Swarmer*> swarmers_;  ///< By generator; null for one that cannot leave rules out.
  bool swarms_ = false;             ///< It is wanted, and there is something to leave out.
  std::uint64_t corpus_weight_ = 0;
  std::uint64_t total_weight_ = 0;
  std::uint64_t digest_;
  Mutator mutator_;
  std::shared_ptr<const PartMixer> parts_;  ///< Null unless cases have parts.
};

}  // namespace outvote
