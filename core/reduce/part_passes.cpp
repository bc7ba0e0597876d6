#include <algorithm>

#include "core/reduce/passes.h"

namespace outvote {
namespace {

constexpr std::size_t most_hoists_per_part = 8;

/// An item of a repetition goes, and a rule's text gives way to that of the same rule within it.
Edits part_edits(BytesView text, std::vector<TextPart> parts) {
  std::ranges::sort(parts, {}, [](const TextPart& part) {
    return std::tuple(SIZE_MAX - (part.end - part.begin), part.begin, part.rule);
  });
  Edits edits;
  for (auto outer = parts.begin(); outer != parts.end(); ++outer) {
    if (!outer->rule) edits.push_back({outer->begin, outer->end});
    std::size_t hoists = 0;
    for (auto inner = outer + 1; outer->rule && inner != parts.end(); ++inner) {
      if (inner->rule != outer->rule || inner->begin < outer->begin || inner->end > outer->end)
        continue;
      edits.push_back(
          {outer->begin, outer->end, text.substr(inner->begin, inner->end - inner->begin)});
      if (++hoists == most_hoists_per_part) break;
    }
  }
  return edits;
}

}  // namespace

void cut_parts(const View& view, const PartFinder& finder) {
  view.sweep([&](BytesView text) { return part_edits(text, finder.parts_of(text)); });
}

}  // namespace outvote
