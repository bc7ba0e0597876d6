#include <algorithm>
#include <cmath>

#include "core/triage/unsteady.h"

namespace outvote {
namespace {

constexpr double missed_share = 0.02;
/// A smaller input must keep this share of the first one's rate.
constexpr double kept_share = 2.0 / 3;
/// A rate is judged by as many runs as should show the fault so often. Fresh processes get fewer.
constexpr std::size_t telling_oddities = 48;
constexpr std::size_t runs_in_one_process = 2000;
constexpr double sampling_seconds = 5;
/// Of `fresh_runs`, so many must hang right after a run that did not.
constexpr std::size_t convincing_hangs = 4;

bool hangs(const Transcript& run) {
  return std::ranges::count(run, Status::timeout, &Answer::status) > 0;
}

/// Runs one case again and again on one member.
class Repeater {
 public:
  Repeater(Experiments& experiments, std::size_t member, bool afresh)
      : experiments_(experiments), member_(member), afresh_(afresh) {}

  /// Up to `most` runs, or fewer once `enough` of them differ from the commonest.
  std::vector<Transcript> repeat(const Case& subject, std::size_t most, std::size_t enough) const {
    std::vector<Transcript> runs;
    const Stopwatch watch;
    const auto may_go_on = [&] {
      return runs.size() < confirming_processes ||
             (watch.seconds() < sampling_seconds && !experiments_.hurried());
    };
    while (runs.size() < most && oddities(runs) < enough && may_go_on()) {
      if (afresh_) experiments_.refresh({member_});
      const std::size_t count =
          afresh_ ? 1
                  : std::min(most - runs.size(),
                             std::max<std::size_t>(confirming_processes, runs.size() / 2));
      std::vector<Transcript> more = experiments_.transcripts(std::vector(count, subject), member_);
      std::move(more.begin(), more.end(), std::back_inserter(runs));
    }
    return runs;
  }

  /// How many runs differ from the commonest of the first few.
  std::size_t oddities(const std::vector<Transcript>& runs) const {
    std::size_t most_alike = 0;
    for (std::size_t i = 0; i < std::min<std::size_t>(runs.size(), 4); ++i) {
      most_alike = std::max(most_alike, count_like(runs, runs[i]));
    }
    return runs.size() - most_alike;
  }

  std::size_t count_like(const std::vector<Transcript>& runs, const Transcript& one) const {
    return std::count_if(runs.begin(), runs.end(),
                         [&](const Transcript& run) { return experiments_.same(run, one); });
  }

  /// Whether `runs` are alike but for hangs that the machine may have caused. A busy or paused
  /// machine delays a run now and then, or several in a row. A member's own hang shows by coming
  /// back again and again between answers.
  bool only_stalled(const Case& subject, std::vector<Transcript> runs) const {
    std::erase_if(runs, hangs);
    if (oddities(runs) > 0) return false;
    std::size_t spells = 0;
    bool hung = false;
    for (std::size_t run = 0; run < fresh_runs && !experiments_.hurried(); ++run) {
      const bool hung_before = std::exchange(hung, hangs(repeat(subject, 1, 1)[0]));
      if (hung && !hung_before && ++spells == convincing_hangs) return false;
    }
    return true;
  }

  /// The share of runs that differ from the commonest.
  double rate_of(const Case& subject) const {
    const std::vector<Transcript> runs = repeat(subject, runs_in_one_process, enough_oddities());
    return static_cast<double>(oddities(runs)) / static_cast<double>(runs.size());
  }

  bool keeps_rate(const Case& subject, double rate) const {
    if (oddities(repeat(subject, 2 * tries_for(rate), 1)) == 0) return false;
    const double most = std::min<double>(runs_in_one_process, enough_oddities() / rate);
    const std::vector<Transcript> runs = repeat(subject, static_cast<std::size_t>(most), SIZE_MAX);
    return static_cast<double>(oddities(runs)) >=
           std::floor(kept_share * rate * static_cast<double>(runs.size()));
  }

  std::vector<Transcript> sample(const Case& subject) const {
    return repeat(subject, afresh_ ? fresh_runs : runs_in_one_process, fresh_runs / 2);
  }

 private:
  std::size_t enough_oddities() const { return telling_oddities / (afresh_ ? dear_stride : 1); }

  Experiments& experiments_;
  std::size_t member_;
  bool afresh_;
};

/// The example of a run that failed, and how many did: all that differ from the largest camp of
/// the others, whether by a crash or by a value.
CoreRecord measure(Experiments& experiments, const Case& subject, std::size_t member,
                   const std::vector<Transcript>& runs) {
  const auto other_than_first = std::find_if(runs.begin(), runs.end(), [&](const Transcript& run) {
    return !experiments.same(run, runs[0]);
  });
  CoreRecord record{
      .smallest = experiments.example_with(subject, member, runs[0]),
      .confirmation = {Stability::flaky, static_cast<std::uint32_t>(runs.size()), 0, {member}}};
  const auto largest_camp = [&] {
    const std::vector<MemberList> camps = camps_of(signature_without(record.smallest, {member}));
    return camps.empty() ? MemberList() : camps[0];
  };
  MemberList peers = largest_camp();
  if (peers.empty() || together(record.smallest.signature, member, peers[0])) {
    record.smallest = experiments.example_with(subject, member, *other_than_first);
    peers = largest_camp();
  }
  const std::size_t step = record.smallest.step;
  const Answer& usual = peers.empty() ? runs[0][step] : record.smallest.answers[peers[0]];
  for (const Transcript& run : runs) {
    if (!experiments.judge().same(run[step].view(), usual.view())) ++record.confirmation.failures;
  }
  return record;
}

}  // namespace

std::size_t tries_for(double rate) {
  if (rate >= 1) return confirming_processes;
  const double tries = std::ceil(std::log(missed_share) / std::log1p(-std::max(rate, 1e-6)));
  return std::clamp<std::size_t>(static_cast<std::size_t>(tries), confirming_processes,
                                 runs_in_one_process);
}

std::optional<CoreRecord> examine_flaky(Experiments& experiments, const Case& subject,
                                        std::size_t member, bool afresh,
                                        std::optional<std::size_t> witness) {
  // A sequence that does not set up its state answers differently each time in anybody's process.
  const auto reads_leftovers = [&](const Case& one) {
    if (!witness || !one.is_sequence()) return false;
    const Repeater control(experiments, *witness, false);
    return control.oddities(control.repeat(one, confirming_processes, 1)) > 0;
  };
  if (!afresh && reads_leftovers(subject)) return std::nullopt;
  const Repeater first(experiments, member, afresh);
  const std::vector<Transcript> seen = first.sample(subject);
  const std::size_t odd = first.oddities(seen);
  if (odd == 0 || first.only_stalled(subject, seen)) return std::nullopt;
  const std::size_t tries = tries_for(static_cast<double>(odd) / static_cast<double>(seen.size()));

  // Fresh processes are dear, so reduction does without them if the fault shows anyway.
  const Repeater warm(experiments, member, false);
  const bool shows_warm = !afresh || warm.oddities(warm.repeat(subject, 4 * tries, 3)) >= 3;
  const Repeater& repeater = shows_warm ? warm : first;
  const double rate = std::max(repeater.rate_of(subject), 1.0 / runs_in_one_process);
  experiments.renew_budget();
  Reduction reduction =
      experiments.reduce(subject,
                         [&](std::span<const Case> candidates) {
                           return std::vector{repeater.keeps_rate(candidates[0], rate) &&
                                              !(shows_warm && reads_leftovers(candidates[0]))};
                         },
                         {});

  std::vector<Transcript> runs = first.sample(reduction.smallest);
  if (first.oddities(runs) == 0) {
    reduction = {.smallest = subject, .last_generated = subject};
    runs = seen;
  }
  CoreRecord record = measure(experiments, reduction.smallest, member, runs);
  record.original = measure(experiments, subject, member, seen).smallest;
  return name_unsteady(experiments, std::move(record), reduction);
}

}  // namespace outvote
