#include <fmt/core.h>
#include <unistd.h>

#include <ctime>
#include <random>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "cli/publish.h"
#include "core/inputs/corpus_folder.h"
#include "core/model/error.h"
#include "core/model/stopwatch.h"
#include "core/store/guidance.h"
#include "core/store/parts.h"
#include "oracle/inputs/sources.h"
#include "oracle/panel/live_panel.h"
#include "oracle/panel/quantities.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "oracle/replay/reproducer.h"
#include "oracle/run/digest.h"
#include "oracle/run/run_steps.h"
#include "reports/terminal/progress.h"

namespace outvote {
namespace {

constexpr std::uint64_t max_jobs = 1024;
constexpr std::uint64_t max_shards = 1'000'000;

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw Error(fmt::format("'{}' is not of the form 0/4", text));
  const std::uint64_t count = parse_count(text.substr(slash + 1), 1, max_shards);
  const std::uint64_t index = parse_count(text.substr(0, slash));
  if (index >= count) {
    throw Error(fmt::format("shards count from 0, so the last one is {}/{}", count - 1, count));
  }
  return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(count)};
}

class RunCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    common_.declare_panel(flags);
    common_.declare_out(flags);
    common_.declare_only(flags);
    flags.add("--cases", "N", "Stop after N cases, the corpus and all shards included",
              [this](const std::string& text) { budget_.cases = parse_count(text, 1); });
    flags.add("--time", "DURATION", "Stop after this long, such as 30s or 2h",
              [this](const std::string& text) {
                budget_.seconds = std::chrono::duration<double>(parse_duration(text)).count();
              });
    flags.add("--seed", "S", "Fixes the cases (default: drawn at random)",
              [this](const std::string& text) { seed_ = parse_count(text); });
    flags.add("--jobs", "J", "Instances of the panel that work at once (default: one a core)",
              [this](const std::string& text) { jobs_ = parse_count(text, 1, max_jobs); });
    flags.add("--shard", "I/N", "Run part I of N of the campaign, counting from 0",
              [this](const std::string& text) { shard_ = parse_shard(text); });
    flags.add("--avoid", "A,B", "Switch off these rules or shapes", append_items_to(avoid_),
              Flags::Count::any);
    flags.add_switch("--resume", "Continue the latest run, if there is one", resume_);
    report_.declare(flags);
  }

  int run() override {
    const Stopwatch watch;
    const PanelConfig panel = common_.load();
    report_.check(panel);
    report_.require_baseline();
    const Inputs inputs = load_inputs(panel, avoid_);
    check_inputs(panel, inputs);
    const Spec spec(panel);
    const Reproducer checked_before_the_run(panel);
    const LivePanel live(panel);
    RunSteps steps(spec, live, inputs, jobs_, report_.baselines);
    Store store(common_.out, Store::Access::create);

    const RunInfo wanted = describe(panel, live, inputs);
    const std::vector<RunId> earlier = load_run_ids(store);
    const RunId run =
        resume_ && !earlier.empty() ? resume(store, earlier.back(), wanted) : start(store, wanted);
    for (const std::string& notice : live.notices) add_notice(store, run, notice);
    // From here on, --resume alone repeats this run, however early it is killed.
    save_budget(store, run, budget_);
    store.commit();
    steps.open(store, run, budget_, watch);
    steps.run_cases(store, run, budget_, watch, *make_progress(STDERR_FILENO));
    save_corpus(common_.out / "corpus", load_grown_corpus(store, run));
    if (report_.gate.is_about_change()) steps.confirm_the_rest(store, run);
    steps.close(store, run);
    if (interrupted()) warn("interrupted; add --resume to go on from here");
    return publish(store, run, spec, report_, common_.out);
  }

 private:
  static void check_inputs(const PanelConfig& panel, const Inputs& inputs) {
    if (inputs.size() != 0) return;
    throw Error(fmt::format(
        "{}: there is nothing to run: [inputs] has no corpus file, grammar or shapes, and mutate "
        "is false",
        panel.file.string()));
  }

  RunInfo describe(const PanelConfig& panel, const LivePanel& live, const Inputs& inputs) const {
    // The shards of one campaign must agree on a seed without talking to each other.
    const bool sharded = shard_ && shard_->count > 1;
    return {.panel_name = panel.name,
            .spec = panel.spec,
            .panel_file = panel.file.string(),
            .members = live.members,
            .whole_panel = common_.only.empty(),
            .digest = digest_of(panel, live.members, inputs),
            .seed = seed_.value_or(sharded ? 0 : std::random_device()()),
            .shard = shard_.value_or(Shard{}),
            .guided = inputs.guided(),
            .avoided = inputs.avoided(),
            .started = std::time(nullptr),
            .sampled = !inputs.size()};
  }

  static RunId start(Store& store, const RunInfo& wanted) {
    warn(
        fmt::format("running {} implementations with seed {}", wanted.members.size(), wanted.seed));
    return add_run(store, wanted);
  }

  RunId resume(Store& store, RunId run, const RunInfo& wanted) {
    if (is_merged(store, run)) {
      throw Error(fmt::format(
          "cannot resume the run in {}: it was merged from shards. Resume each shard in its own "
          "folder, then merge again",
          common_.out.string()));
    }
    const RunInfo stored = load_run(store, run);
    if (const std::string mismatch = mismatch_of(stored, wanted); !mismatch.empty()) {
      throw Error(fmt::format("cannot resume the run in {}: {}. Leave out --resume to start anew",
                              common_.out.string(), mismatch));
    }
    if (!budget_.cases && !budget_.seconds) budget_ = load_budget(store, run);
    warn(fmt::format("resuming the run with seed {} after {} cases and {:.0f} s", stored.seed,
                     stored.cases, stored.seconds));
    if (budget_.seconds && stored.seconds >= *budget_.seconds) {
      warn("--time counts the whole run and is used up; give a longer one to go on");
    }
    return run;
  }

  std::string mismatch_of(const RunInfo& stored, const RunInfo& wanted) const {
    if (seed_ && *seed_ != stored.seed) return fmt::format("its seed is {}", stored.seed);
    if (shard_ && *shard_ != stored.shard) {
      return fmt::format("it is shard {}/{}", stored.shard.index, stored.shard.count);
    }
    if (stored.avoided != wanted.avoided) {
      std::string names;
      for (const std::string& name : stored.avoided) names += (names.empty() ? "" : ",") + name;
      return names.empty() ? "it avoids nothing" : "it needs --avoid " + names;
    }
    if (stored.digest != wanted.digest) {
      return "the implementations, the inputs or [compare] have changed since";
    }
    for (std::size_t member = 0; member < stored.members.size(); ++member) {
      const Member& before = stored.members[member];
      if (before.version == wanted.members[member].version) continue;
      warn(fmt::format("{} was version '{}' when this run began, and is now '{}'", before.name,
                       before.version, wanted.members[member].version));
    }
    return {};
  }

  CommonFlags common_;
  ReportFlags report_;
  Budget budget_;
  std::optional<std::uint64_t> seed_;
  std::optional<Shard> shard_;
  std::size_t jobs_ = usable_cores();
  std::vector<std::string> avoid_;
  bool resume_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() {
  return std::make_unique<RunCommand>();
}

}  // namespace outvote
