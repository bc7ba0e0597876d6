#include "core/triage/workers.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "core/triage/leads.h"

namespace outvote {
namespace {

using Task = TriageQueue::Task;
using Origin = PendingCase::Origin;

/// After routine work, a worker rests so many times as long as it took.
constexpr double rest_factor = 10;
/// How long one piece of work may keep another waiting. A symptom's first case is listed as it is
/// after so long, and a case that needs a member who is away is tried again.
constexpr double turn_seconds = 3;
/// While other work waits, coverage and the cases that it picks get this much of that work's time.
constexpr double checking_share = 0.5;
/// Longer than the campaign takes to pass on an interrupt.
constexpr auto interrupt_delay = std::chrono::milliseconds(100);

/// Adds `step` to `count` for as long as the result lives.
auto counted_in(std::atomic<std::size_t>& count, std::size_t step = 1) {
  const auto undo = [step](std::atomic<std::size_t>* own) { *own -= step; };
  count += step;
  return std::unique_ptr<std::atomic<std::size_t>, decltype(undo)>(&count, undo);
}

}  // namespace

class TriageWorkers::Worker {
 public:
  Worker(TriageWorkers& all, std::size_t index) : all_(all), triage_(all.triage_), index_(index) {}

  /// Does one piece of work, and returns how long to rest; nothing if there was none.
  std::optional<double> step() {
    const auto busy = counted_in(all_.busy_);
    all_.give_back_deferred();
    if (const std::optional<Death> death = index_ == 0 ? triage_.take_death() : std::nullopt) {
      Examination result;
      guarded([&](Experiments& experiments) {
        examine(experiments, triage_.catalog(), *death, result);
      });
      return 0;
    }
    const bool is_late = now() > std::min<double>(confirm_by_, all_.hurry_at_);
    if (checking_seconds_ < checking_share * working_seconds_ && check_code()) return 0;
    const Stopwatch watch;
    std::optional<Task> task = is_late && !unconfirmed_.empty() ? std::nullopt : take();
    if (!task && confirm_cores()) return 0;
    if (!task) return check_code() ? std::optional(rest_factor * watch.seconds()) : std::nullopt;

    const Urgency urgency = task->urgency;
    const auto pressed = counted_in(all_.pressed_, urgency == Urgency::routine ? 0 : 1);
    double& spent = task->cases[0].runs_other_code ? checking_seconds_ : working_seconds_;
    task->to_heal ? heal(std::move(*task)) : look_into(std::move(*task));
    spent += watch.seconds();
    return urgency == Urgency::routine ? rest_factor * watch.seconds() : 0;
  }

  /// Keeps the cases whose cores it could not confirm.
  void end() {
    for (auto& [queued, result] : std::exchange(unconfirmed_, {})) postpone(std::move(queued));
  }

 private:
  double now() const { return all_.clock_.seconds(); }

  std::optional<Task> take() {
    return triage_.with_queue([&](TriageQueue& queue) -> std::optional<Task> {
      const Urgency least = all_.least_urgency(index_);
      // Instances of its own are worth starting only for a backlog.
      if (index_ > 0 && !experiments_ && queue.waiting(least) <= 2 * index_) return std::nullopt;
      return queue.take(least);
    });
  }

  /// Returns whether it had the time, and a case to check.
  bool check_code() {
    const Urgency least = all_.least_urgency(index_);
    if (index_ > 0 || least == Urgency::urgent ||
        triage_.with_queue([](TriageQueue& queue) { return queue.waiting(Urgency::urgent) > 0; }))
      return false;
    const Stopwatch watch;
    std::optional<QueuedCase> queued = all_.code_checks_.take(least == Urgency::routine);
    if (!queued) return false;
    deadline_ = std::numeric_limits<double>::infinity();
    guarded([&](Experiments& experiments) {
      if (all_.code_checks_.check(experiments, *queued)) add(std::move(*queued));
    });
    checking_seconds_ += watch.seconds();
    return true;
  }

  void give_back(Task task, const TriageQueue::Outcome& outcome) {
    triage_.with_queue([&](TriageQueue& queue) { queue.give_back(std::move(task), outcome); });
  }

  void add(QueuedCase queued) {
    triage_.with_queue([&](TriageQueue& queue) { queue.add(std::move(queued)); });
  }

  void postpone(QueuedCase queued) {
    triage_.with_queue([&](TriageQueue& queue) { queue.postpone(std::move(queued)); });
  }

  void heal(Task task) {
    Cores cures(task.cases.size());
    std::uint64_t tries = 0;
    deadline_ = std::numeric_limits<double>::infinity();
    guarded([&](Experiments& experiments) {
      // Healing is quick, and is all that explains the last cases of a run.
      const auto hurry = std::exchange(experiments.hurry, nullptr);
      const std::uint64_t before = experiments.tries();
      cures = heal_cases(experiments, triage_.catalog(), task.cases);
      tries = experiments.tries() - before;
      experiments.hurry = hurry;
    });
    const std::shared_ptr<const Reasons> reasons = triage_.catalog().reasons();
    std::vector<QueuedCase> strangers;
    for (std::size_t at = 0; at < cures.size(); ++at) {
      QueuedCase& queued = task.cases[at];
      // A telling reason keeps a fault from hiding behind another.
      if (queued.is_counted() && !std::exchange(queued.is_noted, true) &&
          !reasons->is_telling(queued.symptom))
        all_.code_checks_.note_case(queued);
      if (!cures[at]) {
        strangers.push_back(std::move(queued));
        continue;
      }
      triage_.settle(queued, Explanation::Outcome::traced, {cures[at]});
      all_.code_checks_.note_core(queued.symptom, cures[at]);
      if (queued.is_by_reason && queued.origin != Origin::asked) {
        // It is counted, but may yet give a variant.
        strangers.push_back(queued.uncounted(queued.likeness));
      } else if (queued.is_counted()) {
        spot_checks_.note(*experiments_, queued, cures[at], strangers);
      }
    }
    task.cases = std::move(strangers);
    give_back(std::move(task), {tries});
  }

  void look_into(Task task) {
    QueuedCase& queued = task.cases[0];
    const bool must_list = !task.is_explained && queued.origin != Origin::triage;
    const bool others_wait =
        triage_.with_queue([](TriageQueue& queue) { return queue.waiting(Urgency::urgent) > 0; });
    // Where cases are run in batches, listing one as it is costs much of what reducing it does.
    const bool is_batched = std::ranges::any_of(
        triage_.panel().roster, [](const RosterEntry& entry) { return entry.batch > 1; });
    deadline_ = must_list && others_wait && !queued.careful && !is_batched
                    ? now() + turn_seconds
                    : std::numeric_limits<double>::infinity();
    Examination result;
    TriageQueue::Outcome outcome;
    const bool ended = guarded([&](Experiments& experiments) {
      const std::uint64_t before = experiments.inputs();
      examine(experiments, triage_.catalog(), queued, must_list || queued.origin == Origin::asked,
              result);
      // Each costs something, even if it takes no try that counts.
      outcome.tries = experiments.inputs() - before + confirming_processes;
      if (result.outcome == Explanation::Outcome::not_repeated && experiments.suspect_interrupt())
        throw TriageStopped{};
    });
    for (const UnconfirmedCore& core : result.unconfirmed) {
      if (!ended || result.away) triage_.retract(core.record.id);
    }
    if (!ended) return give_back(std::move(task), {});
    if (result.away) return put_off(std::move(task), *result.away);

    if (!result.cores.empty()) all_.code_checks_.note_core(queued.symptom, result.cores[0]);
    outcome.new_finding = result.new_finding;
    // That one input is invalid says nothing of the next.
    if (result.outcome == Explanation::Outcome::invalid) outcome.tries = 0;
    for (QueuedCase& lead : leads_from(triage_, queued, result)) add(std::move(lead));
    QueuedCase done = std::move(queued);
    task.cases.clear();
    if (result.postponed && now() < all_.hurry_at_ && now() > deadline_) {
      // Its turn was too short for a verdict, so it gets its whole budget later.
      done.careful = true;
      task.cases.push_back(done);
    }
    if (result.unconfirmed.empty()) {
      if (task.cases.empty()) conclude(std::move(done), result);
    } else {
      // Fresh processes are dear, so while there is other work, new cores are confirmed together.
      if (unconfirmed_.empty()) confirm_by_ = now() + confirming_wait_;
      if (!task.cases.empty()) done = done.uncounted(Likeness::none);
      if (!result.cores.empty()) outcome.core = result.cores[0]->id();
      unconfirmed_.emplace_back(std::move(done), std::move(result));
    }
    give_back(std::move(task), outcome);
  }

  void conclude(QueuedCase queued, const Examination& result) {
    if (result.postponed) return postpone(std::move(queued));
    triage_.settle(queued, result.outcome, result.cores);
    if (!result.cores.empty()) settle_twins(triage_, queued, result.cores[0]);
  }

  /// Confirms all new cores in the same fresh processes. A case whose core does not repeat is
  /// examined again. Returns whether there were any.
  bool confirm_cores() {
    if (unconfirmed_.empty()) return false;
    const auto pressed = counted_in(all_.pressed_);
    std::vector<UnconfirmedCore> cores;
    for (const auto& [queued, result] : unconfirmed_) {
      cores.insert(cores.end(), result.unconfirmed.begin(), result.unconfirmed.end());
    }
    const Stopwatch watch;
    const bool ended = guarded([&](Experiments& experiments) { confirm(experiments, cores); });
    confirming_wait_ =
        std::min({rest_factor * watch.seconds(), now(), triage_.panel().settings.seconds});
    if (all_.stop_ && !ended) return false;
    auto core = cores.begin();
    for (auto& [queued, result] : std::exchange(unconfirmed_, {})) {
      bool repeats = true;
      for (std::size_t left = result.unconfirmed.size(); left > 0; --left, ++core) {
        const bool is_sure = ended && !core->failed;
        is_sure ? triage_.confirm(std::move(core->record)) : triage_.retract(core->record.id);
        repeats &= is_sure;
      }
      if (repeats) {
        conclude(std::move(queued), result);
        continue;
      }
      triage_.panel().memory.clear();
      queued.careful = true;
      add(std::move(queued));
    }
    return true;
  }

  /// A member may allow only one process at a time, by a lock, a port or a licence. So the case
  /// waits for the jobs to end, and then for the other workers, before it goes without.
  void put_off(Task task, const MemberAway& away) {
    if (last_resort_) {
      triage_.catalog().add_notice(fmt::format(
          "{} could not be started or reached in triage, so some of its divergences are "
          "unconfirmed: {}",
          triage_.panel().members[away.member].name, away.reason));
      postpone(std::move(task.cases[0]));
      task.cases.clear();
      return give_back(std::move(task), {triage_.panel().settings.tries});
    }
    experiments_.reset();
    all_.defer(std::move(task));
    if (!all_.winding_up_) return;
    all_.first_alone_ = true;
    if (index_ > 0) return;
    while (all_.running_ > 1 && !all_.stop_) std::this_thread::sleep_for(interrupt_delay / 10);
    last_resort_ = true;
  }

  /// Returns false if the work was stopped. A scheduler that ends a job signals the implementations
  /// too, which is no fault of theirs, so unsteadiness just as an interrupt comes stops it too.
  bool guarded(const std::function<void(Experiments&)>& work) {
    if (!experiments_) experiments_.emplace(triage_.panel(), &all_.stop_);
    experiments_->hurry = [this] { return now() > std::min<double>(deadline_, all_.hurry_at_); };
    experiments_->needs_whole_panel = !last_resort_;
    experiments_->dissents = triage_.dissents();
    experiments_->suspect_interrupt = [this, before = all_.hurry_at_.load()] {
      std::this_thread::sleep_for(interrupt_delay);
      return all_.hurry_at_ != before && all_.hurry_at_ < now() + 2 * turn_seconds;
    };
    try {
      work(*experiments_);
      return true;
    } catch (const TriageStopped&) {
      if (!all_.stop_) experiments_.reset();
      return false;
    }
  }

  TriageWorkers& all_;
  Triage& triage_;
  std::size_t index_;
  std::optional<Experiments> experiments_;  ///< Not started until something diverges.
  double deadline_ = std::numeric_limits<double>::infinity();
  bool last_resort_ = false;  ///< No other process of ours can be in a member's way.
  /// The cases whose new cores wait to be confirmed.
  std::vector<std::pair<QueuedCase, Examination>> unconfirmed_;
  double confirm_by_ = 0;
  double confirming_wait_ = turn_seconds / 2;
  SpotChecks spot_checks_;
  double working_seconds_ = 0;
  double checking_seconds_ = 0;
};

void TriageWorkers::run(std::size_t worker) {
  const auto running = counted_in(running_);
  Worker self(*this, worker);
  while (!stop_ && (worker == 0 || !first_alone_)) {
    const bool last_look = winding_up_ && busy_ == 0;
    const std::optional<double> pause = self.step();
    if (!pause && last_look && busy_ == 0 && !give_back_deferred()) break;
    if (!pause && winding_up_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2 + worker % 3));
    } else if (pause.value_or(1) > 0) {
      rest(pause.value_or(moment_seconds));
    }
  }
  self.end();
}

Urgency TriageWorkers::least_urgency(std::size_t worker) const {
  const double now = clock_.seconds();
  if (now >= hurry_at_ || (winding_up_ && now >= search_until_)) return Urgency::urgent;
  return (winding_up_ ? now < count_until_ : worker == 0) ? Urgency::routine : Urgency::due;
}

void TriageWorkers::defer(Task task) {
  const std::scoped_lock lock(mutex_);
  if (deferred_.empty()) deferred_until_ = clock_.seconds() + turn_seconds;
  deferred_.push_back(std::move(task));
}

bool TriageWorkers::give_back_deferred() {
  const std::scoped_lock lock(mutex_);
  if (deferred_.empty() || (!winding_up_ && clock_.seconds() < deferred_until_)) return false;
  triage_.with_queue([&](TriageQueue& queue) {
    for (Task& task : std::exchange(deferred_, {})) queue.give_back(std::move(task), {});
  });
  return true;
}

void TriageWorkers::rest(double seconds) {
  std::unique_lock lock(mutex_);
  // What has become urgent meanwhile must not wait long.
  woken_.wait_for(lock, std::chrono::duration<double>(std::min(seconds, turn_seconds)),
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
  const Urgency least = least_urgency(0);
  return triage_.with_queue([&](const TriageQueue& queue) { return queue.waiting(least); });
}

}  // namespace outvote
