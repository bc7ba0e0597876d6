#include "voting/scoring/ranking.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace outvote {

void rank(std::vector<Standing>& standings, std::uint64_t cases, RankBy order) {
  const auto score = [&](const Standing& standing) {
    const auto findings = static_cast<double>(standing.findings);
    return order == RankBy::findings ? ChargeRate{findings, findings, findings} : standing.rate;
  };
  const auto is_unranked = [&](const Standing& standing) {
    return standing.answered == 0 || 2 * standing.answered < cases - standing.unasked;
  };
  std::ranges::stable_sort(standings, {}, [&](const Standing& standing) {
    return std::pair(is_unranked(standing), score(standing).estimate);
  });
  const auto ranked =
      static_cast<std::size_t>(std::ranges::find_if(standings, is_unranked) - standings.begin());

  // A new rank starts where every interval so far ends below every interval to come.
  std::vector<double> lowest_from(ranked + 1, std::numeric_limits<double>::infinity());
  for (std::size_t place = ranked; place-- > 0;) {
    lowest_from[place] = std::min(lowest_from[place + 1], score(standings[place]).low);
  }
  double highest = -1;
  for (std::size_t place = 0; place < standings.size(); ++place) {
    Standing& standing = standings[place];
    standing.level = place < ranked && highest >= lowest_from[place];
    standing.rank = place < ranked ? std::optional(place + 1) : std::nullopt;
    if (standing.level) {
      standing.rank = standings[place - 1].rank;
      standings[place - 1].level = true;
    }
    highest = std::max(highest, score(standing).high);
    if (place >= ranked) continue;
    standing.best_place = 1;
    standing.worst_place = ranked;
    for (const Standing& other : std::span(standings).first(ranked)) {
      if (score(other).high < score(standing).low) ++standing.best_place;
      if (score(other).low > score(standing).high) --standing.worst_place;
    }
  }
}

}  // namespace outvote
