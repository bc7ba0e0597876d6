#include "core/inputs/characters.h"

#include <utf8proc.h>

#include <array>
#include <vector>

namespace outvote {
namespace {

constexpr char32_t last_character = 0x10ffff;

/// The first and last of each length in UTF-8, and some that programs tend to treat apart.
constexpr std::array<char32_t, 16> notable_characters = {
    0x80,   0x85,   0xa0,   0xe9,   0x301,  0x7ff,   0x800,   0x2028,
    0xd7ff, 0xe000, 0xfeff, 0xfffd, 0xffff, 0x10000, 0x1f600, last_character};

/// Neighbouring code points of one category.
struct CharacterRun {
  char32_t first = 0;
  char32_t last = 0;
};

std::vector<std::vector<CharacterRun>> runs_by_category() {
  std::vector<std::vector<CharacterRun>> categories(UTF8PROC_CATEGORY_CO + 1);
  for (char32_t point = 0; point <= last_character; ++point) {
    auto& runs = categories[utf8proc_category(static_cast<utf8proc_int32_t>(point))];
    if (runs.empty() || runs.back().last + 1 != point) runs.push_back({point});
    runs.back().last = point;
  }
  categories.erase(categories.begin() + UTF8PROC_CATEGORY_CS);
  return categories;
}

}  // namespace

char32_t draw_character(Random& random) {
  if (random.one_in(4)) return random.pick(notable_characters);
  static const std::vector<std::vector<CharacterRun>> categories = runs_by_category();
  // Each run is as likely as the next, too. So most unassigned points are drawn from the gaps
  // between assigned ones, and not from the empty planes. Later versions of Unicode fill those
  // gaps.
  const CharacterRun run = random.pick(random.pick(categories));
  return run.first + static_cast<char32_t>(random.below(run.last - run.first + 1));
}

}  // namespace outvote
