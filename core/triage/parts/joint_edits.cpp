#include "core/triage/parts/joint_edits.h"

#include <algorithm>
#include <set>

#include "core/inputs/text_form.h"
#include "core/inputs/words.h"
#include "core/reduce/tokens.h"

namespace outvote {
namespace {

constexpr std::size_t most_cuts_of_a_part = 24;
constexpr std::size_t longest_run = 5;
/// The parts have been reduced alone by now, so one that is longer has little to lose.
constexpr std::size_t longest_text = 256;

/// Runs of tokens deleted, and what stands in brackets in place of all.
std::vector<Bytes> plainer_text(BytesView text) {
  std::vector<Bytes> forms;
  const std::vector<Range> tokens = tokens_of(text);
  for (std::size_t length = 1; length <= longest_run; ++length) {
    for (std::size_t first = 0; first + length <= tokens.size(); ++first) {
      const std::size_t begin = tokens[first].begin;
      forms.push_back(Bytes(text).erase(begin, tokens[first + length - 1].end - begin));
    }
  }
  for (const Brackets& block : blocks_of(text)) {
    for (const Range item : block.parts) forms.emplace_back(item.in(text));
  }
  return forms;
}

/// The text as it is comes first.
std::vector<Case> cuts_of(const PartLanguage& language, const Case& part) {
  const Bytes& text = part.input;
  std::vector<Case> cuts{part};
  if (text.size() > longest_text) return cuts;
  // Only a language that can tell its texts keeps them valid while they are cut.
  const auto tells = [&](const auto& generator) { return generator->accepts(text).has_value(); };
  if (!std::ranges::all_of(language.generators, tells)) return cuts;
  std::set<Bytes> seen{text};
  for (Bytes& form : language.form == TextForm::json ? plainer_json(text) : plainer_text(text)) {
    if (cuts.size() > most_cuts_of_a_part) break;
    if (seen.insert(form).second && language.keeps(text, form)) {
      cuts.push_back(Case::of(std::move(form)));
    }
  }
  return cuts;
}

}  // namespace

PartLists joint_cuts(const PartsLanguage& language, const std::vector<Case>& parts) {
  PartLists cuts;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    cuts.push_back(cuts_of(language.parts()[index], parts[index]));
  }
  PartLists lists;
  for (std::size_t first = 0; first < parts.size(); ++first) {
    for (std::size_t second = first + 1; second < parts.size(); ++second) {
      for (std::size_t pair = 1; pair < cuts[first].size() * cuts[second].size(); ++pair) {
        std::vector<Case>& list = lists.emplace_back(parts);
        list[first] = cuts[first][pair / cuts[second].size()];
        list[second] = cuts[second][pair % cuts[second].size()];
      }
    }
  }
  std::ranges::stable_sort(lists, {}, [](const std::vector<Case>& list) {
    std::size_t size = 0;
    for (const Case& part : list) size += part.input.size();
    return size;
  });
  return lists;
}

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
