#include <algorithm>

#include <map>
#include <span>
#include "core/reduce/passes.h"

namespace outvote {
namespace {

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

void cut_parts(const View& view, const PartFinder& finder) {
  view.sweep([&](BytesView text) { return part_edits(text, finder.parts_of(text)); });
}

}  // namespace outvote
