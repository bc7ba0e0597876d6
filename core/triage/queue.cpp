#include "core/triage/queue.h"

#include <algorithm>
#include <cmath>

#include "core/model/dissent.h"
#include "core/store/queues.h"

namespace outvote {
namespace {

using Origin = PendingCase::Origin;

// Each array of three has a value for each Match of a bucket: none, loose and firm.

/// The most cases that a bucket keeps. A fast campaign can end before the first cause is known, so
/// many that fit no trigger are kept: a rare cause is then still there once the cases of the common
/// one have been screened out.
constexpr std::array<std::size_t, 3> most_entries{4096, 512, 64};
constexpr std::size_t most_entries_from_triage = 2;
/// When all entries take this much memory, a bucket may keep only one; at twice this, none.
constexpr std::array<std::size_t, 3> crowded_bytes{12 << 20, 8 << 20, 4 << 20};
/// About the memory of a bucket without its entries.
constexpr std::size_t bucket_bytes = 256;
/// How many entries `take` looks through: for stale ones, and for the shortest.
constexpr std::size_t screened_at_once = 128;
constexpr std::size_t compared_for_size = 64;

// Effort is counted in reductions that take no time; a slow one counts for more (workers.cpp).

/// After so much effort with no new core, the search of a bucket for causes ends. One that matches
/// a known trigger firmly is not searched at all.
constexpr std::array<double, 3> search_effort{64, 48, 0};
/// What a postponed case costs its bucket: two in a row end the search.
constexpr double effort_of_postponing = search_effort[0] / 2;
/// After so much effort in all, the examined cases of a bucket stand well enough for the rest.
constexpr double enough_effort = 32;
/// Steered cases are most of the divergent ones, but the ranking rests on the others.
constexpr double steered_weight = 1.0 / 16;

// What moves a bucket that is being searched back or forward, in units of effort.

/// A split with few dissenters is likeliest to have a single cause, which then explains others.
constexpr double delay_per_dissenter = 0.5;
/// For a loose match, and twice for a firm one: the cause may well be known already.
constexpr double delay_per_match = 2;
/// For cases that triage's own experiments made, which no count includes.
constexpr double delay_if_from_triage = 4;
/// Each time that the waiting cases double, since a common cause explains the most.
constexpr double advance_per_doubling = 0.5;
/// For a crash that no trigger fits, until one like it has been examined.
constexpr double advance_if_unseen_crash = 8;

std::size_t bytes_of(const QueuedCase& queued) {
  const Case& subject = queued.subject;
  return sizeof(QueuedCase) + queued.stratum.signature.bytes().size() + subject.choices.size() +
         subject.input.size() * (subject.is_sequence() ? 2 : 1);
}

std::size_t match_index(const Stratum& stratum) {
  return static_cast<std::size_t>(stratum.match);
}

}  // namespace

TriageQueue::TriageQueue(Store& store, RunId run) {
  std::map<Stratum, std::uint64_t> waiting = load_waiting(store, run);
  for (auto& [row, pending] : load_pending(store, run)) {
    std::uint64_t& left = waiting[pending.stratum];
    const std::uint64_t weight = pending.origin != Origin::triage && left > 0 ? 1 : 0;
    left -= weight;
    insert({{std::move(pending)}, 0, row}, weight);
  }
  for (const auto& [stratum, cases] : waiting) pass_over(stratum, cases);
  for (const Trace& trace : load_traces(store, run)) {
    const auto bucket = buckets_.find({trace.stratum, Origin::campaign});
    if (bucket == buckets_.end()) continue;
    bucket->second.examined += trace.examined;
    bucket->second.effort += static_cast<double>(trace.examined);
    update(bucket->first);
  }
  unsaved_waiting_.clear();
}

std::size_t TriageQueue::room(const Key& key) const {
  const auto& [stratum, origin] = key;
  if (origin == Origin::corpus) return SIZE_MAX;
  const auto bucket = buckets_.find(key);
  const std::size_t held = bucket == buckets_.end() ? 0 : bucket->second.entries.size();
  const std::size_t used = bytes_ + bucket_bytes * buckets_.size();
  const std::size_t crowded = crowded_bytes[match_index(stratum)];
  std::size_t most =
      origin == Origin::triage ? most_entries_from_triage : most_entries[match_index(stratum)];
  if (used > crowded) most = used > 2 * crowded ? 0 : 1;
  return most - std::min(most, held);
}

void TriageQueue::add(QueuedCase queued) {
  const std::uint64_t weight = queued.origin == Origin::triage ? 0 : 1;
  if (room({queued.stratum, queued.origin}) == 0) return pass_over(queued.stratum, weight);
  insert({std::move(queued)}, weight);
}

void TriageQueue::pass_over(const Stratum& stratum, std::uint64_t cases) {
  const Key key{stratum, Origin::campaign};
  if (cases == 0) return;
  if (!buckets_.contains(key) && room(key) == 0) {
    unsaved_waiting_[stratum] += static_cast<std::int64_t>(cases);
    return;
  }
  count_waiting(key, static_cast<std::int64_t>(cases));
  update(key);
}

void TriageQueue::count_waiting(const Key& key, std::int64_t change) {
  buckets_[key].waiting += change;
  if (change != 0) unsaved_waiting_[key.first] += change;
}

void TriageQueue::insert(Entry entry, std::uint64_t weight) {
  const Key key{entry.queued.stratum, entry.queued.origin};
  bytes_ += bytes_of(entry.queued);
  entry.serial = ++serial_;
  if (entry.row == 0) unsaved_.insert(key);
  buckets_[key].entries.push_back(std::move(entry));
  count_waiting(key, static_cast<std::int64_t>(weight));
  update(key);
}

std::pair<TriageQueue::Entry, std::uint64_t> TriageQueue::extract(const Key& key,
                                                                  std::uint64_t serial) {
  Bucket& bucket = buckets_.at(key);
  const std::uint64_t weight = bucket.waiting / bucket.entries.size();
  const auto found = std::ranges::lower_bound(bucket.entries, serial, {}, &Entry::serial);
  Entry entry = std::move(*found);
  bucket.entries.erase(found);
  bytes_ -= bytes_of(entry.queued);
  count_waiting(key, -static_cast<std::int64_t>(weight));
  if (entry.row != 0) removed_rows_.push_back(std::exchange(entry.row, 0));
  return {std::move(entry), weight};
}

/// Gives a bucket's urgency, and its score within that urgency. The lowest score is taken first.
///
/// Say 1,023 unsteered cases wait in which one member dissents, and no trigger fits them. The
/// bucket is urgent, and scores 0.5 for the dissenter less 5 for ten doublings, so it goes before
/// one with a single case and three dissenters, at 1.5 less 0.5. Once a case has been examined it
/// is only promising, and every examination that gives no new core adds to its score, so that other
/// buckets get their turn. At last its search ends, and it is examined only to make counts surer.
std::pair<Urgency, double> TriageQueue::rank_of(const Key& key, const Bucket& bucket) {
  const auto& [stratum, origin] = key;
  const double waiting =
      static_cast<double>(bucket.waiting) * (stratum.steered ? steered_weight : 1);
  if (origin != Origin::corpus && bucket.effort_since_find >= search_effort[match_index(stratum)]) {
    // First comes the bucket in which the most cases wait for the least work done.
    return {bucket.effort < enough_effort ? Urgency::counting : Urgency::routine,
            -waiting / (1 + bucket.effort + static_cast<double>(bucket.examined))};
  }
  const bool unseen = stratum.match == Match::none && bucket.examined == 0;
  const bool unseen_crash = unseen && has_status(stratum.signature, Status::crash);
  const double delay =
      delay_per_dissenter * static_cast<double>(dissenters(stratum.signature).size()) +
      delay_per_match * static_cast<double>(match_index(stratum)) -
      advance_per_doubling * std::log2(1 + waiting) - (unseen_crash ? advance_if_unseen_crash : 0) +
      (origin == Origin::triage ? delay_if_from_triage : 0);
  // A bucket whose cores are slow to find, as a crash's are, must not keep quick ones waiting.
  const double effort_per_find = bucket.effort / (1 + static_cast<double>(bucket.finds));
  const bool urgent = origin == Origin::corpus || (origin == Origin::campaign && unseen);
  return {urgent ? Urgency::urgent : Urgency::promising,
          bucket.effort_since_find + effort_per_find + delay};
}

void TriageQueue::update(const Key& key) {
  const auto found = buckets_.find(key);
  Bucket& bucket = found->second;
  if (bucket.rank) {
    ranked_[static_cast<int>(bucket.rank->first)].erase({bucket.rank->second, &found->first});
    bucket.rank.reset();
  }
  if (bucket.held) return;
  if (bucket.entries.size() > bucket.postponed) {
    bucket.rank = rank_of(key, bucket);
    ranked_[static_cast<int>(bucket.rank->first)].emplace(bucket.rank->second, &found->first);
  } else if (bucket.entries.empty() && bucket.waiting == 0 && bucket.examined == 0) {
    buckets_.erase(found);
  }
}

std::optional<TriageQueue::Task> TriageQueue::take(Urgency urgency, std::size_t cores) {
  const auto& ranked = ranked_[static_cast<int>(urgency)];
  if (ranked.empty()) return std::nullopt;
  Task task{*ranked.begin()->second, urgency};
  Bucket& bucket = buckets_.at(task.key);
  const auto is_stale = [&](const Entry& entry) {
    return task.key.first.match != Match::firm && entry.queued.screened_with != cores;
  };
  // A short case is quick to reduce, but always taking the shortest would skew the counts.
  const bool by_size = urgency <= Urgency::promising && bucket.examined % 2 == 0;
  const Entry* best = nullptr;
  std::size_t seen = 0;
  for (const Entry& entry : bucket.entries) {
    if (entry.postponed) continue;
    if (is_stale(entry)) {
      task.cases.push_back(entry.queued);
      task.serials.push_back(entry.serial);
    } else if (best == nullptr ||
               (by_size && entry.queued.subject.input.size() < best->queued.subject.input.size())) {
      best = &entry;
    }
    if (++seen >= (task.cases.empty() ? compared_for_size : screened_at_once)) break;
  }
  task.stale = !task.cases.empty();
  if (best != nullptr && !task.stale) {
    task.cases = {best->queued};
    task.serials = {best->serial};
  }
  bucket.held = true;
  update(task.key);
  return task;
}

void TriageQueue::refile(Task task) {
  for (std::size_t index = 0; index < task.cases.size(); ++index) {
    QueuedCase& queued = task.cases[index];
    if (queued.stratum == task.key.first) {
      std::ranges::lower_bound(buckets_.at(task.key).entries, task.serials[index], {},
                               &Entry::serial)
          ->queued.screened_with = queued.screened_with;
      continue;
    }
    const std::uint64_t weight = extract(task.key, task.serials[index]).second;
    if (queued.origin == Origin::triage && queued.stratum.match == Match::firm) continue;
    if (room({queued.stratum, queued.origin}) > 0) {
      insert({std::move(queued)}, weight);
    } else {
      pass_over(queued.stratum, weight);
    }
  }
  release(task);
}

void TriageQueue::settle(const Task& task, const Explanation& explanation, double effort,
                         bool new_cores) {
  const Stratum& stratum = task.key.first;
  if (const std::uint64_t weight = extract(task.key, task.serials[0]).second; weight > 0) {
    Trace& trace = unsaved_traces_.try_emplace({stratum, explanation}, Trace{stratum, explanation})
                       .first->second;
    ++trace.examined;
    trace.cases += weight;
  }
  Bucket& bucket = buckets_.at(task.key);
  ++bucket.examined;
  // That one input is invalid says nothing of the next.
  if (explanation.outcome == Explanation::Outcome::invalid) return release(task);
  bucket.effort += effort;
  if (new_cores) ++bucket.finds;
  bucket.effort_since_find = new_cores ? 0 : bucket.effort_since_find + effort;
  release(task);
}

void TriageQueue::postpone(const Task& task) {
  Bucket& bucket = buckets_.at(task.key);
  std::ranges::lower_bound(bucket.entries, task.serials[0], {}, &Entry::serial)->postponed = true;
  ++bucket.postponed;
  ++bucket.examined;
  bucket.effort_since_find += effort_of_postponing;
  bucket.effort += effort_of_postponing;
  release(task);
}

void TriageQueue::release(const Task& task) {
  buckets_.at(task.key).held = false;
  update(task.key);
}

void TriageQueue::save(Store& store, RunId run) {
  for (const std::int64_t row : std::exchange(removed_rows_, {})) remove_pending(store, row);
  for (const Key& key : std::exchange(unsaved_, {})) {
    const auto bucket = buckets_.find(key);
    if (bucket == buckets_.end()) continue;
    for (Entry& entry : bucket->second.entries) {
      if (entry.row == 0) entry.row = add_pending(store, run, entry.queued);
    }
  }
  for (const auto& [stratum, change] : std::exchange(unsaved_waiting_, {})) {
    add_waiting(store, run, stratum, change);
  }
  for (const auto& [key, trace] : std::exchange(unsaved_traces_, {})) add_trace(store, run, trace);
}

}  // namespace outvote
