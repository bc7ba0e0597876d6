#include "voting/scoring/kinship.h"
#include "voting/rulings/ruling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace outvote {
namespace {

constexpr double false_alarm_rate = 0.01;
constexpr std::size_t least_together = 3;
constexpr double least_excess = 2;  ///< Times what chance gives.

/// One finding, as far as it bears on kinship.
struct KinshipEvidence {
  const Vote* vote;
  double chance;  ///< That two who answered, drawn at random, share a wrong answer.
};

double pairs_among(std::size_t count) {
  const auto size = static_cast<double>(count);
  return size * (size - 1) / 2;
}

std::vector<KinshipEvidence> gather(std::span<const Finding> findings) {
  std::vector<KinshipEvidence> evidence;
  std::set<std::uint64_t> inputs;  // Members that share a fault each have a finding on it.
  for (const Finding& finding : findings) {
    if (finding.confirmation.stability == Stability::unconfirmed ||
        !inputs.insert(input_key(finding)).second)
      continue;
    const Verdict& verdict = finding.vote.verdict;
    std::size_t answered = 0;
    double wrong_pairs = 0;
    bool any_wrong = false;
    for (const Camp& camp : verdict.camps) {
      answered += camp.members.size();
      if (!verdict.blames(camp.members.front())) continue;
      wrong_pairs += pairs_among(camp.members.size());
      any_wrong = true;
    }
    if (any_wrong && answered > 1) {
      evidence.push_back({&finding.vote, wrong_pairs / pairs_among(answered)});
    }
  }
  return evidence;
}

double log_choose(std::size_t count, std::size_t chosen) {
  double sum = 0;
  for (std::size_t step = 1; step <= chosen; ++step) {
    sum += std::log(static_cast<double>(count - chosen + step) / static_cast<double>(step));
  }
  return sum;
}

/// The chance that random subsets of `first` and `second` out of `total` share `least` or more.
double hypergeometric_tail(std::size_t total, std::size_t first, std::size_t second,
                           std::size_t least) {
  double chance = 0;
  for (std::size_t shared = least; shared <= std::min(first, second); ++shared) {
    if (second - shared > total - first) continue;
    chance += std::exp(log_choose(first, shared) + log_choose(total - first, second - shared) -
                       log_choose(total, second));
  }
  return chance;
}

/// The chance that `least` or more of some independent events happen.
double poisson_binomial_tail(const std::vector<double>& chances, std::size_t least) {
  std::vector<double> at_least(least + 1);
  at_least[0] = 1;
  for (const double chance : chances) {
    for (std::size_t count = least; count > 0; --count) {
      at_least[count] += chance * (at_least[count - 1] - at_least[count]);
    }
  }
  return at_least[least];
}

std::optional<Kinship> test_pair(const std::vector<KinshipEvidence>& evidence, std::size_t first,
                                 std::size_t second, double level) {
  std::vector<double> chances;
  std::size_t first_wrong = 0;
  std::size_t second_wrong = 0;
  std::size_t together = 0;
  for (const auto& [vote, chance] : evidence) {
    const Signature& signature = vote->example.signature;
    if (!answered(signature.status(first)) || !answered(signature.status(second))) continue;
    chances.push_back(chance);
    const bool first_blamed = vote->verdict.blames(first);
    const bool second_blamed = vote->verdict.blames(second);
    if (first_blamed) ++first_wrong;
    if (second_blamed) ++second_wrong;
    if (first_blamed && second_blamed && signature.camp(first) == signature.camp(second))
      ++together;
  }
  if (together < least_together) return std::nullopt;
  const double expected = std::max(
      static_cast<double>(first_wrong * second_wrong) / static_cast<double>(chances.size()),
      std::accumulate(chances.begin(), chances.end(), 0.0));
  if (static_cast<double>(together) < least_excess * expected ||
      hypergeometric_tail(chances.size(), first_wrong, second_wrong, together) > level ||
      poisson_binomial_tail(chances, together) > level) {
    return std::nullopt;
  }
  return Kinship{first, second, together, expected};
}

/// Nobody is wrong in a question, so it counts those on which the two take one side.
std::optional<Kinship> test_on_questions(std::span<const Finding> findings, std::size_t first,
                                         std::size_t second, double level) {
  std::vector<double> chances;
  std::size_t together = 0;
  for (const Finding& finding : findings) {
    const Verdict& verdict = finding.vote.verdict;
    if (verdict.kind != VerdictKind::ambiguous ||
        finding.confirmation.stability != Stability::repeatable) {
      continue;
    }
    std::size_t answered = 0;
    double pairs = 0;
    std::vector<std::ptrdiff_t> of_the_two;
    for (const Camp& camp : verdict.camps) {
      answered += camp.members.size();
      pairs += pairs_among(camp.members.size());
      const auto count =
          std::ranges::count(camp.members, first) + std::ranges::count(camp.members, second);
      if (count > 0) of_the_two.push_back(count);
    }
    if (std::reduce(of_the_two.begin(), of_the_two.end()) < 2) continue;
    chances.push_back(pairs / pairs_among(answered));
    if (of_the_two.size() == 1) ++together;
  }
  const double expected = std::reduce(chances.begin(), chances.end());
  if (together < least_together || static_cast<double>(together) < least_excess * expected ||
      poisson_binomial_tail(chances, together) > level) {
    return std::nullopt;
  }
  return Kinship{first, second, together, expected, true};
}

}  // namespace

std::vector<Kinship> find_kinships(std::span<const Finding> findings,
                                   std::span<const Member> members) {
  const std::vector<KinshipEvidence> evidence = gather(findings);
  const double level = false_alarm_rate / std::max(1.0, pairs_among(members.size()));
  std::vector<Kinship> kinships;
  for (std::size_t first = 0; first < members.size(); ++first) {
    for (std::size_t second = first + 1; second < members.size(); ++second) {
      const std::string& family = members[first].family;
      if (!family.empty() && family == members[second].family) continue;
      std::optional<Kinship> kinship = test_pair(evidence, first, second, level);
      if (!kinship) kinship = test_on_questions(findings, first, second, level);
      if (kinship) kinships.push_back(*kinship);
    }
  }
  std::stable_sort(kinships.begin(), kinships.end(),
                   [](const Kinship& a, const Kinship& b) { return a.together > b.together; });
  return kinships;
}

}  // namespace outvote
