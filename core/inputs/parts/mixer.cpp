#include "core/inputs/parts/mixer.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/inputs/inputs.h"
#include "core/inputs/text_form.h"
#include "core/inputs/words.h"

namespace outvote {
namespace {

/// A grammar of JSON may well repeat a key, and then it is asked again.
constexpr int most_attempts = 8;

}  // namespace

PartMixer::PartMixer(std::shared_ptr<PartsLanguage> language, std::vector<Ingredient> ingredients)
    : language_(std::move(language)), ingredients_(std::move(ingredients)) {}

std::uint64_t PartMixer::digest() const {
  std::uint64_t digest = 0;
  for (std::size_t part = 0; part < ingredients_.size(); ++part) {
    const auto& [inputs, words_from] = ingredients_[part];
    digest = hash_bytes(fmt::format("{} {} {}", language_->parts()[part].name, inputs.digest(),
                                    words_from.value_or(part)),
                        digest);
  }
  return digest;
}

bool PartMixer::has_sources() const {
  return std::ranges::any_of(ingredients_, [](const Ingredient& part) {
    return part.inputs.size().value_or(SIZE_MAX) > 1;
  });
}

Case PartMixer::fresh(Random& random, const Omissions& omissions) const {
  std::vector<Case> parts(ingredients_.size());
  for (const bool draws : {false, true}) {
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (ingredients_[part].words_from.has_value() != draws) continue;
      parts[part] = ingredients_[part].inputs.fresh_part(words_for(part, parts), random, omissions);
    }
  }
  return language_->join(parts);
}

Case PartMixer::vary(const Case& parent, const Case& donor, Random& random,
                     const Omissions& omissions) const {
  std::optional<std::vector<Case>> parts = language_->split(parent);
  if (!parts) return fresh(random, omissions);
  const std::size_t part = random.below(parts->size());
  const Case other = language_->split(donor).value_or(*parts)[part];
  const Inputs& inputs = ingredients_[part].inputs;
  const std::vector<BytesView> words = words_for(part, *parts);
  Case& own = (*parts)[part];
  const std::uint64_t way = random.below(8);
  if (way == 0 && other.input != own.input) {
    own = other;
  } else {
    own = way <= 1 ? inputs.fresh_part(words, random, omissions)
                   : inputs.vary_part(own, other, words, random, omissions);
  }
  return language_->join(*parts);
}

std::vector<BytesView> PartMixer::words_for(std::size_t part,
                                            const std::vector<Case>& parts) const {
  const std::optional<std::size_t> source = ingredients_[part].words_from;
  return source ? words_in(parts[*source].input) : std::vector<BytesView>();
}

// The part of Inputs that makes one part of a case.

Case Inputs::fresh_part(Words words, Random& random, const Omissions& omissions) const {
  // While one part is tried hard, the others had better be sound.
  const bool as_it_is = !corpus_.empty() && random.one_in(sources_.empty() ? 2 : 8);
  for (int attempt = 0; attempt < most_attempts && total_weight_ > 0 && !as_it_is; ++attempt) {
    Draft draft{.random = Random(random.next()), .omissions = omissions};
    Case part;
    draft_fresh(draft, part);
    if (finish_part(draft, words, part)) return part;
  }
  return corpus_.empty() && config_.valid == TextForm::json ? Case::of("null")
                                                            : any_corpus_case(random);
}

Case Inputs::vary_part(const Case& part, const Case& donor, Words words, Random& random,
                       const Omissions& omissions) const {
  if (!can_vary(part)) return fresh_part(words, random, omissions);
  const Parent parent{.subject = part, .spans = spans_of(part)};
  const Parent other{.subject = donor, .spans = spans_of(donor)};
  Draft draft{.random = Random(random.next()), .omissions = omissions};
  Case varied;
  draft_variation(parent, other, draft, varied);
  return finish_part(draft, words, varied) ? varied : fresh_part(words, random, omissions);
}

bool Inputs::finish_part(Draft& draft, Words words, Case& part) const {
  if (part.generator) {
    Generator& generator = *generators_[*part.generator];
    if (!draft.made) generator.generate({&part, 1}, nullptr);
    const auto* taker = dynamic_cast<const WordTaker*>(&generator);
    if (taker != nullptr && !words.empty()) taker->take_words(part, words, draft.random);
    if (!draft.made) finish(draft, part);
  } else if (!words.empty() && draft.random.one_in(3)) {
    place_word(part.input, words, draft.random);
  }
  return has_form(part.input, config_.valid);
}

}  // namespace outvote
