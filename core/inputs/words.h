#pragma once

#include <span>
#include <vector>

#include "core/inputs/random.h"
#include "core/model/case.h"

// How one part of a case draws on another, so that a query names keys that its document has.

namespace outvote {

using Words = std::span<const BytesView>;

/// The names and numbers of a text, and what stands between its double quotes. They point into it.
std::vector<BytesView> words_in(BytesView text);

/// Puts one of `words`, which must not be empty, in place of a word of `text` or else anywhere.
void place_word(Bytes& text, Words words, Random& random);

/// What a Generator can be as well, if it knows where in its cases a word may stand. Safe to use
/// from several threads.
class WordTaker {
 public:
  virtual ~WordTaker() = default;

  /// Changes the input of a case that it has just made, within its language.
  virtual void take_words(Case& subject, Words words, Random& random) const = 0;
};

}  // namespace outvote
