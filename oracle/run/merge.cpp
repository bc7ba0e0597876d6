#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/campaign/run_campaign.h"
#include "core/campaign/shards.h"
#include "core/inputs/corpus_folder.h"
#include "core/model/error.h"
#include "core/store/cores.h"
#include "core/store/store.h"
#include "oracle/baseline/comparison.h"
#include "oracle/inputs/sources.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "oracle/register/history.h"
#include "oracle/register/recheck.h"
#include "oracle/replay/reproducer.h"
#include "oracle/run/run.h"
#include "oracle/run/suspects.h"
#include "oracle/spec/open_run.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

/// A run makes its folder, then its lock, then its store, and may be killed after any of them.
bool is_output_folder(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "outvote.db", ignored) || fs::exists(folder / ".lock", ignored) ||
         (fs::is_directory(folder, ignored) && fs::is_empty(folder, ignored));
}

class ShardMerge {
 public:
  explicit ShardMerge(const MergeOptions& options) : options_(options) {}

  Results run() {
    // All that can be refused comes before --out is touched.
    std::vector<std::string> folders = options_.folders;
    std::ranges::sort(folders);
    for (const std::string& folder : folders) read(folder);
    if (parts_.empty()) {
      throw Error("there is nothing to merge: no shard got as far as storing anything");
    }
    const Panel panel = load_checked_panel();
    for (Part& part : parts_) part.run.panel_file = panel.config().file.string();
    Part whole = join_parts(parts_);
    for (const std::string& folder : unstarted_) {
      whole.notices.push_back(
          fmt::format("unfinished, with nothing stored yet: the shard in {}", folder));
    }

    auto open = std::make_unique<OpenRun>(panel, options_.out);
    const Spec& spec = open->spec;
    std::optional<LivePanel> live;
    std::optional<BaselineComparison> baselines;
    if (!options_.baselines.empty()) {
      baselines.emplace(spec, live.emplace(start_members_of(whole.run, panel.config())),
                        options_.baselines);
    }

    open->store = std::make_unique<Store>(options_.out, Store::Access::create);
    Store& store = *open->store;
    if (repeats_latest_merge(store)) {
      remember_merge(store, options_.out);
      remove_latest_merge(store);
    }
    for (const auto& [folder, merge] : merges_) {
      if (supersede(parts_, merge.second)) keep_work_of(merge.first, merge.second, whole);
    }
    close_latest_run(store);
    const RunId run = add_merged_run(store, whole, parts_);
    store.commit();
    save_corpus(options_.out / "corpus", whole.corpus);
    warn(fmt::format("merged {} of {} shards", parts_.size(), parts_.front().run.shard.count));
    if (!options_.no_triage) examine_the_rest(spec, whole, live, store, run);
    if (baselines) baselines->compare_anew(store, run);
    open->run = run;
    return Results(std::move(open));
  }

 private:
  /// The panel need not run on the machine that merges, so nothing here is an error.
  void examine_the_rest(const Spec& spec, const Part& whole, std::optional<LivePanel>& live,
                        Store& store, RunId run) const {
    const PanelConfig& panel = spec.panel();
    // The shards knew nothing of the findings of this store's earlier runs.
    const bool is_first = load_run_ids(store).size() == 1;
    if (is_first && whole.pending.empty()) return;
    std::optional<Inputs> inputs;
    try {
      if (!live) live.emplace(panel);
      inputs.emplace(load_inputs(panel, whole.run.avoided));
    } catch (const Error& error) {
      return warn(fmt::format("what the shards left is not examined, since {}", error.what()));
    }
    const auto build_of = [](const Member& member) {
      return std::tie(member.name, member.version);
    };
    if (!std::ranges::equal(live->members, whole.run.members, {}, build_of, build_of) ||
        digest_of(panel, live->members, *inputs) != whole.run.digest) {
      return warn(
          "what the shards left is not examined, since the panel here is not the one they ran");
    }
    const CampaignSettings settings{.jobs = usable_cores(),
                                    .interrupt = &interrupted(),
                                    .triage = spec.triage_settings(*live->judge, live->members)};
    recheck_findings(*live, spec, inputs->generators(), settings.triage, store, run,
                     options_.seconds);
    continue_triage(live->roster, *live->judge, inputs->generators(), settings, options_.seconds,
                    store, run);
    find_suspects(panel, *live, *inputs, store, run, options_.seconds);
  }

  void read(const fs::path& folder) {
    stop_if_interrupted();
    if (!is_output_folder(folder)) {
      throw Error(fmt::format("cannot merge {}: it is not a folder that holds an outvote.db",
                              folder.string()));
    }
    try {
      Store store(folder, Store::Access::read);
      read_store(store, folder);
    } catch (const NoRunError&) {
      refuse_as_out(folder);
      unstarted_.insert(folder.string());
    }
  }

  void refuse_as_out(const fs::path& shard) const {
    if (std::error_code ignored; !fs::equivalent(shard, options_.out, ignored)) return;
    throw Error(fmt::format("cannot merge into {}, which is one of the shards; give another --out",
                            options_.out.string()));
  }

  /// For a store whose latest run is a merged one.
  void remember_merge(Store& store, const fs::path& folder) {
    const RunId latest = load_run_ids(store).back();
    merges_.try_emplace(fs::canonical(folder), load_part(store, latest), load_parts(store, latest));
  }

  void read_store(Store& store, const fs::path& folder) {
    const RunId latest = load_run_ids(store).back();
    is_merged(store, latest) ? remember_merge(store, folder) : refuse_as_out(folder);
    if (parts_.empty()) first_folder_ = folder.string();
    for (Part& part : load_parts(store, latest)) {
      const std::string mismatch =
          parts_.empty() ? "" : campaign_mismatch(parts_.front().run, part.run);
      if (!mismatch.empty()) {
        throw Error(
            fmt::format("cannot merge {} and {}: {}", first_folder_, folder.string(), mismatch));
      }
      keep_furthest(parts_, std::move(part));
    }
    // The path is that of the shard's machine.
    if (std::error_code ignored; !fs::exists(stored_panel_, ignored))
      stored_panel_ = load_panel_path(store, latest);
  }

  Panel load_checked_panel() const {
    Panel chosen = options_.panel(stored_panel_);
    const PanelConfig& panel = chosen.config();
    const std::string& name = parts_.front().run.panel_name;
    if (panel.name != name) {
      throw Error(fmt::format("the shards are of the panel '{}', but {} is '{}'; give --panel",
                              name, panel.file.string(), panel.name));
    }
    const auto has_baseline = [](const Part& part) { return !part.baselines.empty(); };
    check_gate(panel, options_.gate,
               !options_.baselines.empty() || std::ranges::any_of(parts_, has_baseline));
    const Reproducer checked_before_the_merge(panel);
    return chosen;
  }

  /// If it were kept as a run of its own, the findings would all count as known from it.
  bool repeats_latest_merge(Store& store) const {
    const std::vector<RunId> runs = load_run_ids(store);
    return !runs.empty() && is_merged(store, runs.back()) &&
           supersede(parts_, load_parts(store, runs.back()));
  }

  const MergeOptions& options_;
  std::string first_folder_;         ///< The one that the others are held against.
  std::set<std::string> unstarted_;  ///< Folders of shards that died before their first commit.
  std::vector<Part> parts_;
  /// By folder: the earlier merges, each as it stands and with its shards.
  std::map<fs::path, std::pair<Part, std::vector<Part>>> merges_;
  fs::path stored_panel_;
};

}  // namespace

Results merge_shards(const MergeOptions& options) {
  return ShardMerge(options).run();
}

}  // namespace outvote
