#include <algorithm>
#include <bit>
#include <map>
#include <span>

#include "core/reduce/passes.h"
#include "core/reduce/tokens.h"

namespace outvote {
namespace {

/// Above this, listing the fine edits after every success would cost more than trying them.
constexpr std::size_t largest_for_syntax = 256 << 10;
constexpr std::size_t largest_for_deep_hoists = 256;
/// Up to this, it is cheap to try every way of cutting twice.
constexpr std::size_t largest_for_pairs = 14;
/// Runs of up to this many units are tried at every offset.
constexpr std::size_t longest_sliding_run = 4;

constexpr std::string_view nines = "9999999999999999999999999999999999999999";

/// Deletes runs of `length` units, where `unit(i)` is the range of the i-th of `count`.
template <typename Unit>
Edits runs(std::size_t count, std::size_t length, bool sliding, Unit unit) {
  Edits edits;
  for (std::size_t first = 0; first < count; first += sliding ? 1 : length) {
    edits.push_back({unit(first).begin, unit(std::min(count, first + length) - 1).end});
  }
  return edits;
}

/// Halves the length down to 4, then goes on with 3, 2 and 1.
std::size_t next_length(std::size_t length) {
  return length > longest_sliding_run ? length / 2 : length - 1;
}

void delete_units(const View& view, std::vector<Range> (*split)(BytesView), bool slide) {
  for (std::size_t length = std::bit_floor(split(view.text()).size() / 2); length > 0;
       length = slide ? next_length(length) : length / 2) {
    view.sweep([&](BytesView text) {
      const std::vector<Range> units = split(text);
      return runs(units.size(), length, slide && length <= longest_sliding_run,
                  [&](std::size_t i) { return units[i]; });
    });
  }
}

void delete_byte_runs(const View& view, std::size_t shortest) {
  for (std::size_t length = std::bit_floor((view.text().size() + 1) / 2);
       length >= std::max<std::size_t>(shortest, 1); length = next_length(length)) {
    view.sweep([&](BytesView text) {
      return runs(text.size(), length, length <= longest_sliding_run,
                  [](std::size_t i) { return Range{i, i + 1}; });
    });
  }
}

/// One part of a block in place of the whole text, the longest first as it is the likeliest.
Edits hoists_to_the_top(BytesView text) {
  Edits edits;
  for (const Brackets& block : blocks_of(text)) {
    const bool is_all = block.whole.size() == trimmed(text, {0, text.size()}).size();
    if (!is_all && text.size() > largest_for_deep_hoists) continue;
    for (const Range part : block.parts) edits.push_back({0, text.size(), part.in(text)});
  }
  std::stable_sort(edits.begin(), edits.end(),
                   [](const Edit& a, const Edit& b) { return a.with.size() > b.with.size(); });
  return edits;
}

/// A block of several lines goes with its first line, such as `if (x) {`, or leaves its inside.
Edits statement_edits(BytesView text) {
  Edits edits;
  for (const Brackets& block : blocks_of(text)) {
    if (block.whole.in(text).find('\n') == BytesView::npos) continue;
    const std::size_t begin = text.rfind('\n', block.whole.begin) + 1;
    const std::size_t line_end = std::min(text.find('\n', block.whole.end), text.size() - 1) + 1;
    edits.push_back({begin, line_end});
    edits.push_back({block.inside().begin, block.inside().end});
    edits.push_back({begin, line_end, block.inside().in(text)});
  }
  return edits;
}

/// An item of a list goes with one comma.
Edits item_deletions(BytesView text) {
  Edits edits;
  for (const Brackets& block : blocks_of(text)) {
    const std::vector<Range>& items = block.items;
    for (std::size_t i = 0; i + 1 < items.size(); ++i) {
      edits.push_back({items[i].begin, items[i + 1].begin});
    }
    if (items.size() > 1) edits.push_back({items[items.size() - 2].end, items.back().end});
  }
  return edits;
}

Edits block_edits(BytesView text) {
  Edits edits;
  for (const Brackets& block : blocks_of(text)) {
    const auto [begin, end] = block.whole;
    edits.push_back({begin, end});
    edits.push_back({begin, end, "0"});
    edits.push_back({begin + 1, end - 1});
    edits.push_back({begin, end, block.inside().in(text)});
    for (const Range part : block.parts) {
      edits.push_back({begin, end, part.in(text)});
      edits.push_back({part.begin, part.end, "0"});
    }
  }
  return edits;
}

Edits token_replacements(BytesView text) {
  Edits edits;
  for (const Range token : tokens_of(text)) {
    if (token.size() < 2) continue;
    edits.push_back({token.begin, token.end, "0"});
    edits.push_back({token.begin, token.end, "1"});
    // The largest number with a digit fewer may still be past the limit that matters.
    const std::size_t digits = text.substr(0, token.end).find_last_not_of("0123456789") + 1;
    if (digits + 2 < token.end && token.end - digits <= nines.size()) {
      edits.push_back({digits, token.end, nines.substr(0, token.end - digits - 1)});
    }
    if (text[token.begin] == '"') edits.push_back({token.begin + 1, token.end - 1});
  }
  return edits;
}

/// For a short text: any one run deleted, replaced by `0`, or kept alone, and any two bytes
/// deleted.
Edits double_cuts(BytesView text) {
  Edits edits;
  if (text.size() > largest_for_pairs) return edits;
  for (std::size_t length = text.size(); length >= 2; --length) {
    for (std::size_t begin = 0; begin + length <= text.size(); ++begin) {
      const std::size_t end = begin + length;
      edits.push_back({begin, end});
      edits.push_back({begin, end, "0"});
      edits.push_back({0, text.size(), text.substr(begin, length)});
      edits.push_back({begin, end, text.substr(begin + 1, length - 2)});
    }
  }
  return edits;
}

void run_coarse_passes(const View& view) {
  view.sweep(hoists_to_the_top, true);
  view.sweep(statement_edits);
  delete_units(view, lines_of, false);
  view.sweep(item_deletions);
}

void run_fine_passes(const View& view) {
  // Most of a text with no structure goes here in a few tries.
  delete_byte_runs(view, view.text().size() / 8);
  view.sweep(block_edits);
  delete_units(view, tokens_of, true);
  view.sweep(token_replacements);
  delete_chunks(view);
  view.sweep(double_cuts, true);
}

constexpr std::size_t most_hoists_per_part = 8;

std::size_t size_of(const TextPart& part) {
  return part.end - part.begin;
}

/// The largest first.
auto order_of(const TextPart& part) {
  return std::tuple(SIZE_MAX - size_of(part), part.begin, part.rule);
}

/// An item of a repetition goes, and a rule's text gives way to that of the same rule within it.
Edits part_edits(BytesView text, std::vector<TextPart> parts) {
  std::ranges::sort(parts, {}, order_of);
  std::map<std::uint32_t, std::vector<TextPart>> by_rule;
  for (const TextPart& part : parts) {
    if (part.rule) by_rule[*part.rule].push_back(part);
  }
  for (auto& [rule, own] : by_rule) std::ranges::stable_sort(own, {}, &TextPart::begin);

  Edits edits;
  std::vector<TextPart> inners;
  for (const TextPart& outer : parts) {
    if (!outer.rule) {
      edits.push_back({outer.begin, outer.end});
      continue;
    }
    const std::vector<TextPart>& own = by_rule[*outer.rule];
    inners.clear();
    for (auto inner = std::ranges::lower_bound(own, outer.begin, {}, &TextPart::begin);
         inner != own.end() && inner->begin < outer.end; ++inner) {
      if (inner->end <= outer.end && size_of(*inner) < size_of(outer)) inners.push_back(*inner);
    }
    const std::size_t count = std::min(inners.size(), most_hoists_per_part);
    std::ranges::partial_sort(inners, inners.begin() + static_cast<std::ptrdiff_t>(count), {},
                              order_of);
    for (const TextPart& inner : std::span(inners).first(count)) {
      edits.push_back({outer.begin, outer.end, text.substr(inner.begin, size_of(inner))});
    }
  }
  return edits;
}

}  // namespace

void delete_chunks(const View& view) {
  delete_byte_runs(view, 1);
}

void shorten_text(const View& view) {
  view.problem().attempt(view.build({Bytes()}));
  if (view.text().size() > largest_for_syntax) delete_byte_runs(view, largest_for_syntax / 16);
  for (std::size_t before = SIZE_MAX; view.text().size() < before;) {
    before = view.text().size();
    run_coarse_passes(view);
    if (view.text().size() == before) run_fine_passes(view);
  }
}

void delete_steps(Problem& problem) {
  for (std::size_t length = std::bit_floor(problem.best().steps.size() / 2); length > 0;
       length /= 2) {
    // From the end, since the steps after the one that diverges are never needed.
    for (std::size_t end = problem.best().steps.size(); end > 0 && !problem.spent();) {
      const std::size_t begin = end - std::min(end, length);
      std::vector<Step> steps = problem.best().steps;
      steps.erase(steps.begin() + begin, steps.begin() + end);
      if (!steps.empty()) problem.attempt({Case::sequence(std::move(steps))});
      end = begin;
    }
  }
}

void cut_parts(const View& view, const PartFinder& finder) {
  view.sweep([&](BytesView text) { return part_edits(text, finder.parts_of(text)); });
}

}  // namespace outvote
