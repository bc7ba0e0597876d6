#include "reports/terminal/replay.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/error.h"
#include "core/secrets/answers.h"
#include "core/store/reviews.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "oracle/register/history.h"
#include "oracle/replay/replayer.h"
#include "oracle/replay/swap.h"

namespace outvote {
namespace {

/// What `git bisect run` takes for a commit that cannot be tested.
constexpr int exit_untestable = 125;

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

class ReplayCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("ID", "ID", "Findings, by the start of their ids (default: all of the latest run)",
              append_to(ids_), Flags::Count::any);
    flags.add_switch("--all", "Every open finding of any run", all_);
    common_.declare_panel(flags);
    common_.declare_out(flags);
    common_.declare_only(flags);
    flags.add("--swap", "NAME=BUILD",
              "Also try another build of NAME: a program, command, library, URL or panel file",
              [this](const std::string& text) { swap_ = Swap::parse(text); });
    flags.add("--tries", "N", "Tries before a finding counts as fixed (default: by its rate)",
              [this](const std::string& text) {
                options_.tries = static_cast<std::uint32_t>(parse_count(text, 1, max_tries));
              });
    flags.add_switch("--json", "Print a line of JSON for each finding", json_);
  }

  int run() override {
    if (all_ && !ids_.empty()) throw Error("give either ids or --all");
    Store store(common_.out, Store::Access::update);
    const RunId latest = load_run_ids(store).back();
    CommonFlags whole = common_;
    whole.only.clear();
    PanelConfig panel = whole.load_or(load_panel_path(store, latest));
    options_.focus = swap_ ? std::vector{swap_->name} : common_.only;
    choose(candidates(store, latest, Spec(panel)));
    keep_only(panel, common_.only);
    if (!replay_builds(panel)) return exit_untestable;
    for (const ReplayedFinding& result : results_) {
      for (const Replay& replay : result.replays) add_replay(store, latest, result.id, replay);
    }
    store.commit();
    print(json_ ? render_replays_json(results_)
                : render_replays(results_, TerminalStyle::of(STDOUT_FILENO)));
    return exit_status();
  }

 private:
  std::vector<StoredFinding> candidates(Store& store, RunId latest, const Spec& spec) const {
    if (!all_) return select_findings(store, spec, ids_);
    return select_open_findings(*score_with_history(store, latest, spec, RankBy::outliers).history);
  }

  void choose(std::vector<StoredFinding> candidates) {
    for (StoredFinding& stored : candidates) {
      const Finding& finding = stored.finding;
      const std::vector<std::string> suspects = suspects_of(stored);
      const bool in_focus = options_.focus.empty() ||
                            std::ranges::find_first_of(suspects, options_.focus) != suspects.end();
      if (!finding.vote.verdict.open() && !ids_.empty()) {
        warn(fmt::format("a ruling has settled {}, so there is nothing to fix", finding.id));
      }
      if (!finding.vote.verdict.open() || (ids_.empty() && !in_focus)) continue;
      suspects_.insert(suspects_.end(), suspects.begin(), suspects.end());
      results_.push_back({finding.id, !finding.stands()});
      chosen_.push_back(std::move(stored));
    }
  }

  /// False if the build under test cannot start.
  bool replay_builds(const PanelConfig& panel) {
    if (!swap_) return replay_all(panel, "", options_.focus.empty() ? suspects_ : options_.focus);
    std::optional<PanelConfig> swapped;
    try {
      swapped = with_swap(panel, *swap_);
    } catch (const LaunchError& error) {
      warn(error.what());
      return false;
    }
    if (!replay_all(*swapped, swap_->name + "=" + swap_->build, {swap_->name})) return false;
    if (!replay_all(panel, "", {swap_->name})) warn("so only the other build was tried");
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
      replay.build = build;
      hide_secrets_in(replay.example);
    }
    return true;
  }

  int exit_status() const {
    bool unchecked = false;
    for (const ReplayedFinding& result : results_) {
      // A known finding fails no run, but whoever names it wants to know whether it is there.
      if (result.known && ids_.empty()) continue;
      const Replay::Outcome outcome = result.replays.back().outcome;
      unchecked |= outcome == Replay::Outcome::unchecked;
      if (outcome != Replay::Outcome::fixed && outcome != Replay::Outcome::unchecked) {
        return exit_found;
      }
    }
    return unchecked ? exit_untestable : exit_clean;
  }

  CommonFlags common_;
  std::vector<std::string> ids_;
  std::optional<Swap> swap_;
  Replayer::Options options_;
  bool all_ = false;
  bool json_ = false;

  std::vector<StoredFinding> chosen_;
  std::vector<ReplayedFinding> results_;  ///< One for each of `chosen_`.
  std::vector<std::string> suspects_;     ///< Of all that are chosen.
};

}  // namespace

std::unique_ptr<Command> make_replay_command() {
  return std::make_unique<ReplayCommand>();
}

}  // namespace outvote
