#include "voting/scoring/ranking.h"

#include <algorithm>
#include <bitset>
#include <limits>
#include <span>
#include <tuple>
#include <utility>

#include "core/model/dissent.h"

namespace outvote {
namespace {

/// Nobody reads further than this to get an impression, and the rest stay commonest first.
constexpr std::size_t most_spread = 200;
constexpr std::size_t longest_text = 256;

auto firmness(const Finding& finding) {
  const Verdict& verdict = finding.vote.verdict;
  return std::tuple(!finding.stands(), finding.confirmation.stability == Stability::unconfirmed,
                    -static_cast<int>(verdict.confidence), verdict.kind);
}

/// Who dissents how, and the pairs of bytes in the trigger, each as a set of hashes.
class Likeness {
 public:
  explicit Likeness(const Finding& finding) {
    const Example& example = finding.vote.example;
    for (const std::size_t member : dissenters(example.signature)) {
      if (contains(finding.set_aside, member)) continue;
      const auto status = static_cast<std::size_t>(example.signature.status(member));
      dissent_.set((5 * member + status) % dissent_.size());
    }
    const bool has_text = finding.trigger && !finding.trigger->text.empty();
    const BytesView text = has_text ? finding.trigger->text : example.subject.input;
    for (std::size_t at = 0; at < std::min(text.size(), longest_text); ++at) {
      text_.set(hash_bytes(text.substr(at, 2)) % text_.size());
    }
  }

  double to(const Likeness& other) const {
    return overlap(dissent_, other.dissent_) + overlap(text_, other.text_);
  }

 private:
  using Hashes = std::bitset<512>;

  static double overlap(const Hashes& a, const Hashes& b) {
    return static_cast<double>((a & b).count()) /
           static_cast<double>(std::max<std::size_t>(1, (a | b).count()));
  }

  Hashes dissent_;
  Hashes text_;
};

void spread(std::span<Finding> findings) {
  struct Candidate {
    std::size_t index;
    Likeness likeness;
    double closest = 0;
  };
  std::vector<Candidate> order;
  order.reserve(findings.size());
  for (const Finding& finding : findings) order.push_back({order.size(), Likeness(finding)});
  for (auto next = order.begin(); next != order.begin() + std::min(order.size(), most_spread);
       ++next) {
    const auto least = std::ranges::min_element(next, order.end(), {}, &Candidate::closest);
    std::rotate(next, least, least + 1);
    for (auto later = next + 1; later != order.end(); ++later) {
      later->closest = std::max(later->closest, later->likeness.to(next->likeness));
    }
  }
  std::vector<Finding> ordered;
  ordered.reserve(findings.size());
  for (const Candidate& candidate : order) ordered.push_back(std::move(findings[candidate.index]));
  std::ranges::move(ordered, findings.begin());
}

}  // namespace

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

void order_findings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple(firmness(finding), ~finding.cases, std::string_view(finding.id));
  });
  for (auto first = findings.begin(); first != findings.end();) {
    const auto end = std::find_if(first, findings.end(), [&](const Finding& finding) {
      return firmness(finding) != firmness(*first);
    });
    spread({first, end});
    first = end;
  }
}

}  // namespace outvote
