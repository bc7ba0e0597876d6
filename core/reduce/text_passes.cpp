#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "core/inputs/words.h"
#include "core/model/byte_class.h"
#include "core/reduce/passes.h"
#include "core/reduce/tokens.h"

namespace outvote {
namespace {

/// Up to this size, it is cheap to try every way of cutting twice.
constexpr std::size_t largest_for_double_cuts = 14;
/// Runs of up to this many units are tried at every offset.
constexpr std::size_t longest_sliding_run = 4;

using Splitter = std::vector<Range> (*)(BytesView);

/// Halves the length down to 4, then goes on with 3, 2 and 1.
std::size_t next_length(std::size_t length) {
  return length > longest_sliding_run ? length / 2 : length - 1;
}

/// Deletes runs of `length` units. With no `split`, the units are bytes.
Edits run_deletions(const InputTree& tree, std::size_t branch, Splitter split, std::size_t length) {
  const Bytes& text = tree.text(branch);
  if (split != nullptr ? !tree.is_free_text(branch) : tree.is_typed(branch)) return {};
  const std::vector<Range> units = split != nullptr ? split(text) : std::vector<Range>();
  const std::size_t count = split != nullptr ? units.size() : text.size();
  Edits edits;
  for (std::size_t first = 0; first < count && length < count;
       first += length <= longest_sliding_run ? 1 : length) {
    const std::size_t last = std::min(count, first + length) - 1;
    edits.push_back({split != nullptr ? Splice{branch, units[first].begin, units[last].end}
                                      : Splice{branch, first, last + 1}});
  }
  return edits;
}

/// A long word gives way to a digit, and a long number to the largest with a digit fewer, which may
/// still be past the limit that matters.
Edits word_replacements(const InputTree& tree, std::size_t branch) {
  const Bytes& text = tree.text(branch);
  Edits edits;
  for (const Range token : tree.is_free_text(branch) ? tokens_of(text) : std::vector<Range>()) {
    if (token.size() < 2) continue;
    for (const BytesView with : {"0", "1"})
      edits.push_back({{branch, token.begin, token.end, with}});
    const std::size_t digits = text.find_last_not_of("0123456789", token.end - 1) + 1;
    if (digits + 2 < token.end && token.size() <= largest_to_simplify) {
      edits.push_back({{branch, digits, token.end, tree.hold(Bytes(token.end - digits - 1, '9'))}});
    }
  }
  return edits;
}

/// Brings a number down to the limit that it is past: each digit is made as low as it can be, in a
/// long number with nines after it. Choices are lowered likewise.
Edits lowerings(const InputTree& tree, std::size_t branch) {
  const Bytes& text = tree.text(branch);
  Edits edits;
  const auto add = [&](std::size_t at, Bytes with) {
    edits.push_back({{branch, at, at + with.size(), tree.hold(std::move(with))}});
  };
  for (std::size_t at = 0; at < text.size() && tree.branches()[branch].maker != nullptr; ++at) {
    const unsigned value = static_cast<unsigned char>(text[at]);
    for (const unsigned lower : {0U, 1U, 2U, 3U, value / 2, value - 1}) {
      if (lower < value) add(at, {static_cast<char>(lower)});
    }
  }
  if (!tree.is_free_text(branch) || text.size() > largest_to_simplify) return edits;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (class_of(text[at]) != ByteClass::digit) continue;
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    for (char digit = '0'; digit < text[at]; ++digit) {
      add(at, {digit});
      if (end - at > 1) add(at, digit + Bytes(end - at - 1, '9'));
    }
  }
  return edits;
}

/// Changing a character can turn one cause into another: parsers that accept `0.` may accept `00`
/// too, for another reason. So a character moves to `plainest` only if `another` passes as well.
struct CharacterClass {
  BytesView plainest;
  BytesView another;
  std::optional<ByteClass> of;  ///< It is tried only for characters of this class, if given.
};

constexpr auto character_classes = std::to_array<CharacterClass>({
    {"a", "z"},
    {"0", "7", ByteClass::lower},
    {"0", "7", ByteClass::upper},
    {"a", "f", ByteClass::lower},
    {"a", "f", ByteClass::upper},
    {"A", "F", ByteClass::upper},
    {" ", "\t", ByteClass::control},
    {"\x01", "\x02", ByteClass::control},
    {"!", "%", ByteClass::punctuation},
    {"é", "ü", ByteClass::high},
    {"\x80", "\x81", ByteClass::high},
});

void simplify_character(Problem& problem, std::size_t branch, std::size_t at) {
  const Bytes own(character_at(problem.tree().text(branch), at));
  const auto edit = [&](BytesView with) { return Edit{{branch, at, at + own.size(), with}}; };
  for (const CharacterClass& kind : character_classes) {
    if (own == kind.plainest) return;
    if (kind.of.value_or(class_of(own[0])) != class_of(own[0])) continue;
    const Edit plainest = edit(kind.plainest);
    if (problem.passes(plainest) && problem.passes(edit(kind.another)) &&
        problem.attempt({&plainest, 1})) {
      return;
    }
  }
  if (class_of(own[0]) != ByteClass::upper) return;
  const Edit lower = edit(problem.tree().hold({static_cast<char>(own[0] - 'A' + 'a')}));
  problem.attempt({&lower, 1});
}

}  // namespace

void delete_runs(Problem& problem) {
  const auto longest = [&] {
    std::size_t size = 0;
    for (const InputTree::Branch& each : problem.tree().branches()) {
      size = std::max(size, each.text.size());
    }
    return size;
  };
  const auto sweep = [&](Splitter split, std::size_t first, std::size_t last) {
    for (std::size_t length = first; length >= std::max<std::size_t>(last, 1);) {
      problem.sweep([&](const InputTree& tree, std::size_t branch) {
        return run_deletions(tree, branch, split, length);
      });
      length = next_length(length);
    }
  };
  // Most of a text with no structure goes here in a few tries.
  for (std::size_t before = SIZE_MAX; longest() < before;) {
    before = longest();
    sweep(nullptr, std::bit_floor(before / 2), std::max(before / 8, 2 * longest_sliding_run));
  }
  sweep(tokens_of, std::bit_floor(longest() / 2), 1);
  problem.sweep(word_replacements);
  sweep(nullptr, std::bit_floor((longest() + 1) / 2), 1);
}

Edits shorter_repeats(const InputTree& tree, std::size_t branch) {
  constexpr std::size_t longest_period = 8;
  const Bytes& text = tree.text(branch);
  Edits edits(1);
  for (std::size_t begin = 0, end = 0; begin < text.size() && tree.is_free_text(branch);
       begin = end) {
    end = begin + 1;
    for (std::size_t period = 1; period <= longest_period && begin + period < text.size();
         ++period) {
      const BytesView rest = BytesView(text).substr(begin);
      const auto repeated = static_cast<std::size_t>(
          std::ranges::mismatch(rest, rest.substr(period)).in1 - rest.begin());
      if (repeated < largest_for_double_cuts) continue;
      end = begin + period + repeated;
      const std::size_t cut = (end - begin - longest_sliding_run) / period * period;
      edits[0].push_back({branch, end - cut, end});
      edits.push_back({edits[0].back()});
      break;
    }
  }
  return edits[0].empty() ? Edits() : edits;
}

Edits double_cuts(const InputTree& tree, std::size_t branch) {
  const BytesView text = tree.text(branch);
  if (!tree.is_free_text(branch) || text.size() > largest_for_double_cuts) return {};
  Edits edits;
  for (std::size_t length = text.size(); length >= 2; --length) {
    for (std::size_t begin = 0, end = length; end <= text.size(); ++begin, ++end) {
      edits.push_back({{branch, begin, end}});
      edits.push_back({{branch, begin, end, "0"}});
      edits.push_back({{branch, 0, text.size(), text.substr(begin, length)}});
      edits.push_back({{branch, begin, end, text.substr(begin + 1, length - 2)}});
    }
  }
  return edits;
}

Edit renaming(const InputTree& tree, BytesView word, BytesView name) {
  Edit edit;
  for (std::size_t branch = 0; branch < tree.branches().size(); ++branch) {
    if (!tree.is_free_text(branch)) continue;
    std::size_t end = 0;
    for (const BytesView other : words_in(tree.text(branch))) {
      const std::size_t begin = other.data() - tree.text(branch).data();
      if (other != word || begin < end) continue;
      end = begin + word.size();
      edit.push_back({branch, begin, end, name});
    }
  }
  return edit;
}

Edits renamings(const InputTree& tree, std::size_t branch) {
  if (!tree.is_free_text(branch) || tree.text(branch).size() > largest_to_simplify) return {};
  Edits edits;
  for (const BytesView word : words_in(tree.text(branch))) {
    for (const BytesView name : {"", "0", "1", "a", "b"}) {
      Edit edit = renaming(tree, word, name);
      const bool is_plainer = std::pair(name.size(), name) < std::pair(word.size(), word);
      if (is_plainer && edit.size() > 1) edits.push_back(std::move(edit));
    }
  }
  return edits;
}

Edits small_changes(const InputTree& tree, std::size_t branch) {
  Edits edits = item_deletions(tree, branch);
  std::ranges::move(stand_ins(tree, branch, 2), std::back_inserter(edits));
  const Bytes& text = tree.text(branch);
  if (tree.is_typed(branch)) {
    // The plainest literal has no plainer one, and may be just what a fault needs.
    for (const TreeNode& node : tree.nodes(branch)) {
      const std::vector<Bytes> texts = tree.language(branch)->stand_ins(node.slot);
      if (texts.size() < 2 || node.in(text) != texts[0]) continue;
      edits.push_back({{branch, node.begin, node.end, tree.hold(texts[1])}});
    }
  }
  if (!tree.is_free_text(branch)) return edits;
  const auto add = [&](Range range, BytesView other) {
    edits.push_back({{branch, range.begin, range.end}});
    edits.push_back({{branch, range.begin, range.end, other}});
  };
  for (const Range token : tokens_of(text)) {
    if (token.size() > 1) add(token, "0");
  }
  for (std::size_t at = 0; at < text.size(); at += character_at(text, at).size()) {
    const BytesView pair = class_of(text[at]) == ByteClass::digit ? "12" : "az";
    add({at, at + character_at(text, at).size()}, pair.substr(text[at] == pair[0] ? 1 : 0, 1));
  }
  return edits;
}

Edits other_signs(const InputTree& tree, std::size_t branch, std::size_t at) {
  const char own = tree.text(branch)[at];
  Edits edits;
  for (char sign = '!'; sign <= '~' && class_of(own) == ByteClass::punctuation; ++sign) {
    if (sign == own || class_of(sign) != ByteClass::punctuation) continue;
    edits.push_back({{branch, at, at + 1, tree.hold({sign})}});
  }
  return edits;
}

void simplify_characters(Problem& problem) {
  for (std::size_t branch = 0; branch < problem.tree().branches().size(); ++branch) {
    const auto text = [&] { return BytesView(problem.tree().text(branch)); };
    if (!problem.tree().is_free_text(branch) || problem.tree().is_plainest(branch) ||
        text().size() > largest_to_simplify)
      continue;
    for (std::size_t at = 0; at < text().size(); at += character_at(text(), at).size()) {
      simplify_character(problem, branch, at);
    }
  }
  problem.sweep(lowerings);
}

}  // namespace outvote
