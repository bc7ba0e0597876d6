#include "oracle/replay/replay.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/secrets/answers.h"
#include "core/secrets/secrets.h"
#include "core/store/reviews.h"
#include "oracle/process/process.h"
#include "oracle/register/history.h"
#include "oracle/replay/replayer.h"

namespace outvote {
namespace {

/// Whether all of the panel's implementations that have one of these names can start.
bool can_start(PanelConfig panel, const std::vector<std::string>& names) {
  std::erase_if(panel.implementations, [&](const PanelEntry& entry) {
    return entry.optional || std::ranges::count(names, entry.member.name) == 0;
  });
  try {
    if (!panel.implementations.empty()) const LivePanel trial(panel);
    return true;
  } catch (const LaunchError&) {
    return false;
  }
}

class FindingsReplay {
 public:
  explicit FindingsReplay(const ReplayRequest& request)
      : request_(request), options_{.tries = request.tries} {}

  ReplayResult run() {
    if (request_.all && !request_.ids.empty()) throw Error("give either ids or --all");
    Store store(request_.out, Store::Access::update);
    const RunId latest = load_run_ids(store).back();
    PanelConfig panel = request_.panel(load_panel_path(store, latest)).config();
    for (const Swap& swap : request_.swaps) {
      if (std::ranges::count(options_.focus, swap.name) > 0)
        throw Error(fmt::format("--swap is given twice for {}", swap.name));
      options_.focus.push_back(swap.name);
    }
    if (options_.focus.empty()) options_.focus = request_.only;
    choose(candidates(store, latest, Spec(panel)));
    keep_only(panel, request_.only);
    if (!replay_builds(panel)) return {Conclusion::undecided};
    for (const ReplayedFinding& result : results_) {
      for (const Replay& replay : result.replays) add_replay(store, latest, result.id, replay);
    }
    store.commit();
    return {conclusion(), results_};
  }

 private:
  std::vector<StoredFinding> candidates(Store& store, RunId latest, const Spec& spec) const {
    if (!request_.all) return select_findings(store, spec, request_.ids);
    return select_open_findings(*score_with_history(store, latest, spec, RankBy::outliers).history);
  }

  void choose(std::vector<StoredFinding> candidates) {
    for (StoredFinding& stored : candidates) {
      const Finding& finding = stored.finding;
      const std::vector<std::string> suspects = suspects_of(stored);
      const bool in_focus = options_.focus.empty() ||
                            std::ranges::find_first_of(suspects, options_.focus) != suspects.end();
      if (!finding.vote.verdict.open() && !request_.ids.empty()) {
        warn(fmt::format("a ruling has settled {}, so there is nothing to fix", finding.id));
      }
      if (!finding.vote.verdict.open() || (request_.ids.empty() && !in_focus)) continue;
      suspects_.insert(suspects_.end(), suspects.begin(), suspects.end());
      results_.push_back({finding.id, !finding.stands()});
      chosen_.push_back(std::move(stored));
    }
  }

  /// False if the build under test cannot start.
  bool replay_builds(const PanelConfig& panel) {
    if (request_.swaps.empty())
      return replay_all(panel, "", options_.focus.empty() ? suspects_ : options_.focus);
    PanelConfig swapped = panel;
    std::string builds;
    try {
      for (const Swap& swap : request_.swaps) {
        swapped = with_swap(std::move(swapped), swap);
        builds += fmt::format("{}{}={}", builds.empty() ? "" : ", ", swap.name, swap.build);
      }
    } catch (const LaunchError& error) {
      warn(error.what());
      return false;
    }
    if (!replay_all(swapped, builds, options_.focus)) return false;
    if (!replay_all(panel, "", options_.focus)) warn("so only the other build was tried");
    return true;
  }

  /// Puts its results before the earlier ones. False if one of `tested` cannot start.
  bool replay_all(const PanelConfig& panel, const std::string& build,
                  const std::vector<std::string>& tested) {
    if (chosen_.empty()) return true;
    std::optional<LivePanel> live;
    try {
      live.emplace(panel);
    } catch (const LaunchError& error) {
      if (interrupted() || can_start(panel, tested)) throw;
      warn(error.what());
      return false;
    }
    Replayer replayer(*live, options_);
    for (std::size_t at = 0; at < chosen_.size(); ++at) {
      std::vector<Replay>& replays = results_[at].replays;
      Replay& replay = *replays.insert(replays.begin(), replayer.replay(chosen_[at]));
      replay.build = hide_secrets(build);
      hide_secrets_in(replay.example);
    }
    return true;
  }

  Conclusion conclusion() const {
    bool unchecked = false;
    for (const ReplayedFinding& result : results_) {
      // A known finding fails no run, but whoever names it wants to know whether it is there.
      if (result.known && request_.ids.empty()) continue;
      const Replay::Outcome outcome = result.replays.back().outcome;
      unchecked |= outcome == Replay::Outcome::unchecked;
      if (outcome == Replay::Outcome::still_there || outcome == Replay::Outcome::changed) {
        return Conclusion::failed;
      }
    }
    return unchecked ? Conclusion::undecided : Conclusion::passed;
  }

  const ReplayRequest& request_;
  Replayer::Options options_;
  std::vector<StoredFinding> chosen_;
  std::vector<ReplayedFinding> results_;  ///< One for each of `chosen_`.
  std::vector<std::string> suspects_;     ///< Of all that are chosen.
};

}  // namespace

ReplayResult replay_findings(const ReplayRequest& request) {
  return FindingsReplay(request).run();
}

}  // namespace outvote
