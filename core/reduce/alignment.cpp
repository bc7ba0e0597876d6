#include "core/reduce/alignment.h"

namespace outvote {
namespace {

/// The search takes time by the product of the sizes. Past this, a stretch counts as rewritten.
constexpr std::size_t most_pairs_compared = 1 << 20;

}  // namespace

Alignment::Alignment(BytesView before, BytesView after)
    : images_(before.size() + 2), distance_(before.size() + after.size()) {
  images_.front() = 0;
  images_.back() = after.size() + 1;
  match(before, {0, before.size()}, after, {0, after.size()});
}

/// Matches the ends that the two share, then the longest stretch in both, and so on to its sides.
void Alignment::match(BytesView before, Range old, BytesView after, Range now) {
  const auto pair_up = [&](std::size_t from, std::size_t to) {
    images_[from + 1] = to + 1;
    distance_ -= 2;
  };
  const auto are_left = [&] { return old.size() > 0 && now.size() > 0; };
  while (are_left() && before[old.begin] == after[now.begin]) pair_up(old.begin++, now.begin++);
  while (are_left() && before[old.end - 1] == after[now.end - 1]) pair_up(--old.end, --now.end);
  if (!are_left() || old.size() * now.size() > most_pairs_compared) return;

  Range from;
  Range to;
  std::vector<std::size_t> lengths(now.size() + 1);  // Of the common stretches that end here.
  for (std::size_t at = old.begin; at < old.end; ++at) {
    for (std::size_t end = now.size(); end > 0; --end) {
      lengths[end] = before[at] == after[now.begin + end - 1] ? lengths[end - 1] + 1 : 0;
      if (lengths[end] <= from.size()) continue;
      from = {at + 1 - lengths[end], at + 1};
      to = {now.begin + end - lengths[end], now.begin + end};
    }
  }
  if (from.size() == 0) return;
  match(before, {old.begin, from.begin}, after, {now.begin, to.begin});
  match(before, {from.begin, old.end}, after, {to.begin, now.end});
}

std::optional<Range> Alignment::follow(Range range) const {
  const auto& before = images_[range.begin];
  const auto& first = images_[range.begin + 1];
  const auto& last = images_[range.end];
  const auto& behind = images_[range.end + 1];
  if ((!first && !before) || (!last && !behind)) return std::nullopt;
  const Range image{first ? *first - 1 : *before, last ? *last : *behind - 1};
  return image.begin < image.end ? std::optional(image) : std::nullopt;
}

}  // namespace outvote
