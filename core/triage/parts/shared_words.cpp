#include "core/triage/parts/shared_words.h"

#include <algorithm>

#include "core/inputs/words.h"

namespace outvote {

std::set<Bytes> shared_words(const std::vector<Case>& parts) {
  std::set<BytesView> seen;
  std::set<Bytes> shared;
  for (const Case& part : parts) {
    const std::vector<BytesView> words = words_in(part.input);
    for (const BytesView word : std::set(words.begin(), words.end())) {
      if (!seen.insert(word).second && !word.empty()) shared.emplace(word);
    }
  }
  return shared;
}

std::vector<Case> renamed(const std::vector<Case>& parts, BytesView word, BytesView name) {
  std::vector<Case> list;
  for (const Case& part : parts) {
    Bytes text = part.input;
    const std::vector<BytesView> words = words_in(part.input);
    for (auto each = words.rbegin(); each != words.rend(); ++each) {
      if (*each == word) text.replace(each->data() - part.input.data(), word.size(), name);
    }
    list.push_back(text == part.input ? part : Case::of(std::move(text)));
  }
  return list;
}

PartLists plainer_names(const std::vector<Case>& parts) {
  const std::set<Bytes> shared = shared_words(parts);
  PartLists lists;
  for (const BytesView word : shared) {
    for (const BytesView name : {"0", "1", "a", "b", "c"}) {
      const bool is_plainer = std::pair(name.size(), name) < std::pair(word.size(), word);
      if (is_plainer && !shared.contains(Bytes(name))) lists.push_back(renamed(parts, word, name));
    }
  }
  return lists;
}

void free_words_in(TextPattern& pattern, BytesView core, const std::set<Bytes>& words) {
  const ByteSet in_word = members_of(ByteClass::lower) | members_of(ByteClass::upper) |
                          members_of(ByteClass::digit) | members_of(ByteClass::high);
  for (const BytesView word : words_in(core)) {
    const std::size_t at = word.data() - core.data();
    if (word.size() != 1 || !words.contains(Bytes(word)) || at >= pattern.units.size()) continue;
    pattern.units[at].values |= in_word;
    if (at + 1 < pattern.units.size()) pattern.units[at + 1].gap |= in_word;
    // Nor is it a sign of the fault that a word is there.
    if (at < pattern.window_begin || at > pattern.window_end) continue;
    pattern.cures.clear();
    pattern.window_begin = 0;
    pattern.window_end = pattern.units.size();
    pattern.not_before = pattern.not_after = {};
  }
}

}  // namespace outvote
