#include "core/triage/workers.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "core/triage/counted.h"

namespace outvote {
namespace {

using Task = TriageQueue::Task;

constexpr double idle_seconds = 0.02;
constexpr double least_productive_seconds = 2;
/// Once it is not productive, a worker rests so many times as long as a case took. By urgency.
constexpr std::array<double, 4> rest_factors{0, 3, 5, 20};
/// While there are causes to look for, counting gets this share of a worker's time.
constexpr double counting_share = 0.25;
/// Of the time for counting, this share goes to reducing cases that healing would have explained.
constexpr double audit_share = 0.3;
/// The effort of an examination that needed no reduction, beside 1 for one that did.
constexpr double effort_of_healing = 0.05;
/// Slow examinations count for more, so that a slow panel comes to an end too.
constexpr double effort_per_second = 4;
/// After so many urgent cases in a row with no new core, the rest are postponed, once there is no
/// time left for searching.
constexpr std::size_t most_fruitless = 300;
constexpr double least_allowance_seconds = 2;
/// Longer than the campaign takes to pass on an interrupt.
constexpr auto interrupt_delay = std::chrono::milliseconds(100);
/// Only an interrupt calls for hurry at shorter notice than this.
constexpr double short_notice_seconds = 10;
/// While the jobs run, a case that needs a member who is away is tried again after so long.
constexpr double away_seconds = 5;

}  // namespace

class TriageWorkers::Worker {
 public:
  Worker(TriageWorkers& all, std::size_t index)
      : all_(all), triage_(all.context_.triage), index_(index) {}

  /// Does one piece of work, and returns how long to rest; nothing if there was none.
  std::optional<double> step() {
    const Counted busy(all_.busy_);
    all_.give_back_deferred();
    if (const std::optional<Death> death = index_ == 0 ? triage_.take_death() : std::nullopt) {
      look_into(*death);
      return 0;
    }
    std::optional<Task> task = take();
    if (!task) return std::nullopt;
    if (task->stale) {
      screen_again(std::move(*task));
      return 0;
    }
    const bool given_up = task->urgency == Urgency::urgent && all_.fruitless_ >= most_fruitless &&
                          !all_.searching() && task->key.second != QueuedCase::Origin::corpus;
    if (given_up) {
      triage_.with_queue([&](TriageQueue& queue) { queue.postpone(*task); });
      return 0;
    }
    const bool searching = task->urgency <= Urgency::promising;
    const Counted pressed(all_.pressed_,
                          task->urgency == Urgency::urgent || (searching && all_.productive()));
    const Stopwatch watch;
    const bool audit = !searching && audit_seconds_ < audit_share * counting_seconds_;
    look_into(*task, audit);
    (searching ? search_seconds_ : counting_seconds_) += watch.seconds();
    if (audit) audit_seconds_ += watch.seconds();
    const bool others_wait = search_waits_ && all_.productive();
    return others_wait ? 0 : rest_factors[static_cast<int>(task->urgency)] * watch.seconds();
  }

 private:
  std::optional<Task> take() {
    std::vector<Urgency> urgencies = all_.urgencies(index_);
    const auto counting = std::ranges::find(urgencies, Urgency::counting);
    if (counting != urgencies.end() &&
        counting_seconds_ < counting_share * (counting_seconds_ + search_seconds_)) {
      std::rotate(urgencies.begin() + 1, counting, counting + 1);
    }
    const std::size_t cores = triage_.catalog().cores()->size();
    return triage_.with_queue([&](TriageQueue& queue) -> std::optional<Task> {
      search_waits_ = queue.count(Urgency::urgent) + queue.count(Urgency::promising) > 0;
      // Instances of its own are worth starting only for a backlog.
      const std::size_t backlog = queue.count(Urgency::urgent) + queue.count(Urgency::promising) +
                                  (all_.winding_up_ ? queue.count(Urgency::counting) / 8 : 0);
      if (index_ > 0 && !experiments_ && backlog <= 2 * index_) return std::nullopt;
      for (const Urgency urgency : urgencies) {
        if (std::optional<Task> task = queue.take(urgency, cores)) return task;
      }
      return std::nullopt;
    });
  }

  void screen_again(Task task) {
    const TriggerScreen screen = triage_.screen();
    for (QueuedCase& queued : task.cases) {
      queued.stratum.match = screen.match(queued.subject, queued.stratum.signature, queued.crashes);
      queued.screened_with = screen.size();
    }
    triage_.with_queue([&](TriageQueue& queue) { queue.refile(std::move(task)); });
  }

  void look_into(const Task& task, bool thorough) {
    const QueuedCase& queued = task.cases[0];
    Catalog& catalog = triage_.catalog();
    const std::size_t findings = catalog.findings();
    const std::shared_ptr<const Cores> known = catalog.cores();
    const Stopwatch watch;
    std::optional<Examination> result = guarded(
        [&](Experiments& experiments) { return examine(experiments, catalog, queued, thorough); });
    if (!result) return triage_.with_queue([&](TriageQueue& queue) { queue.release(task); });
    if (result->away) return put_off(task, *result->away);

    const bool new_cores = std::ranges::any_of(result->cores, [&](const CoreRef& core) {
      return std::ranges::count(*known, core) == 0 && !core->place.empty();
    });
    if (catalog.findings() > findings) all_.last_finding_ = all_.context_.clock.seconds();
    if (new_cores) {
      all_.fruitless_ = 0;
    } else if (task.urgency == Urgency::urgent && queued.origin != QueuedCase::Origin::corpus) {
      ++all_.fruitless_;
    }
    const double effort =
        (result->reduced ? 1 : effort_of_healing) + effort_per_second * watch.seconds();
    if (queued.origin != QueuedCase::Origin::triage)
      triage_.add_met(std::move(result->met), queued.seconds);
    triage_.with_queue([&](TriageQueue& queue) {
      if (result->postponed) return queue.postpone(task);
      queue.settle(task, result->explanation, effort, new_cores);
    });
  }

  /// A member may allow only one process at a time, by a lock, a port or a licence. So the case
  /// waits for the jobs to end, and then for the other workers, before it goes without.
  void put_off(const Task& task, const MemberAway& away) {
    if (last_resort_) {
      triage_.catalog().add_notice(fmt::format(
          "triage could not start or reach {}, so some divergences of its own are unconfirmed: {}",
          all_.context_.roster[away.member].member.name, away.reason));
      return triage_.with_queue([&](TriageQueue& queue) { queue.postpone(task); });
    }
    experiments_.reset();
    all_.defer(task);
    if (!all_.winding_up_) return;
    all_.first_alone_ = true;
    if (index_ > 0) return;
    while (all_.running_ > 1 && !all_.stop_)
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    last_resort_ = true;
  }

  void look_into(const Death& death) {
    guarded(
        [&](Experiments& experiments) { return examine(experiments, triage_.catalog(), death); });
  }

  /// A scheduler that ends a job signals the implementations too, which is no fault of theirs. So
  /// nothing comes of an examination that met unsteadiness just as an interrupt came.
  std::optional<Examination> guarded(const std::function<Examination(Experiments&)>& work) {
    const Context& context = all_.context_;
    if (!experiments_) {
      const auto hurry = [this] {
        return all_.context_.clock.seconds() > std::min<double>(deadline_, all_.hurry_at_);
      };
      experiments_.emplace(context.roster, context.judge, context.generators, context.settings,
                           hurry, &all_.stop_);
    }
    deadline_ = all_.deadline();
    experiments_->needs_whole_panel = !last_resort_;
    experiments_->set_dissents(triage_.dissents());
    const double hurry_before = all_.hurry_at_;
    const auto interrupted = [this, hurry_before] {
      std::this_thread::sleep_for(interrupt_delay);
      return all_.hurry_at_ != hurry_before &&
             all_.hurry_at_ < all_.context_.clock.seconds() + short_notice_seconds;
    };
    experiments_->suspect_interrupt = interrupted;
    try {
      Examination result = work(*experiments_);
      if (result.explanation.outcome != Explanation::Outcome::not_repeated || !interrupted()) {
        return result;
      }
    } catch (const TriageStopped&) {
      if (all_.stop_) return std::nullopt;
    }
    experiments_.reset();
    return std::nullopt;
  }

  TriageWorkers& all_;
  Triage& triage_;
  std::size_t index_;
  std::optional<Experiments> experiments_;  ///< Not started until something diverges.
  double deadline_ = 0;
  double search_seconds_ = 0;
  double counting_seconds_ = 0;
  double audit_seconds_ = 0;
  bool search_waits_ = false;
  bool last_resort_ = false;  ///< No other process of ours can be in a member's way.
};

TriageWorkers::TriageWorkers(Context context)
    : context_(context), started_(context_.clock.seconds()), last_finding_(started_) {}

void TriageWorkers::run(std::size_t worker) {
  const Counted running(running_);
  Worker self(*this, worker);
  while (!stop_ && (worker == 0 || !first_alone_)) {
    const bool last_look = winding_up_ && busy_ == 0;
    const std::optional<double> pause = self.step();
    if (!pause && last_look && busy_ == 0 && !give_back_deferred()) return;
    if (!pause && winding_up_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2 + worker % 3));
    } else if (pause.value_or(1) > 0) {
      rest(pause.value_or(idle_seconds));
    }
  }
}

bool TriageWorkers::productive() const {
  const double last = last_finding_;
  return context_.clock.seconds() - last <
         std::max(least_productive_seconds, (last - started_) / 4);
}

bool TriageWorkers::searching() const {
  const double now = context_.clock.seconds();
  return now < hurry_at_ && (!winding_up_ || now < search_until_);
}

std::vector<Urgency> TriageWorkers::urgencies(std::size_t worker) const {
  const double now = context_.clock.seconds();
  std::vector<Urgency> wanted{Urgency::urgent};
  if (searching() && (worker == 0 || winding_up_ || productive()))
    wanted.push_back(Urgency::promising);
  if (winding_up_ ? now < count_until_ : worker == 0) wanted.push_back(Urgency::counting);
  if (!winding_up_ && worker == 0) wanted.push_back(Urgency::routine);
  return wanted;
}

double TriageWorkers::deadline() {
  const std::size_t rivals = context_.triage.with_queue(
      [](const TriageQueue& queue) { return queue.count(Urgency::urgent); });
  const double now = context_.clock.seconds();
  // Most of the others will turn out to be mixtures, which need no time of their own.
  const double share =
      (hurry_at_ - now) / static_cast<double>(std::min<std::size_t>(1 + rivals, 4));
  return now + std::max(share, least_allowance_seconds);
}

void TriageWorkers::defer(Task task) {
  const std::scoped_lock lock(mutex_);
  if (deferred_.empty()) deferred_until_ = context_.clock.seconds() + away_seconds;
  deferred_.push_back(std::move(task));
}

bool TriageWorkers::give_back_deferred() {
  const std::scoped_lock lock(mutex_);
  if (deferred_.empty() || (!winding_up_ && context_.clock.seconds() < deferred_until_)) {
    return false;
  }
  context_.triage.with_queue([&](TriageQueue& queue) {
    for (const Task& task : std::exchange(deferred_, {})) queue.release(task);
  });
  return true;
}

void TriageWorkers::rest(double seconds) {
  std::unique_lock lock(mutex_);
  woken_.wait_for(lock, std::chrono::duration<double>(std::min(seconds, 10.0)),
                  [this] { return stop_ || winding_up_; });
}

void TriageWorkers::hurry_from(double hurry_at) {
  hurry_at_ = std::min<double>(hurry_at_, hurry_at);
}

void TriageWorkers::wind_up(double search_until, double count_until) {
  const std::scoped_lock lock(mutex_);
  search_until_ = search_until;
  count_until_ = count_until;
  winding_up_ = true;
  woken_.notify_all();
}

void TriageWorkers::halt() {
  const std::scoped_lock lock(mutex_);
  stop_ = true;
  woken_.notify_all();
}

std::size_t TriageWorkers::waiting() {
  const std::vector<Urgency> wanted = urgencies(0);
  return context_.triage.with_queue([&](const TriageQueue& queue) {
    std::size_t count = 0;
    for (const Urgency urgency : wanted) count += queue.count(urgency);
    return count;
  });
}

}  // namespace outvote
