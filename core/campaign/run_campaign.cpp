#include "core/campaign/run_campaign.h"

#include <algorithm>
#include <future>
#include <thread>

#include "core/campaign/job.h"
#include "core/triage/workers.h"

namespace outvote {
namespace {

constexpr auto tick = std::chrono::milliseconds(50);
constexpr double least_seconds_worked = 0.05;
constexpr double least_seconds_lent = 0.5;
constexpr double checkpoint_seconds = 0.5;
/// Bounds the results that wait in memory behind a job that is stuck.
constexpr std::uint64_t most_cases_ahead = 1 << 19;

// Triage goes on after the last case. Its grace is a share of --time, within these bounds.
constexpr double grace_share = 0.1;
constexpr double least_grace_seconds = 3;
constexpr double most_grace_seconds = 60;
/// Where the cases are favoured, triage gets only this part of it.
constexpr double short_grace_share = 0.25;
/// The first part of a grace goes to reducing, and the rest to confirming.
constexpr double reducing_share = 0.6;
/// The followers' sample, and with --time all their cases, end after this part of a grace.
constexpr double following_share = 0.3;
/// There is one job for the followers beside so many others.
constexpr std::size_t jobs_per_follower_job = 4;
/// With no --time to bound it.
constexpr double longest_triage_seconds = 600;
constexpr double least_searching_seconds = 30;

/// How many cases this shard has in all.
std::optional<std::uint64_t> shard_size(const Inputs& inputs, const Budget& budget, Shard shard) {
  std::optional<std::uint64_t> total = inputs.size();
  if (budget.cases) total = std::min(*budget.cases, total.value_or(*budget.cases));
  if (!total) return std::nullopt;
  return *total / shard.count + (*total % shard.count > shard.index ? 1 : 0);
}

double grace_after(double seconds) {
  return std::clamp(grace_share * seconds, least_grace_seconds, most_grace_seconds);
}

class Campaign {
 public:
  Campaign(const Roster& roster, const Judge& judge, const Inputs& inputs,
           const CampaignSettings& settings, Store& store, RunId run, Progress& progress)
      : settings_(settings),
        info_(load_run(store, run)),
        end_(shard_size(inputs, settings.budget, info_.shard)),
        clock_(info_.seconds + settings.seconds_spent),
        guidance_(inputs, settings.triage, !settings.make_comparers, settings.jobs, store, run),
        triage_(roster, judge, inputs.generators(), settings.triage),
        backlog_(store, run),
        sequencer_(store, run, {guidance_, triage_, backlog_}, followers_of(roster), progress),
        schedule_({info_.cases, end_, most_cases_ahead}),
        context_{roster, judge,      inputs,  settings, info_,
                 clock_, sequencer_, triage_, backlog_, last_call_},
        workers_(triage_, clock_) {
    triage_.load(store, run);
    if (const std::optional<double> limit = settings.budget.seconds) {
      const double end = std::max(*limit, clock_.seconds());
      end_triage(end, grace_after(*limit) * (settings.favours_cases ? short_grace_share : 1));
      last_call_at_ = end + grace_after(*limit);
    }
  }

  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;
  ~Campaign() {
    abandon();
    last_call_ = true;
    workers_.halt();
  }

  void run() {
    const double started = clock_.seconds();
    for (std::size_t job = 0; job < settings_.jobs; ++job) {
      start(triaging_, [this, job] { run_triage(job); });
    }
    for (std::size_t job = 0; job < settings_.jobs && !out_of_time(); ++job) {
      start(jobs_, [this, job] {
        Stopwatch batch;
        run_job(context_, schedule_, guidance_, stop_, [&] {
          // The first rounds are tiny, and to wait after each would take up a short run.
          if (batch.seconds() < least_seconds_worked) return;
          yield_to_triage(job, batch.seconds());
          batch = Stopwatch();
        });
      });
    }
    const bool has_followers = !followers_of(context_.roster).empty();
    for (std::size_t job = 0; has_followers && job < settings_.jobs; job += jobs_per_follower_job) {
      start(follower_jobs_, [this] { run_follower_job(context_, stop_following_); });
    }
    await(jobs_);
    sequencer_.submit_unrecorded();
    const bool finished = out_of_time() || (end_ && sequencer_.position() >= *end_);
    const double cases_done_at = clock_.seconds();
    cases_done_at_ = cases_done_at;
    backlog_.close();
    await(follower_jobs_);
    sequencer_.note_backlog();

    const double now = clock_.seconds();
    if (!settings_.budget.seconds) end_triage(now + longest_triage_seconds, most_grace_seconds);
    workers_.wind_up(now + std::max(least_searching_seconds, (now - started) / 2),
                     now + std::max(least_grace_seconds, grace_share * (now - started)));
    await(triaging_);
    sequencer_.checkpoint(cases_done_at, finished);
    sequencer_.announce(snapshot(), &Progress::ended);
  }

 private:
  void await(std::vector<std::future<void>>& threads) {
    for (std::future<void>& thread : threads) {
      while (thread.wait_for(tick) != std::future_status::ready) supervise();
    }
    for (std::future<void>& thread : threads) thread.get();
  }

  void start(std::vector<std::future<void>>& threads, std::function<void()> work) {
    threads.push_back(std::async(std::launch::async, [this, work = std::move(work)] {
      try {
        work();
      } catch (...) {
        abandon();
        throw;
      }
    }));
  }

  /// Triage waits on one small batch after another, and gets little done on saturated cores. So
  /// a job lends most of its time to each worker that has a cause to find. The first does only
  /// while more symptoms wait for their first finding than there are workers.
  void yield_to_triage(std::size_t job, double batch_seconds) {
    if (settings_.favours_cases) return;
    const auto needed = [&] {
      const auto urgent = [](const TriageQueue& queue) { return queue.waiting(Urgency::urgent); };
      return job > 0 ? job <= workers_.pressed()
                     : workers_.pressed() > 0 && triage_.with_queue(urgent) > settings_.jobs;
    };
    const double lent = std::max(least_seconds_lent, 2 * batch_seconds) / (job > 0 ? 1 : 2);
    for (const Stopwatch watch; needed() && !stop_ && watch.seconds() < lent;)
      std::this_thread::sleep_for(tick);
  }

  void run_triage(std::size_t job) {
    try {
      workers_.run(job);
    } catch (...) {
      workers_.halt();
      throw;
    }
  }

  /// Triage ends no later than `grace` after `time`.
  void end_triage(double time, double grace) {
    workers_.hurry_from(time + reducing_share * grace);
    triage_end_ = std::min(triage_end_, time + grace);
  }

  void supervise() {
    const bool interrupted = settings_.interrupt != nullptr && *settings_.interrupt;
    if (interrupted) end_triage(clock_.seconds(), least_grace_seconds);
    if (interrupted) abandon();
    if (out_of_time()) halt();
    if (stop_ && !cases_done_at_) sequencer_.submit_unrecorded();
    hurry_followers();
    if (clock_.seconds() >= triage_end_) workers_.halt();
    if (interrupted || clock_.seconds() >= last_call_at_) last_call_ = true;
    sequencer_.announce(snapshot(), &Progress::advanced);
    if (clock_.seconds() < next_checkpoint_) return;
    sequencer_.checkpoint(cases_done_at_.value_or(clock_.seconds()), false);
    next_checkpoint_ = clock_.seconds() + checkpoint_seconds;
  }

  void hurry_followers() {
    if (!cases_done_at_) return;
    const double grace = following_share * grace_after(*cases_done_at_);
    if (clock_.seconds() >= *cases_done_at_ + grace) backlog_.drop_sample();
    const std::optional<double> limit = settings_.budget.seconds;
    if (limit && clock_.seconds() >= std::max(*limit, *cases_done_at_) + grace) abandon();
  }

  /// Ends the followers' jobs as well as the others.
  void abandon() {
    halt();
    stop_following_ = true;
  }

  void halt() {
    stop_ = true;
    schedule_.close();
  }

  bool out_of_time() const {
    return settings_.budget.seconds && clock_.seconds() >= *settings_.budget.seconds;
  }

  Snapshot snapshot() {
    return {.seconds = clock_.seconds(),
            .case_budget = end_,
            .time_budget = settings_.budget.seconds,
            .triage_left = cases_done_at_ ? std::optional(workers_.waiting() + backlog_.left())
                                          : std::nullopt};
  }

  const CampaignSettings& settings_;
  const RunInfo info_;
  const std::optional<std::uint64_t> end_;
  const Stopwatch clock_;
  Guidance guidance_;
  Triage triage_;
  Backlog backlog_;
  ResultSequencer sequencer_;
  Schedule schedule_;
  std::atomic<bool> stop_ = false;
  std::atomic<bool> stop_following_ = false;
  std::atomic<bool> last_call_ = false;
  const JobContext context_;
  TriageWorkers workers_;
  double triage_end_ = std::numeric_limits<double>::infinity();
  double last_call_at_ = std::numeric_limits<double>::infinity();
  /// The run's time ends here: that of triage afterwards would make it look slow, and as if
  /// it had long stopped finding anything.
  std::optional<double> cases_done_at_;
  double next_checkpoint_ = 0;
  /// Last, since destroying these waits for threads that use all of the above.
  std::vector<std::future<void>> jobs_;
  std::vector<std::future<void>> follower_jobs_;
  std::vector<std::future<void>> triaging_;
};

}  // namespace

void run_campaign(const Roster& roster, const Judge& judge, const Inputs& inputs,
                  const CampaignSettings& settings, Store& store, RunId run, Progress& progress) {
  save_budget(store, run, settings.budget);
  store.commit();
  Campaign(roster, judge, inputs, settings, store, run, progress).run();
}

void continue_triage(const Roster& roster, const Judge& judge, const Generators& generators,
                     const CampaignSettings& settings, double seconds, Store& store, RunId run,
                     bool searches) {
  const Stopwatch clock;
  Triage triage(roster, judge, generators, settings.triage);
  triage.load(store, run);
  TriageWorkers workers(triage, clock);
  workers.hurry_from(seconds - std::min(least_grace_seconds, seconds / 2));
  workers.wind_up(searches ? seconds : 0, std::max(least_grace_seconds, grace_share * seconds));
  std::vector<std::future<void>> threads;
  threads.reserve(settings.jobs);
  for (std::size_t job = 0; job < settings.jobs; ++job) {
    threads.push_back(std::async(std::launch::async, [&workers, job] { workers.run(job); }));
  }
  for (std::future<void>& thread : threads) {
    while (thread.wait_for(tick) != std::future_status::ready) {
      const bool interrupted = settings.interrupt != nullptr && *settings.interrupt;
      if (interrupted) workers.hurry_from(clock.seconds());
      if (interrupted || clock.seconds() >= seconds) workers.halt();
      triage.save(store, run);
      store.commit();
    }
  }
  for (std::future<void>& thread : threads) thread.get();
  triage.save(store, run);
  store.commit();
}

}  // namespace outvote
