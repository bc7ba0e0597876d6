#include "core/triage/parts/joint_cuts.h"

#include <algorithm>
#include <set>

#include "core/inputs/text_form.h"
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

}  // namespace outvote
