#include "core/timing/timing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace outvote {
namespace {

constexpr double interval_risk = 0.05;

struct Bounds {
  double low = 0;
  double high = 0;
};

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

/// Two samples that enclose the true median but for `risk`. How many samples lie below that median
/// is binomial, so as many are trimmed from each end as the binomial's tail allows.
Bounds median_bounds(const std::vector<double>& sorted, double risk) {
  const std::size_t count = sorted.size();
  double log_chance = -static_cast<double>(count) * std::numbers::ln2;
  double tail = std::exp(log_chance);
  std::size_t trimmed = 0;
  while (2 * (trimmed + 1) < count) {
    log_chance += std::log(static_cast<double>(count - trimmed) / static_cast<double>(trimmed + 1));
    tail += std::exp(log_chance);
    if (tail > risk / 2) break;
    ++trimmed;
  }
  return {sorted[trimmed], sorted[count - 1 - trimmed]};
}

TimingTotal count_inputs(const Benchmark& benchmark, std::size_t member) {
  TimingTotal total{member};
  for (const InputTimings& input : benchmark.inputs) {
    const Timing& timing = input.members[member];
    if (timing.run) ++total.timed;
    if (timing.outcome == Timing::Outcome::disqualified) ++total.disqualified;
  }
  return total;
}

bool is_ranked(const TimingTotal& total) {
  return total.timed > 0 && total.disqualified == 0;
}

void add(TimingTotal& total, const Timing& timing) {
  if (timing.compile) total.compile = total.compile.value_or(0) + timing.compile->median;
  if (!timing.run) return;
  total.run = total.run.value_or(0) + timing.run->median;
  total.gross = total.gross || !timing.run->overhead;
}

}  // namespace

Estimate estimate(std::vector<double> times, std::vector<double> overheads) {
  std::sort(times.begin(), times.end());
  std::sort(overheads.begin(), overheads.end());
  Estimate result{.gross = quantile(times, 0.5), .samples = times.size()};
  Bounds bounds = median_bounds(times, interval_risk);
  if (!overheads.empty()) {
    result.overhead = quantile(overheads, 0.5);
    const Bounds whole = median_bounds(times, interval_risk / 2);
    const Bounds idle = median_bounds(overheads, interval_risk / 2);
    bounds = {whole.low - idle.high, whole.high - idle.low};
  }
  const auto net = [&](double share) {
    return std::max(0.0, quantile(times, share) - result.overhead.value_or(0));
  };
  result.median = net(0.5);
  result.low = std::max(0.0, bounds.low);
  result.high = std::max(0.0, bounds.high);
  result.p5 = net(0.05);
  result.p25 = net(0.25);
  result.p75 = net(0.75);
  result.p95 = net(0.95);
  return result;
}

std::string_view to_string(Timing::Outcome outcome) {
  constexpr std::array<std::string_view, 4> words = {"timed", "unconfirmed", "disqualified",
                                                     "skipped"};
  return words.at(static_cast<std::size_t>(outcome));
}

TimingRanking rank_timings(const Benchmark& benchmark) {
  TimingRanking ranking;
  for (std::size_t member = 0; member < benchmark.members.size(); ++member) {
    ranking.totals.push_back(count_inputs(benchmark, member));
  }
  if (std::ranges::none_of(ranking.totals, is_ranked)) return ranking;

  for (const InputTimings& input : benchmark.inputs) {
    const bool common = std::ranges::all_of(ranking.totals, [&](const TimingTotal& total) {
      return !is_ranked(total) || input.members[total.member].run;
    });
    if (!common) continue;
    ++ranking.common_inputs;
    for (TimingTotal& total : ranking.totals) {
      if (is_ranked(total)) add(total, input.members[total.member]);
    }
  }
  std::ranges::stable_sort(ranking.totals, {},
                           [](const TimingTotal& total) { return total.run.value_or(HUGE_VAL); });
  return ranking;
}

}  // namespace outvote
