#include "oracle/run/suspects.h"

#include <fmt/core.h>

#include <future>
#include <mutex>
#include <ranges>

#include "core/execution/panel_runner.h"
#include "core/findings/grouping.h"
#include "core/model/error.h"
#include "core/model/stopwatch.h"
#include "core/store/cores.h"
#include "core/store/examples.h"
#include "core/suspects/locate.h"
#include "oracle/process/process.h"
#include "oracle/process/step_timer.h"
#include "transports/service/pool.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

constexpr double share_of_time = 0.25;
constexpr double least_seconds = 3;
constexpr double most_seconds = 60;
/// A finding's further cores are much like these.
constexpr std::size_t cores_per_finding = 3;
constexpr std::uint64_t ordinary_cases = 256;
/// On a slow panel fewer must do.
constexpr double seconds_for_ordinary_cases = 2;

/// By member, the heads of its findings first. A hang has no coverage, and what is unsteady or a
/// sequence has none that its input alone explains.
std::map<std::size_t, std::vector<const CoreRecord*>> cores_by_member(const RunRecord& record,
                                                                      const Judge& judge) {
  const std::vector<Group> groups = group_cores(record, judge);
  std::map<std::size_t, std::vector<const CoreRecord*>> all;
  for (std::size_t place = 0; place < cores_per_finding; ++place) {
    for (const Group& group : groups) {
      const CoreRecord* core = place < group.cores.size() ? group.cores[place].record : nullptr;
      if (core != nullptr && core->owner && core->minimal &&
          !core->smallest.subject.is_sequence() &&
          core->confirmation.stability == Stability::repeatable &&
          core->smallest.signature.status(*core->owner) != Status::timeout) {
        all[*core->owner].push_back(core);
      }
    }
  }
  return all;
}

class SuspectSearch {
 public:
  SuspectSearch(const LivePanel& live, const Inputs& inputs, const RunInfo& run, StepTimer& time)
      : live_(live), inputs_(inputs), run_(run), time_(time) {}

  /// Returns those that needed it. Throws a LaunchError if the member cannot start or has no
  /// coverage. Safe to call from several threads.
  std::vector<Unlocated> locate_cores(std::size_t member, Launcher& launcher,
                                      const std::vector<const CoreRecord*>& cores) {
    Coverage coverage(launcher.launch(&time_.stop()), time_.stop());
    // Whether it has any coverage shows on an input that it surely survives.
    const auto survived = std::ranges::find_if(cores, [&](const CoreRecord* core) {
      return core->smallest.signature.status(member) != Status::crash;
    });
    const std::vector<Bytes>& near = cores[0]->neighbourhood.passing;
    const BytesView probe = survived != cores.end() ? (*survived)->smallest.subject.input
                            : near.empty()          ? cores[0]->smallest.subject.input
                                                    : near[0];
    if (!coverage.ask({probe}) || coverage.branches().empty()) {
      throw LaunchError(
          "its coverage build reports no branch; it may lack the flag for coverage or "
          "debug information, or `addr2line` may be missing");
    }

    std::vector<Unlocated> wanted;
    std::vector<BytesView> passing;
    for (const CoreRecord* core : cores) {
      // It can read only a file that it has named.
      if (core->location && coverage.ask({core->smallest.subject.input}) &&
          is_current(*core->location, coverage)) {
        std::ranges::copy(core->neighbourhood.passing | std::views::take(cores_per_finding),
                          std::back_inserter(passing));
      } else {
        wanted.push_back({core});
      }
    }
    if (wanted.empty() || time_.stop()) return wanted;
    std::call_once(sampled_, [this] { run_ordinary_cases(); });
    for (const Example& example : ordinary_) {
      const Verdict verdict = live_.judge->decide(example.signature);
      if (verdict.winner && contains(verdict.camps[*verdict.winner].members, member))
        passing.emplace_back(example.subject.input);
    }
    locate(coverage, wanted, passing);
    return wanted;
  }

 private:
  /// From all over the campaign, as it would be without guidance.
  void run_ordinary_cases() {
    const std::uint64_t all = inputs_.size().value_or(inputs_.corpus_size() + 64 * ordinary_cases);
    const std::uint64_t count = std::min(all, ordinary_cases);
    PanelRunner runner(live_.roster, *live_.judge);
    const Stopwatch watch;
    for (std::uint64_t index = 0; index < count && watch.seconds() < seconds_for_ordinary_cases;
         ++index) {
      Case subject;
      inputs_.make(run_.seed, index * all / count, subject);
      if (subject.is_sequence()) continue;
      if (runner.ask({&subject, 1}, {.singly = true, .stop = &time_.stop()}) == 0) return;
      ordinary_.push_back(runner.example(0));
    }
  }

  const LivePanel& live_;
  const Inputs& inputs_;
  const RunInfo& run_;
  StepTimer& time_;
  std::once_flag sampled_;
  std::vector<Example> ordinary_;
};

}  // namespace

void find_suspects(const PanelConfig& panel, const LivePanel& live, const Inputs& inputs,
                   Store& store, RunId run, std::optional<double> limit) {
  const RunRecord record = load_record(store, run);
  const auto cores = cores_by_member(record, *live.judge);
  if (cores.empty() || interrupted()) return;
  StepTimer time(
      "asking the members for suspects", cores.size(),
      limit ? std::clamp(share_of_time * *limit, least_seconds, most_seconds) : most_seconds);
  SuspectSearch search(live, inputs, record.run, time);
  ServicePool services(warn);
  std::vector<std::pair<const PanelEntry*, std::future<std::vector<Unlocated>>>> searches;
  for (const PanelEntry& entry : panel.implementations) {
    const auto own = cores.find(find_member(live.members, entry.member.name).value_or(SIZE_MAX));
    if (own == cores.end() || !entry.gives_coverage) continue;
    std::shared_ptr<Launcher> launcher = live.roster[own->first].launcher;
    if (entry.coverage_build) launcher = services.launcher(*entry.coverage_build, entry.needs);
    const auto work = [&search, own, launcher] {
      return search.locate_cores(own->first, *launcher, own->second);
    };
    searches.emplace_back(&entry, std::async(std::launch::async, work));
  }
  for (auto& [entry, found] : searches) {
    try {
      for (const auto& [core, location] : found.get()) {
        if (location) set_location(store, run, core->id, *location);
      }
    } catch (const LaunchError& error) {
      if (entry->coverage_build && !time.stop())
        add_notice(store, run,
                   fmt::format("{} has no suspects: {}", entry->member.name, error.what()));
    }
    time.count(0, 1);
  }
  store.commit();
}

}  // namespace outvote
