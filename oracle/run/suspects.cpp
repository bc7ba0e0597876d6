#include "oracle/run/suspects.h"

#include <fmt/core.h>

#include <future>
#include <ranges>
#include <set>

#include "core/execution/panel_runner.h"
#include "core/findings/grouping.h"
#include "core/model/error.h"
#include "core/model/stopwatch.h"
#include "core/store/cores.h"
#include "core/store/examples.h"
#include "core/suspects/locate.h"
#include "oracle/process/process.h"
#include "oracle/process/step_timer.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

constexpr double share_of_time = 0.25;
constexpr double shortest_search_seconds = 3;
constexpr double longest_search_seconds = 60;
constexpr std::size_t passing_per_core = 3;
constexpr std::uint64_t ordinary_cases = 256;
/// On a slow panel fewer must do.
constexpr double seconds_for_ordinary_cases = 2;

using CoreList = std::vector<const CoreRecord*>;

/// Those of each finding, its head first. A hang has no coverage, and what is unsteady or a
/// sequence has none that its input alone explains.
std::vector<CoreList> cores_to_locate(const RunRecord& record, const Judge& judge) {
  std::vector<CoreList> findings;
  for (const Group& group : group_cores(record, judge)) {
    CoreList cores;
    for (const Group::Core& each : group.cores) {
      const CoreRecord& core = *each.record;
      if (core.owner && core.minimal && !core.smallest.subject.is_sequence() &&
          core.confirmation.stability == Stability::repeatable &&
          core.smallest.signature.status(*core.owner) != Status::timeout) {
        cores.push_back(&core);
      }
    }
    if (!cores.empty()) findings.push_back(std::move(cores));
  }
  return findings;
}

/// The first core of each finding, then the second of each, and so on, in case time runs out.
CoreList heads_first(const std::vector<CoreList>& findings) {
  CoreList cores;
  for (std::size_t place = 0, before = SIZE_MAX; cores.size() != before; ++place) {
    before = cores.size();
    for (const CoreList& finding : findings) {
      if (place < finding.size()) cores.push_back(finding[place]);
    }
  }
  return cores;
}

/// A variant that takes no branch but those of the cores before it has nothing new to show.
void keep_those_with_new_branches(CoreList& finding, const std::vector<Coverage*>& members) {
  std::vector<BytesView> inputs;
  for (const CoreRecord* core : finding) inputs.emplace_back(core->smallest.subject.input);
  std::set<const CoreRecord*> kept{finding[0]};
  for (Coverage* coverage : members) {
    coverage->ask(inputs);
    std::set<std::uint32_t> seen;
    for (const CoreRecord* core : finding) {
      const std::size_t before = seen.size();
      if (const Taken* taken = coverage->taken_by(core->smallest.subject.input))
        seen.insert(taken->begin(), taken->end());
      if (seen.size() > before) kept.insert(core);
    }
  }
  std::erase_if(finding, [&](const CoreRecord* core) { return !kept.contains(core); });
}

/// A member that may give coverage.
struct Informant {
  const PanelEntry* entry = nullptr;
  std::size_t member = 0;
  std::optional<Coverage> coverage;  ///< Once it is known to give some.
  std::string trouble;               ///< Why it does not.
  CoreList cores;                    ///< Its own, and those that it is the witness of.
  std::vector<Sighting> sightings;

  const Sighting* sighting_of(const CoreRecord* core) const {
    const auto at = static_cast<std::size_t>(std::ranges::find(cores, core) - cores.begin());
    return at < sightings.size() ? &sightings[at] : nullptr;
  }
};

class SuspectSearch {
 public:
  SuspectSearch(const PanelConfig& panel, const LivePanel& live, const Inputs& inputs,
                const RunRecord& record, std::vector<CoreList> findings, double seconds)
      : live_(live),
        inputs_(inputs),
        record_(record),
        findings_(std::move(findings)),
        time_("finding suspects", live.members.size(), seconds) {
    for (const PanelEntry& entry : panel.implementations) {
      const std::optional<std::size_t> member = find_member(live.members, entry.member.name);
      if (member && entry.gives_coverage) informants_.emplace_back(&entry, *member);
    }
    std::ranges::sort(informants_, {},
                      [](const Informant& informant) { return informant.entry->member.name; });
  }

  void run(Store& store, RunId run) {
    in_parallel([&](Informant& informant) {
      if (std::ranges::count(cores_, informant.member, &CoreRecord::owner) > 0) start(informant);
    });
    for (CoreList& finding : findings_) {
      Informant* own = informant_of(*finding[0]->owner);
      if (own == nullptr || !own->coverage || finding.size() == 1) continue;
      std::vector<Coverage*> members{&*own->coverage};
      if (Informant* witness = witness_of(*finding[0])) members.push_back(&*witness->coverage);
      keep_those_with_new_branches(finding, members);
    }
    cores_ = heads_first(findings_);
    for (const Informant& informant : informants_) {
      if (informant.entry->coverage_build && !informant.trouble.empty() && !time_.stop()) {
        add_notice(
            store, run,
            fmt::format("{} has no suspects: {}", informant.entry->member.name, informant.trouble));
      }
    }
    CoreList wanted = cores_;
    std::erase_if(wanted, [&](const CoreRecord* core) { return !is_wanted(*core); });
    if (wanted.empty()) return;
    std::vector<const Informant*> witnesses;
    for (const CoreRecord* core : wanted) {
      informant_of(*core->owner)->cores.push_back(core);
      Informant* witness = witness_of(*core);
      if (witness != nullptr) witness->cores.push_back(core);
      witnesses.push_back(witness);
    }
    const std::vector<Example> ordinary = run_ordinary_cases();
    in_parallel([&](Informant& informant) {
      if (!informant.cores.empty()) {
        informant.sightings =
            sight(*informant.coverage, informant.member, informant.entry->member.name,
                  informant.cores, passing_for(informant, ordinary));
      }
      time_.count(0, 1);
    });
    for (std::size_t at = 0; at < wanted.size(); ++at) {
      const Sighting* own = informant_of(*wanted[at]->owner)->sighting_of(wanted[at]);
      const Sighting* other =
          witnesses[at] == nullptr ? nullptr : witnesses[at]->sighting_of(wanted[at]);
      if (own == nullptr) continue;
      Location location{own->suspects, {own->footprint}};
      if (other != nullptr) location.footprints.push_back(other->footprint);
      set_location(store, run, wanted[at]->id, location);
    }
  }

 private:
  void in_parallel(const std::function<void(Informant&)>& work) {
    std::vector<std::future<void>> threads;
    threads.reserve(informants_.size());
    for (Informant& informant : informants_)
      threads.push_back(std::async(std::launch::async, work, std::ref(informant)));
    for (std::future<void>& thread : threads) thread.get();
  }

  Informant* informant_of(std::size_t member) {
    const auto found = std::ranges::find(informants_, member, &Informant::member);
    return found == informants_.end() ? nullptr : &*found;
  }

  /// Whether it has any coverage shows on an input that it is known to survive.
  void start(Informant& informant) {
    if (informant.coverage || !informant.trouble.empty()) return;
    const auto survived = std::ranges::find_if(cores_, [&](const CoreRecord* core) {
      return answered(core->smallest.signature.status(informant.member));
    });
    const std::vector<Bytes>& near = cores_[0]->neighbourhood.passing;
    const BytesView probe = survived != cores_.end() ? (*survived)->smallest.subject.input
                            : near.empty()           ? cores_[0]->smallest.subject.input
                                                     : near[0];
    try {
      informant.coverage.emplace(*live_.roster[informant.member].coverage, probe, time_.stop());
    } catch (const LaunchError& error) {
      informant.trouble = error.what();
    }
  }

  bool is_wanted(const CoreRecord& core) {
    Informant* own = informant_of(*core.owner);
    if (own == nullptr || !own->coverage) return false;
    return !core.location || !is_current(*core.location, *own->coverage);
  }

  /// The next by name that is right on it. So the work is spread, and most cores of one owner have
  /// the same witness.
  Informant* witness_of(const CoreRecord& core) {
    const Verdict verdict = live_.judge->decide(effective_signature(core));
    const auto own = static_cast<std::size_t>(informant_of(*core.owner) - informants_.data());
    for (std::size_t step = 1; step < informants_.size() && verdict.winner && !time_.stop();
         ++step) {
      Informant& other = informants_[(own + step) % informants_.size()];
      if (!contains(verdict.camps[*verdict.winner].members, other.member)) continue;
      start(other);
      if (other.coverage) return &other;
    }
    return nullptr;
  }

  /// From all over the campaign, as it would be without guidance.
  std::vector<Example> run_ordinary_cases() {
    const std::uint64_t all = inputs_.size().value_or(inputs_.corpus_size() + 64 * ordinary_cases);
    const std::uint64_t count = std::min(all, ordinary_cases);
    PanelRunner runner(live_.roster, *live_.judge);
    std::vector<Example> examples;
    const Stopwatch watch;
    for (std::uint64_t index = 0; index < count && watch.seconds() < seconds_for_ordinary_cases;
         ++index) {
      Case subject;
      inputs_.make(record_.run.seed, index * all / count, subject);
      if (subject.is_sequence()) continue;
      if (runner.ask({&subject, 1}, {.singly = true, .stop = &time_.stop()}) == 0) break;
      examples.push_back(runner.example(0));
    }
    return examples;
  }

  /// With a few neighbours of each core that it has been asked about in an earlier run.
  std::vector<BytesView> passing_for(const Informant& informant,
                                     const std::vector<Example>& ordinary) const {
    std::vector<BytesView> passing;
    for (const Example& example : ordinary) {
      const Verdict verdict = live_.judge->decide(example.signature);
      if (verdict.winner && contains(verdict.camps[*verdict.winner].members, informant.member))
        passing.emplace_back(example.subject.input);
    }
    for (const CoreRecord* core : cores_) {
      if (core->owner != informant.member) continue;
      std::ranges::copy(core->neighbourhood.passing | std::views::take(passing_per_core),
                        std::back_inserter(passing));
    }
    return passing;
  }

  const LivePanel& live_;
  const Inputs& inputs_;
  const RunRecord& record_;
  std::vector<CoreList> findings_;
  CoreList cores_ = heads_first(findings_);
  StepTimer time_;
  std::vector<Informant> informants_;
};

}  // namespace

void find_suspects(const PanelConfig& panel, const LivePanel& live, const Inputs& inputs,
                   Store& store, RunId run, std::optional<double> limit) {
  const RunRecord record = load_record(store, run);
  std::vector<CoreList> findings = cores_to_locate(record, *live.judge);
  if (findings.empty() || interrupted()) return;
  const double seconds =
      limit ? std::clamp(share_of_time * *limit, shortest_search_seconds, longest_search_seconds)
            : longest_search_seconds;
  SuspectSearch(panel, live, inputs, record, std::move(findings), seconds).run(store, run);
  store.commit();
}

}  // namespace outvote
