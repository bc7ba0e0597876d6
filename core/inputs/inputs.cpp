#include "core/inputs/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/inputs/choice_mutator.h"
#include "core/inputs/choices.h"
#include "core/inputs/parts/mixer.h"

namespace outvote {
namespace {

/// One in so many generated cases is turned into a near miss.
constexpr std::uint64_t near_miss_odds = 3;
/// So many cases in a row leave out the same.
constexpr std::uint64_t swarm_size = 32;

/// So many cases in a row have one parent, if they have any. It is then in the cache.
constexpr std::uint64_t litter_size = 4;

/// The random streams behind a steered case. They are apart from that of the unsteered one.
enum class Stream : std::uint8_t { own, litter, swarm };

Random stream_of(std::uint64_t seed, Stream stream, const Steer& steer, std::uint64_t index) {
  return {~seed - (std::uint64_t{steer.redraws} << 8 | static_cast<std::uint8_t>(stream)) *
                      0x9e3779b97f4a7c15,
          index};
}

std::size_t max_size_of(const InputsConfig& config, const std::vector<Case>& corpus) {
  std::size_t largest = 4096;
  for (const Case& entry : corpus) largest = std::max(largest, entry.input.size());
  return config.max_size.value_or(largest);
}

std::uint64_t digest_of(const InputsConfig& config, const std::vector<Case>& corpus,
                        const std::vector<Bytes>& dictionary, const std::vector<Source>& sources) {
  std::uint64_t digest =
      hash_bytes(fmt::format("{} {} {} {} {}", config.mutate, config.guided, config.round,
                             max_size_of(config, corpus), corpus.size()));
  for (const Case& entry : corpus) digest = hash_bytes(entry.input, digest);
  for (const Bytes& token : dictionary) digest = hash_bytes(token, digest);
  for (const Source& source : sources) {
    digest = hash_bytes(fmt::format("source {} {}", source.digest, source.weight), digest);
  }
  for (const std::string& name : config.avoid) digest = hash_bytes("avoid " + name, digest);
  if (config.mutate && config.mutate_is_given && !sources.empty())
    digest = hash_bytes("mutate", digest);
  if (config.swarm == !config.guided) digest = hash_bytes("swarm", digest);
  if (config.skip_known == !config.guided) digest = hash_bytes("skip_known", digest);
  if (config.valid != TextForm::bytes) {
    digest = hash_bytes(fmt::format("valid {}", static_cast<int>(config.valid)), digest);
  }
  return digest;
}

/// Each doubling between the bounds is about as likely as the next.
std::size_t count_of_choices(const Source& source, Random& random) {
  const std::size_t doublings = std::bit_width(source.most_choices / source.least_choices);
  const std::size_t most = source.most_choices >> random.below(doublings);
  return std::max(source.least_choices, most - random.below(most / 2));
}

void begin_generated(std::size_t generator, Case& out) {
  out.input.clear();
  out.steps.clear();
  out.choices.clear();
  out.generator = static_cast<std::uint16_t>(generator);
}

}  // namespace

Inputs::Inputs(const InputsConfig& config, std::vector<Case> corpus, std::vector<Bytes> dictionary,
               std::vector<Source> sources)
    : config_(config),
      corpus_(std::move(corpus)),
      sources_(std::move(sources)),
      corpus_weight_(config.mutate && (!corpus_.empty() || sources_.empty()) ? 1 : 0),
      total_weight_(corpus_weight_),
      digest_(digest_of(config, corpus_, dictionary, sources_)),
      mutator_(std::move(dictionary), max_size_of(config, corpus_), config.valid) {
  for (const Source& source : sources_) {
    generators_.push_back(source.generator);
    has_near_misses_.push_back(
        config.mutate && (config.mutate_is_given || source.generator->accepts("").has_value()));
    swarmers_.push_back(dynamic_cast<Swarmer*>(source.generator.get()));
    total_weight_ += source.weight;
  }
  const auto can_swarm = [](const Swarmer* swarmer) { return swarmer != nullptr; };
  swarms_ = config.swarm.value_or(config.guided) &&
            (corpus_weight_ > 0 || std::ranges::any_of(swarmers_, can_swarm));
}

Inputs::Inputs(const InputsConfig& config, std::shared_ptr<const PartMixer> parts,
               std::vector<Case> corpus)
    : Inputs(config, std::move(corpus)) {
  parts_ = std::move(parts);
  generators_ = {parts_->language()};
  has_near_misses_ = {false};
  corpus_weight_ = total_weight_ = parts_->has_sources() ? 1 : 0;
  swarms_ = config.swarm.value_or(config.guided);
  digest_ = hash_bytes(std::to_string(parts_->digest()), digest_);
}

std::optional<std::uint64_t> Inputs::size() const {
  if (total_weight_ > 0) return std::nullopt;
  return corpus_.size();
}

bool Inputs::spares_all() const {
  return config_.mutate && corpus_weight_ == 0 && !sources_.empty() &&
         std::ranges::count(has_near_misses_, true) == 0;
}

bool Inputs::guided() const {
  if (!config_.guided) return false;
  for (std::size_t index = 0; index < generators_.size(); ++index) {
    if (has_near_misses_[index] || generators_[index]->steerable()) return true;
  }
  return corpus_weight_ > 0;
}

bool Inputs::can_vary(const Case& subject) const {
  if (!subject.generator) return config_.mutate || parts_ != nullptr;
  return has_near_misses_[*subject.generator] || generators_[*subject.generator]->steerable();
}

std::vector<ChoiceSpan> Inputs::spans_of(const Case& subject) const {
  if (!subject.generator) return {};
  return generators_[*subject.generator]->spans(subject.choices);
}

void Inputs::make(std::uint64_t seed, std::uint64_t index, Case& out) const {
  Draft begun = draft(seed, index, nullptr, out);
  if (!out.generator) return;
  generators_[*out.generator]->generate({&out, 1}, nullptr);
  finish(begun, out);
}

Draft Inputs::draft(std::uint64_t seed, std::uint64_t index, const Parents* parents,
                    Case& out) const {
  Draft draft{Random(seed, index)};
  if (index < corpus_.size()) {
    out = corpus_[index];
  } else {
    choose(parents, draft.random, draft, out);
  }
  draft.steered = draft.parent != nullptr;
  return draft;
}

Draft Inputs::draft(std::uint64_t seed, std::uint64_t index, const Steer& steer, Case& out) const {
  const bool has_parents = steer.parents != nullptr && steer.parents->size() > 0;
  Draft draft{.random = stream_of(seed, Stream::own, steer, index), .steered = true};
  if (index < corpus_.size() || !(has_parents || swarms_ || steer.filtered) ||
      (steer.redraws == 0 && draft.random.one_in(steer.unsteered_odds))) {
    return this->draft(seed, index, nullptr, out);
  }
  if (swarms_)
    draft.omissions = Omissions(stream_of(seed, Stream::swarm, steer, index / swarm_size));
  Random litter = stream_of(seed, Stream::litter, steer, index / litter_size);
  choose(steer.parents, litter, draft, out);
  return draft;
}

void Inputs::choose(const Parents* parents, Random& among, Draft& draft, Case& out) const {
  if (parents == nullptr || !follows_guidance(parents->size(), among)) {
    return draft_fresh(draft, out);
  }
  draft.parent = &parents->pick(among);
  draft_variation(*draft.parent, parents->pick(among), draft, out);
}

void Inputs::finish(Draft& draft, Case& subject) const {
  if (!draft.near_miss) return;
  if (subject.is_sequence()) {
    const Case valid = subject;
    mutator_.mutate(valid, valid, draft.random, subject, draft.omissions);
    return;
  }
  subject.generator.reset();
  subject.choices.clear();
  mutator_.mutate(subject.input, any_corpus_case(draft.random).step(0).payload, draft.random,
                  draft.omissions);
}

/// A few parents must not crowd out the rest, least of all a generator, whose fresh cases are far
/// more varied than the mutants of one case.
bool Inputs::follows_guidance(std::size_t parents, Random& random) const {
  const std::size_t parents_for_half_share = generators_.empty() ? 2 : 8;
  if (random.below(parents + parents_for_half_share) >= parents) return false;
  return generators_.empty() || random.one_in(2);
}

void Inputs::draft_fresh(Draft& draft, Case& out) const {
  Random& random = draft.random;
  if (parts_) {
    const Case& parent = any_corpus_case(random);
    const Case& donor = any_corpus_case(random);
    out = random.one_in(3) ? parts_->vary(parent, donor, random, draft.omissions)
                           : parts_->fresh(random, draft.omissions);
    return;
  }
  std::uint64_t point = sources_.empty() ? 0 : random.below(total_weight_);
  if (point < corpus_weight_) {
    const Case& parent = any_corpus_case(random);
    const Case& donor = any_corpus_case(random);
    mutator_.mutate(parent, donor, random, out, draft.omissions);
    return;
  }
  point -= corpus_weight_;
  std::size_t chosen = 0;
  while (point >= sources_[chosen].weight) point -= sources_[chosen++].weight;
  begin_generated(chosen, out);
  append_random_bytes(out.choices, count_of_choices(sources_[chosen], random), random);
  draft.near_miss = has_near_misses_[chosen] && random.one_in(near_miss_odds);
  if (draft.omissions.empty() || swarmers_[chosen] == nullptr) return;
  swarmers_[chosen]->generate_without(draft.omissions, random, out);
  finish(draft, out);
  draft.made = true;
}

void Inputs::draft_variation(const Parent& parent, const Parent& donor, Draft& draft,
                             Case& out) const {
  Random& random = draft.random;
  if (parts_) {
    out = parts_->vary(parent.subject, donor.subject, random, draft.omissions);
    return;
  }
  const std::optional<std::uint16_t> generator = parent.subject.generator;
  const bool by_choices = generator && generators_[*generator]->steerable() &&
                          !(has_near_misses_[*generator] && random.one_in(near_miss_odds));
  if (!by_choices) {
    mutator_.mutate(parent.subject, donor.subject, random, out, draft.omissions);
    return;
  }
  begin_generated(*generator, out);
  mutate_choices(parent, donor.subject.generator == generator ? donor : parent,
                 2 * sources_[*generator].most_choices, random, out.choices);
}

const Case& Inputs::any_corpus_case(Random& random) const {
  static const Case empty;
  return corpus_.empty() ? empty : random.pick(corpus_);
}

}  // namespace outvote
