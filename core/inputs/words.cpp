#include "core/inputs/words.h"

#include "core/model/regex.h"

namespace outvote {

std::vector<BytesView> words_in(BytesView text) {
  static const Regex word(R"re("((?:[^"\\]|\\.)*)"|(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\b)|)re"
                          R"re(((?:\w|[^\x00-\x7f])+))re");
  return word.extract_all(text);
}

void place_word(Bytes& text, Words words, Random& random) {
  const BytesView word = random.pick(words);
  const std::vector<BytesView> own = words_in(text);
  if (own.empty()) {
    text.insert(random.below(text.size() + 1), word);
    return;
  }
  const BytesView replaced = random.pick(own);
  text.replace(replaced.data() - text.data(), replaced.size(), word);
}

}  // namespace outvote
