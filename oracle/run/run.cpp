#include "oracle/run/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <functional>
#include <random>
#include <vector>

#include "core/campaign/run_campaign.h"
#include "core/inputs/corpus_folder.h"
#include "core/model/dissent.h"
#include "core/model/stopwatch.h"
#include "core/store/evidence.h"
#include "core/store/examples.h"
#include "core/store/guidance.h"
#include "core/store/parts.h"
#include "oracle/baseline/comparison.h"
#include "oracle/inputs/sources.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "oracle/register/history.h"
#include "oracle/register/recheck.h"
#include "oracle/replay/reproducer.h"
#include "oracle/rulings/ruled_inputs.h"
#include "oracle/run/acceptance_watch.h"
#include "oracle/run/suspects.h"
#include "oracle/run/vector_scores.h"
#include "oracle/spec/open_run.h"
#include "oracle/spec/scoring.h"
#include "oracle/spec/spec.h"
#include "reports/write.h"

namespace outvote {
namespace {

/// The steps of a run, in their order. Each commits what it has done, and may be repeated when the
/// run is resumed. `watch` started with the command. All that it is given must outlive it.
class RunSteps {
 public:
  /// Throws an Error if a baseline or the validity check cannot start.
  RunSteps(const Spec& spec, const LivePanel& live, const Inputs& inputs,
           const RunOptions& options);

  /// Asks what is known already: the ruled inputs, the test vectors and the earlier findings.
  void open(Store& store, RunId run, const Budget& budget, const Stopwatch& watch);

  void run_cases(Store& store, RunId run, const Budget& budget, const Stopwatch& watch,
                 Progress& progress);

  /// For a gate that goes by confirmed findings: gives triage a little longer if it has left one
  /// unconfirmed or unreduced.
  void confirm_the_rest(Store& store, RunId run) const;

  /// Adds what the vote alone does not show, such as what the baselines answer.
  void close(Store& store, RunId run, const Budget& budget);

 private:
  const Spec& spec_;
  const LivePanel& live_;
  const Inputs& inputs_;
  const FailOn fail_on_;
  CampaignSettings settings_;
  AcceptanceWatch acceptance_;
  BaselineComparison baselines_;
  /// A slow answer can take a step past its share. That is not taken from the campaign.
  double overrun_ = 0;
};

// Each is a share of the time that is left when that step begins.
constexpr double share_for_rulings = 0.5;
constexpr double share_for_vectors = 0.25;
constexpr double share_for_findings = 0.25;

constexpr double seconds_to_confirm = 60;

/// Follows up the findings of a run, and stores the listings.
void store_follow_ups(const Spec& spec, const LivePanel& live, Store& store, RunId run) {
  const PanelConfig& panel = spec.panel();
  if (!has_follow_ups(panel, live)) return;
  FollowUps follow_ups = follow_ups_of(panel, live);
  const auto follow_up = [&](const Finding& core) {
    const Example& example = core.vote.example;
    if (!load_listings(store, run, example).empty()) return;
    add_listings(store, run, example, follow_ups.ask(example));
    store.commit();
  };
  for (const Finding& finding : score_run(store, run, spec).findings) {
    follow_up(finding);
    std::ranges::for_each(finding.variants, follow_up);
  }
}

void note_if_nothing_was_refused(Store& store, RunId run) {
  constexpr std::string_view sentence =
      "no implementation refused any case, so malformed input was not tested. Under [inputs], "
      "mutate = true damages a third of the generated cases, and mutate = false says that only "
      "valid ones are wanted";
  const std::vector<Tally> tallies = load_tallies(store, run);
  const auto refuses = [](const Tally& tally) {
    return has_status(tally.signature, Status::error);
  };
  remove_notice(store, run, sentence);
  if (!tallies.empty() && std::ranges::none_of(tallies, refuses)) add_notice(store, run, sentence);
  store.commit();
}

RunSteps::RunSteps(const Spec& spec, const LivePanel& live, const Inputs& inputs,
                   const RunOptions& options)
    : spec_(spec),
      live_(live),
      inputs_(inputs),
      fail_on_(options.gate.fail_on),
      settings_{.jobs = options.jobs > 0 ? options.jobs : usable_cores(),
                .interrupt = &interrupted(),
                .triage = spec.triage_settings(*live.judge, live.members),
                .repairs = repair_rules(spec.panel(), live.members)},
      acceptance_(live, spec),
      baselines_(spec, live, options.baselines) {
  settings_.favours_cases = fail_on_ == FailOn::regression;
  settings_.is_excused =
      std::bind_front(&Rulebook::excuses,
                      std::make_shared<const Rulebook>(spec.rulebook(*live.judge, live.members)));
  if (!baselines_.empty())
    settings_.make_comparers = [this] { return baselines_.make_comparers(); };
  if (acceptance_.is_needed())
    settings_.observe = std::bind_front(&AcceptanceWatch::observe, &acceptance_);
}

void RunSteps::open(Store& store, RunId run, const Budget& budget, const Stopwatch& watch) {
  const auto within = [&](double share, const std::function<void(std::optional<double>)>& step) {
    if (!budget.seconds) return step(std::nullopt);
    const double start = watch.seconds();
    const double allowed = share * std::max(0.0, *budget.seconds - (start - overrun_));
    step(allowed);
    overrun_ += std::max(0.0, watch.seconds() - start - allowed);
  };
  within(share_for_rulings,
         [&](auto seconds) { run_ruled_inputs(live_, spec_, store, run, seconds); });
  // A gate on findings does not pass without the vectors, so they come before any other case.
  within(fail_on_ == FailOn::any || fail_on_ == FailOn::fresh ? 1 : share_for_vectors,
         [&](auto seconds) { run_vectors(live_, spec_, store, run, seconds); });
  within(share_for_findings, [&](auto seconds) {
    recheck_findings(live_, spec_, inputs_.generators(), settings_.triage, store, run, seconds);
  });
}

void RunSteps::run_cases(Store& store, RunId run, const Budget& budget, const Stopwatch& watch,
                         Progress& progress) {
  CampaignSettings settings = settings_;
  settings.budget = budget;
  settings.seconds_spent = watch.seconds() - overrun_;
  baselines_.open(store, run);
  run_campaign(live_.roster, *live_.judge, inputs_, settings, store, run, progress);
}

void RunSteps::confirm_the_rest(Store& store, RunId run) const {
  const auto is_unconfirmed = [](const Finding& finding) {
    // Until it is reduced, it may be a known one.
    return (finding.confirmation.stability == Stability::unconfirmed || !finding.minimal) &&
           finding.stands();
  };
  if (interrupted() ||
      std::ranges::none_of(score_run(store, run, spec_).findings, is_unconfirmed)) {
    return;
  }
  warn("the gate goes by confirmed findings, so triage gets up to a minute more");
  continue_triage(live_.roster, *live_.judge, inputs_.generators(), settings_, seconds_to_confirm,
                  store, run, /*searches=*/false);
}

void RunSteps::close(Store& store, RunId run, const Budget& budget) {
  if (acceptance_.is_needed()) acceptance_.store_findings(settings_.triage, store, run);
  if (!interrupted()) baselines_.close(inputs_.generators(), store, run);
  if (inputs_.spares_all()) note_if_nothing_was_refused(store, run);
  store_follow_ups(spec_, live_, store, run);
  // A gate on regressions that has met none is in a hurry.
  if (settings_.favours_cases && load_changes(store, run).empty()) return;
  // Its suspects may show a finding to be a further form of an old one, and so not new.
  find_suspects(spec_.panel(), live_, inputs_, store, run,
                fail_on_ == FailOn::fresh ? std::nullopt : budget.seconds);
}

void check_inputs(const PanelConfig& panel, const Inputs& inputs) {
  if (inputs.size() != 0) return;
  throw Error(fmt::format(
      "{}: there is nothing to run: [inputs] has no corpus file, grammar or shapes, and mutate "
      "is false",
      panel.file.string()));
}

RunInfo describe_run(const PanelConfig& panel, const LivePanel& live, const Inputs& inputs,
                     const RunOptions& options) {
  // The shards of one campaign must agree on a seed without talking to each other.
  const bool sharded = options.shard && options.shard->count > 1;
  return {.panel_name = panel.name,
          .spec = panel.spec,
          .panel_file = panel.file.string(),
          .members = live.members,
          .whole_panel = panel.whole,
          .digest = digest_of(panel, live.members, inputs),
          .seed = options.seed.value_or(sharded ? 0 : std::random_device()()),
          .shard = options.shard.value_or(Shard{}),
          .guided = inputs.guided(),
          .avoided = inputs.avoided(),
          .started = std::time(nullptr),
          .sampled = !inputs.size(),
          .left_out = live.left_out};
}

RunId start_run(Store& store, const RunInfo& wanted) {
  warn(fmt::format("running {} implementations with seed {}", wanted.members.size(), wanted.seed));
  close_latest_run(store);
  return add_run(store, wanted);
}

/// Why `stored` cannot go on as the run that is wanted. Empty if it can.
std::string mismatch_of(const RunInfo& stored, const RunInfo& wanted, const RunOptions& options) {
  if (options.seed && *options.seed != stored.seed)
    return fmt::format("its seed is {}", stored.seed);
  if (options.shard && *options.shard != stored.shard) {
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

/// Gives `budget` the run's own limits, if it has none.
RunId resume_run(Store& store, RunId run, const RunInfo& wanted, const RunOptions& options,
                 Budget& budget) {
  if (is_merged(store, run)) {
    throw Error(fmt::format(
        "cannot resume the run in {}: it was merged from shards. Resume each shard in its own "
        "folder, then merge again",
        options.out.string()));
  }
  const RunInfo stored = load_run(store, run);
  if (const std::string mismatch = mismatch_of(stored, wanted, options); !mismatch.empty()) {
    throw Error(fmt::format("cannot resume the run in {}: {}. Leave out --resume to start anew",
                            options.out.string(), mismatch));
  }
  if (!budget.cases && !budget.seconds) budget = load_budget(store, run);
  warn(fmt::format("resuming the run with seed {} after {} cases and {:.0f} s", stored.seed,
                   stored.cases, stored.seconds));
  if (budget.seconds && stored.seconds >= *budget.seconds) {
    warn("--time counts the whole run and is used up; give a longer one to go on");
  }
  return run;
}

}  // namespace

void check_gate(const PanelConfig& panel, const Gate& gate, bool has_baseline) {
  if (gate.team) check_team(panel, "--fail-for", *gate.team);
  if (gate.fail_on != FailOn::regression || has_baseline) return;
  throw Error("--fail-on regression needs --baseline NAME=BUILD, the build to compare with");
}

Results run_panel(const Panel& panel, const RunOptions& options) {
  const Stopwatch watch;
  const PanelConfig& config = panel.config();
  if (options.shard && options.shard->index >= options.shard->count) {
    throw Error(fmt::format("--shard: there is no shard {}/{}; shards count from 0",
                            options.shard->index, options.shard->count));
  }
  check_gate(config, options.gate, !options.baselines.empty());
  const Inputs inputs = load_inputs(config, options.avoid);
  check_inputs(config, inputs);
  auto open = std::make_unique<OpenRun>(panel, options.out);
  open->spec.vectors().check_all();
  const Reproducer checked_before_the_run(config);
  const LivePanel live(config);
  RunSteps steps(open->spec, live, inputs, options);

  check_output_folder(options.out, live.members);
  open->store = std::make_unique<Store>(options.out, Store::Access::create);
  Store& store = *open->store;
  const RunInfo wanted = describe_run(config, live, inputs, options);
  const std::vector<RunId> earlier = load_run_ids(store);
  Budget budget = options.budget;
  const RunId run = options.resume && !earlier.empty()
                        ? resume_run(store, earlier.back(), wanted, options, budget)
                        : start_run(store, wanted);
  for (const std::string& notice : live.notices) add_notice(store, run, notice);
  // From here on, --resume alone repeats this run, however early it is killed.
  save_budget(store, run, budget);
  store.commit();

  Progress silence;
  steps.open(store, run, budget, watch);
  steps.run_cases(store, run, budget, watch,
                  options.progress != nullptr ? *options.progress : silence);
  save_corpus(options.out / "corpus", load_grown_corpus(store, run));
  if (options.gate.fail_on == FailOn::fresh) steps.confirm_the_rest(store, run);
  steps.close(store, run, budget);
  if (interrupted()) warn("interrupted; add --resume to go on from here");
  open->run = run;
  return Results(std::move(open));
}

}  // namespace outvote
