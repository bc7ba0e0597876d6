#include "core/suspects/locate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/model/crash.h"
#include "core/secrets/secrets.h"

namespace outvote {
namespace {

// `./dev bench faults` is the measure of these.

constexpr std::size_t most_suspects = 3;
/// A missing check leaves no branch that only the failing neighbours take. So one that the passing
/// neighbours take too keeps this much of its score.
constexpr double weight_of_shared = 0.15;
/// The adapter's code mostly only reacts to what the implementation did.
constexpr double weight_of_adapter = 0.02;
/// A branch's weight in a footprint is this power of its score, so that the best few count most.
constexpr double weight_power = 3;

constexpr std::uint32_t lines_before = 3;
constexpr std::uint32_t lines_after = 2;
/// A longer line is minified, and tells nobody anything.
constexpr std::size_t longest_line = 240;
/// Each batch may cost a look-up of symbols, and one that is cut short is lost.
constexpr std::size_t cores_in_batch = 8;

/// How many of some inputs take each branch.
struct Takers {
  Takers(const Coverage& coverage, const std::vector<BytesView>& given)
      : counts(coverage.branches().size()) {
    for (const BytesView input : std::set(given.begin(), given.end())) {
      const Taken* taken = coverage.taken_by(input);
      if (taken == nullptr) continue;
      ++inputs;
      for (const std::uint32_t branch : *taken) ++counts[branch];
    }
  }

  /// With no inputs, all of them do.
  double share(std::uint32_t branch) const { return inputs == 0 ? 1 : counts[branch] / inputs; }

  std::vector<double> counts;
  double inputs = 0;
};

std::vector<BytesView> failing_inputs(const CoreRecord& core) {
  std::vector<BytesView> inputs(core.neighbourhood.failing.begin(),
                                core.neighbourhood.failing.end());
  inputs.emplace_back(core.smallest.subject.input);
  return inputs;
}

std::vector<BytesView> passing_inputs(const CoreRecord& core) {
  return {core.neighbourhood.passing.begin(), core.neighbourhood.passing.end()};
}

Suspect with_source(Suspect suspect, Coverage& coverage) {
  const std::vector<std::string>& lines = coverage.lines_of(suspect.file);
  suspect.source.clear();
  suspect.source_line = std::max(suspect.line, lines_before + 1) - lines_before;
  const std::size_t end =
      std::min<std::size_t>(lines.size(), std::size_t{suspect.line} + lines_after);
  for (std::size_t at = suspect.source_line - 1; at < end; ++at) {
    const std::string& line = lines[at];
    if (line.size() > longest_line) return {suspect.file, suspect.line, suspect.function};
    suspect.source.push_back(hide_secrets(line.substr(0, line.find_last_not_of(" \t\r") + 1)));
  }
  return suspect;
}

struct Scored {
  std::uint32_t branch = 0;
  double score = 0;
  bool is_frame = false;    ///< The member crashed on its line.
  bool is_telling = false;  ///< It is good evidence.
};

/// The best first. `all_passing` includes the core's own passing neighbours.
std::vector<Scored> score_branches(const CoreRecord& core, const Coverage& coverage,
                                   const Takers& all_passing) {
  const Takers failing(coverage, failing_inputs(core));
  const Takers passing(coverage, passing_inputs(core));
  const std::string frame = crash_frame(core.smallest.answers[*core.owner].view());
  std::vector<Scored> scored;
  for (const std::uint32_t branch : *coverage.taken_by(core.smallest.subject.input)) {
    const Coverage::Function& function = coverage.function_of(branch);
    const double precision =
        failing.counts[branch] / (failing.counts[branch] + all_passing.counts[branch]);
    const double contrast = std::max(weight_of_shared, std::sqrt(1 - passing.share(branch)));
    scored.push_back(
        {.branch = branch,
         .score = std::pow(failing.share(branch), 2) * contrast * std::sqrt(precision) *
                  (function.is_adapters ? weight_of_adapter : 1),
         .is_frame = !frame.empty() &&
                     fmt::format("/{}:{}", function.file, coverage.branches()[branch].line)
                         .ends_with('/' + frame),
         .is_telling = 2 * std::min(passing.share(branch), all_passing.share(branch)) <=
                       failing.share(branch)});
  }
  std::ranges::sort(scored, {}, [&](const Scored& one) {
    const Coverage::Branch& branch = coverage.branches()[one.branch];
    return std::tuple(-one.score, branch.line, branch.hash);
  });
  return scored;
}

Footprint footprint_of(std::span<const Scored> scored, const Coverage& coverage,
                       const Takers& all_passing) {
  std::map<std::uint64_t, double> weights;
  double squares = 0;
  for (const Scored& one : scored) {
    if (coverage.function_of(one.branch).is_adapters || 2 * all_passing.share(one.branch) > 1)
      continue;
    const double weight = std::pow(one.score, weight_power);
    weights[coverage.branches()[one.branch].hash] = weight;
    squares += weight * weight;
  }
  Footprint footprint;
  for (const auto& [hash, weight] : weights)
    footprint.weights.emplace_back(hash, weight / std::sqrt(squares));
  return footprint;
}

Sighting sighting_of(const CoreRecord& core, bool is_own, Coverage& coverage,
                     const Takers& all_passing) {
  Sighting sighting;
  if (coverage.taken_by(core.smallest.subject.input) == nullptr) return sighting;
  std::vector<Scored> scored = score_branches(core, coverage, all_passing);
  // With no passing neighbour, nothing sets a branch apart from what any such input takes.
  if (!core.neighbourhood.passing.empty())
    sighting.footprint = footprint_of(scored, coverage, all_passing);
  if (!is_own) return sighting;
  std::ranges::stable_partition(scored, &Scored::is_frame);
  std::set<std::uint32_t> functions;
  for (const Scored& one : scored) {
    const Coverage::Branch branch = coverage.branches()[one.branch];
    if (!(one.is_telling || one.is_frame) || !functions.insert(branch.function).second) continue;
    const Coverage::Function& function = coverage.function_of(one.branch);
    sighting.suspects.push_back(with_source({function.file, branch.line, function.name}, coverage));
    if (sighting.suspects.size() == most_suspects) break;
  }
  return sighting;
}

}  // namespace

std::vector<Sighting> sight(Coverage& coverage, std::size_t member, const std::string& name,
                            std::span<const CoreRecord* const> cores,
                            const std::vector<BytesView>& passing) {
  std::vector<BytesView> all_passing = passing;
  std::size_t done = 0;
  for (bool in_time = coverage.ask(passing); in_time && done < cores.size();) {
    const auto batch = cores.subspan(done, std::min(cores_in_batch, cores.size() - done));
    std::vector<BytesView> inputs;
    for (const CoreRecord* core : batch) inputs.emplace_back(core->smallest.subject.input);
    in_time = coverage.ask(inputs);
    for (const CoreRecord* core : batch) {
      // If the core ends the process, so would each of its failing neighbours.
      if (coverage.taken_by(core->smallest.subject.input) == nullptr) continue;
      std::ranges::copy(failing_inputs(*core), std::back_inserter(inputs));
      std::ranges::copy(passing_inputs(*core), std::back_inserter(inputs));
      std::ranges::copy(passing_inputs(*core), std::back_inserter(all_passing));
    }
    in_time = in_time && coverage.ask(inputs);
    if (in_time) done += batch.size();
  }
  const Takers takers(coverage, all_passing);
  std::vector<Sighting> sightings;
  for (const CoreRecord* core : cores.first(done)) {
    sightings.push_back(sighting_of(*core, core->owner == member, coverage, takers));
    sightings.back().footprint.member = name;
  }
  return sightings;
}

bool is_current(const Location& location, Coverage& coverage) {
  return location.suspects.empty() ||
         with_source(location.suspects[0], coverage) == location.suspects[0];
}

}  // namespace outvote
