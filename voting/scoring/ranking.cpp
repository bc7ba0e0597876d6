#include "voting/scoring/ranking.h"

#include <algorithm>
#include <utility>

namespace outvote {

void rank(std::vector<Standing>& standings, std::uint64_t cases, RankBy order) {
  const auto key = [&](const Standing& standing) {
    const bool unranked = cases == 0 || 2 * standing.answered < cases;
    return std::pair(unranked, order == RankBy::findings ? standing.findings : standing.charged);
  };
  std::stable_sort(standings.begin(), standings.end(),
                   [&](const Standing& a, const Standing& b) { return key(a) < key(b); });
  for (std::size_t place = 0; place < standings.size(); ++place) {
    Standing& standing = standings[place];
    if (key(standing).first) {
      standing.rank.reset();
    } else if (place > 0 && key(standing) == key(standings[place - 1])) {
      standing.rank = standings[place - 1].rank;
    } else {
      standing.rank = place + 1;
    }
  }
}

}  // namespace outvote
