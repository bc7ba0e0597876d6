// The part of Inputs that makes one part of a case.

#include "core/inputs/inputs.h"
#include "core/inputs/text_form.h"
#include "core/inputs/words.h"

namespace outvote {
namespace {

/// A grammar of JSON may well repeat a key, and then it is asked again.
constexpr int most_attempts = 8;

}  // namespace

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
