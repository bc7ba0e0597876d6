#include "core/triage/queue.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/model/dissent.h"
#include "core/store/examples.h"
#include "core/store/queues.h"
#include "core/triage/settings.h"

namespace outvote {
namespace {

using Origin = PendingCase::Origin;

/// What a symptom earns each time that its cases double: about five reductions.
constexpr std::uint64_t tries_per_doubling = 4000;
/// The most cases that a symptom keeps. A fast campaign can end before the first cause is known, so
/// many are kept: a rare cause is then still there once the cases of a common one are healed.
constexpr std::size_t most_cases_kept = 4096;
constexpr std::size_t most_healed_at_once = 256;

/// An experiment met it, and it is like no known core so far.
bool is_lead(const QueuedCase& queued) {
  return queued.origin == Origin::triage && queued.likeness == Likeness::none;
}

/// However many tries its symptom has had. Those that coverage picks have a share of time of their
/// own.
bool goes_first(const QueuedCase& queued) {
  return queued.is_needed() || queued.runs_other_code;
}

/// One with aliases is a core that was listed as it was, and whoever goes on is to reduce it.
bool must_be_stored(const QueuedCase& queued) {
  return queued.is_needed() || !queued.aliases.empty();
}

}  // namespace

std::size_t QueuedCase::bytes() const {
  std::size_t sum = sizeof *this + 2 * example->subject.input.size();
  for (const Answer& answer : example->answers)
    sum += sizeof answer + answer.value.size() + answer.log.size();
  return sum + example->subject.choices.size();
}

void TriageQueue::load(Store& store, RunId run, std::span<const SymptomTally> symptoms) {
  for (const SymptomTally& counted : symptoms) {
    Bucket& bucket = buckets_[counted.symptom];
    bucket.cases += counted.tally.cases;
    bucket.has_sample = true;
  }
  for (const Trace& trace : load_traces(store, run)) {
    if (trace.explanation.cores.empty()) continue;
    note_core(buckets_[trace.symptom], trace.explanation.cores[0]);
    buckets_[trace.symptom].traced += trace.examined;
  }
  for (auto& [row, pending] : load_pending(store, run)) {
    ++buckets_[pending.symptom].stored;
    // A core that was listed as it was goes before any search for further ones.
    if (!pending.aliases.empty() && pending.origin == Origin::triage)
      pending.origin = Origin::asked;
    insert({std::move(pending), {}, 0, row}, false);
  }
}

void TriageQueue::count(const SymptomTally& counted) {
  const auto& [symptom, tally] = counted;
  buckets_[symptom].cases += tally.cases;
  Tally& sum = unsaved_tallies_[{symptom, tally.signature}];
  sum = {tally.signature, sum.cases + tally.cases, sum.steered + tally.steered};
}

void TriageQueue::add(QueuedCase queued) {
  Bucket& bucket = buckets_[queued.symptom];
  // A sample can become an unconfirmed finding, so it needs the followers' vote too.
  if (queued.is_counted() && !bucket.has_sample && unasked_in(queued.example->signature).empty()) {
    bucket.has_sample = true;
    unsaved_samples_.push_back({queued.symptom, *queued.example, queued.seconds});
  }
  const bool is_full = is_lead(queued) ? bucket.leads >= most_examples
                       : bytes_ > most_bytes_kept
                           ? bucket.unhealed.size() + bucket.strangers.size() >= most_examples
                           : bucket.unhealed.size() >= most_cases_kept;
  if (is_full && !queued.is_needed() && !queued.thorough && !queued.careful) return;
  const bool is_stranger = queued.thorough || queued.careful;
  insert(std::move(queued), is_stranger);
}

void TriageQueue::insert(QueuedCase queued, bool is_stranger) {
  Bucket& bucket = buckets_[queued.symptom];
  bytes_ += queued.bytes();
  bucket.needed += goes_first(queued) ? 1 : 0;
  bucket.leads += is_lead(queued) ? 1 : 0;
  if (queued.row == 0 && (must_be_stored(queued) || bucket.stored < most_examples))
    unsaved_.insert(queued.symptom);
  if (is_stranger) {
    bucket.strangers.push_back(std::move(queued));
  } else {
    bucket.unhealed.push_back(std::move(queued));
  }
}

std::optional<Urgency> TriageQueue::urgency_of(const Bucket& bucket) {
  if (bucket.held || (bucket.unhealed.empty() && bucket.strangers.empty())) return std::nullopt;
  const bool has_tries_left = bucket.tries < tries_per_doubling * std::bit_width(bucket.cases + 1);
  if (bucket.needed > 0 || (bucket.traced == 0 && bucket.cases > 0 && has_tries_left))
    return Urgency::urgent;
  return has_tries_left ? Urgency::due : Urgency::routine;
}

std::size_t TriageQueue::waiting(Urgency least) const {
  return std::ranges::count_if(buckets_, [&](const auto& entry) {
    const std::optional<Urgency> urgency = urgency_of(entry.second);
    return urgency && *urgency <= least;
  });
}

std::optional<TriageQueue::Task> TriageQueue::take(Urgency least) {
  const auto rank = [](const auto& entry) {
    const auto& [symptom, bucket] = entry;
    const std::optional<Urgency> urgency = urgency_of(bucket);
    // A symptom whose cases are unlike its known cores has more to give.
    const std::uint64_t doubt =
        bucket.cases * bucket.in_doubt / (bucket.in_doubt + bucket.traced + 1);
    return std::tuple(!urgency, urgency, bucket.tries / (std::bit_width(bucket.cases + 1) + doubt),
                      symptom.own != Status::crash, ~bucket.cases);
  };
  const auto best = std::ranges::min_element(buckets_, {}, rank);
  const std::optional<Urgency> urgency =
      best == buckets_.end() ? std::nullopt : urgency_of(best->second);
  if (!urgency || *urgency > least) return std::nullopt;

  Bucket& bucket = best->second;
  Task task{best->first, *urgency, {}, !bucket.unhealed.empty(), !bucket.cores.empty()};
  // Healing is cheap, so it goes first, unless there is no core of this symptom to heal with.
  if (!task.is_explained && !bucket.strangers.empty()) task.to_heal = false;
  if (task.to_heal) {
    const std::size_t count =
        std::min({bucket.unhealed.size(), most_healed_at_once, most_examples + bucket.traced});
    const auto end = bucket.unhealed.begin() + static_cast<std::ptrdiff_t>(count);
    task.cases.assign(std::move_iterator(bucket.unhealed.begin()), std::move_iterator(end));
    bucket.unhealed.erase(bucket.unhealed.begin(), end);
  } else {
    // A short case is quick to reduce, and is likely to have a single cause.
    const auto next = std::ranges::min_element(bucket.strangers, {}, [](const QueuedCase& one) {
      return std::tuple(!goes_first(one), one.likeness, !one.in_doubt,
                        one.example->subject.input.size());
    });
    task.cases.push_back(std::move(*next));
    bucket.strangers.erase(next);
  }
  for (QueuedCase& queued : task.cases) withdraw(queued);
  bucket.held = true;
  return task;
}

std::vector<QueuedCase> TriageQueue::take_if(
    const Symptom& symptom, const std::function<bool(const QueuedCase&)>& is_wanted) {
  std::vector<QueuedCase>& strangers = buckets_.at(symptom).strangers;
  const auto wanted = std::ranges::stable_partition(strangers, std::not_fn(is_wanted));
  std::vector<QueuedCase> taken(std::move_iterator(wanted.begin()),
                                std::move_iterator(wanted.end()));
  strangers.erase(wanted.begin(), wanted.end());
  for (QueuedCase& queued : taken) withdraw(queued);
  return taken;
}

void TriageQueue::note_core(Bucket& bucket, const std::string& id) {
  if (!bucket.cores.insert(id).second) return;
  const auto healable = std::ranges::stable_partition(
      bucket.strangers, [](const QueuedCase& one) { return one.thorough || one.careful; });
  std::ranges::move(healable, std::back_inserter(bucket.unhealed));
  bucket.strangers.erase(healable.begin(), healable.end());
}

void TriageQueue::withdraw(QueuedCase& queued) {
  Bucket& bucket = buckets_.at(queued.symptom);
  set_in_doubt(queued, false);
  bytes_ -= queued.bytes();
  bucket.needed -= goes_first(queued) ? 1 : 0;
  bucket.leads -= is_lead(queued) ? 1 : 0;
}

void TriageQueue::give_back(Task task, const Outcome& outcome) {
  Bucket& bucket = buckets_.at(task.symptom);
  bucket.held = false;
  bucket.tries = outcome.new_finding ? 0 : bucket.tries + outcome.tries;
  if (!outcome.core.empty()) note_core(bucket, outcome.core);
  for (QueuedCase& queued : task.cases) {
    set_in_doubt(queued, queued.likeness == Likeness::none);
    // Those that are like no known core are worth the room.
    const std::size_t room = most_cases_kept / (4 << static_cast<int>(queued.likeness));
    if (goes_first(queued) || bucket.strangers.size() < room) {
      insert(std::move(queued), true);
    } else {
      forget(queued);
    }
  }
}

void TriageQueue::forget(const QueuedCase& queued) {
  if (queued.row == 0) return;
  removed_rows_.push_back(queued.row);
  --buckets_.at(queued.symptom).stored;
  unsaved_.insert(queued.symptom);
}

void TriageQueue::set_in_doubt(QueuedCase& queued, bool in_doubt) {
  if (!queued.is_counted() || std::exchange(queued.in_doubt, in_doubt) == in_doubt) return;
  std::uint64_t& cases = unsaved_traces_[{queued.symptom, {Explanation::Outcome::unexplained}}];
  std::uint64_t& own = buckets_.at(queued.symptom).in_doubt;
  in_doubt ? ++cases : --cases;
  in_doubt ? ++own : --own;
}

void TriageQueue::settle(const QueuedCase& queued, const Explanation& explanation) {
  forget(queued);
  if (!queued.is_counted()) return;
  ++unsaved_traces_[{queued.symptom, explanation}];
  if (explanation.cores.empty()) return;
  Bucket& bucket = buckets_.at(queued.symptom);
  note_core(bucket, explanation.cores[0]);
  ++bucket.traced;
}

void TriageQueue::postpone(QueuedCase queued) {
  if (queued.row == 0 && queued.origin != Origin::triage) postponed_.push_back(std::move(queued));
}

void TriageQueue::save(Store& store, RunId run) {
  for (const std::int64_t row : std::exchange(removed_rows_, {})) remove_pending(store, row);
  for (const QueuedCase& queued : std::exchange(postponed_, {})) add_pending(store, run, queued);
  for (const Symptom& symptom : std::exchange(unsaved_, {})) {
    Bucket& bucket = buckets_.at(symptom);
    const auto keep = [&](QueuedCase& queued) {
      const bool has_room = bucket.stored < most_examples && queued.origin != Origin::triage;
      if (queued.row != 0 || !(must_be_stored(queued) || has_room)) return;
      queued.row = add_pending(store, run, queued);
      ++bucket.stored;
    };
    std::ranges::for_each(bucket.strangers, keep);
    std::ranges::for_each(bucket.unhealed, keep);
  }
  for (const Sample& sample : std::exchange(unsaved_samples_, {})) add_sample(store, run, sample);
  for (const auto& [key, tally] : std::exchange(unsaved_tallies_, {}))
    add_symptom(store, run, {key.first, tally});
  for (const auto& [key, cases] : std::exchange(unsaved_traces_, {})) {
    add_trace(store, run, {key.first, key.second, cases, cases});
  }
}

}  // namespace outvote
