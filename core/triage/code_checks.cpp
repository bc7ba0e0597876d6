#include "core/triage/code_checks.h"

#include <algorithm>

#include "core/model/error.h"

namespace outvote {
namespace {

/// So many cases of a core show a fault that causes one in fifty of them, 99 times in 100.
constexpr std::size_t sample_size = 256;
constexpr std::size_t checked_at_once = 16;
/// The other neighbours may owe their symptom to another fault.
constexpr double most_neighbours = 0.75;

bool is_variant_of(const KnownCore& one, const KnownCore& other) {
  return std::ranges::count(one.record.cured_with, other.id()) > 0;
}

}  // namespace

void CodeChecks::note(const QueuedCase& queued, const CoreRef& core) {
  const CoreRecord& record = core->record;
  // Coverage ends with a crash, and an unsteady fault does not follow from its input alone.
  if (record.owner != queued.symptom.member || !roster_[*record.owner].coverage ||
      !record.minimal || !answered(queued.symptom.own) || queued.example->subject.is_sequence() ||
      !record.confirmation.inconsistent.empty())
    return;
  const std::scoped_lock lock(waiting_mutex_);
  Backlog& backlog = backlogs_.try_emplace(core->id(), core).first->second;
  const bool is_of_sample = backlog.checked + backlog.cases.size() < sample_size;
  if (bytes_ > most_bytes_kept / (is_of_sample ? 1 : 4)) return;
  bytes_ += queued.bytes();
  backlog.cases.push_back(queued.uncounted(Likeness::none));
}

bool CodeChecks::check(bool all, std::vector<QueuedCase>& strays) {
  const std::unique_lock asking(asking_mutex_, std::try_to_lock);
  if (!asking) return false;
  std::unique_lock waiting(waiting_mutex_);
  const auto next = std::ranges::min_element(backlogs_, {}, [](const auto& entry) {
    return std::pair(entry.second.cases.empty(), entry.second.checked);
  });
  if (next == backlogs_.end() || next->second.cases.empty()) return false;
  Backlog& backlog = next->second;
  if (!all && backlog.checked >= sample_size) return false;
  std::vector<BytesView> inputs;
  for (std::size_t at = 0; at < std::min(backlog.cases.size(), checked_at_once); ++at)
    inputs.emplace_back(backlog.cases[at].example->subject.input);
  waiting.unlock();

  std::size_t done = 0;
  Functions avoided;
  const std::size_t member = *backlog.core->record.owner;
  for (const std::optional<Functions>& entered : entered_by(member, inputs)) {
    ++done;
    if (entered) avoided = missed(*backlog.core, *entered);
    if (avoided.empty()) continue;
    // The first that lacks these may hold a known fault, so those that go elsewhere get a turn too.
    bool is_new = backlog.avoided.insert(avoided).second;
    for (const std::uint32_t function : *entered)
      is_new |= ++strays_in_[{member, function}] <= least_samples;
    if (is_new) break;
    avoided.clear();
  }

  waiting.lock();
  if (!avoided.empty())
    strays.push_back(stray(backlog.cases[done - 1], backlog.core, std::move(avoided)));
  backlog.checked += done;
  for (; done > 0; --done, backlog.cases.pop_front()) bytes_ -= backlog.cases.front().bytes();
  return true;
}

QueuedCase CodeChecks::stray(QueuedCase queued, const CoreRef& core, Functions avoided) {
  queued.thorough = true;
  queued.like = core;
  queued.stays_apart = [this, member = *core->record.owner,
                        avoided = std::move(avoided)](const Case& candidate) {
    const std::scoped_lock lock(asking_mutex_);
    const std::optional<Functions> entered = entered_by(member, {candidate.input})[0];
    return entered && std::ranges::find_first_of(*entered, avoided) == entered->end();
  };
  return queued;
}

std::vector<std::optional<CodeChecks::Functions>> CodeChecks::entered_by(
    std::size_t member, const std::vector<BytesView>& inputs) {
  std::vector<std::optional<Functions>> entered(inputs.size());
  const auto [place, is_first] = coverage_.try_emplace(member);
  std::optional<Coverage>& coverage = place->second;
  try {
    if (is_first) coverage.emplace(roster_[member].coverage->launch(&stop_), stop_);
  } catch (const LaunchError&) {
    // The search for suspects starts it again, and tells of the failure.
    return entered;
  }
  if (!coverage) return entered;
  auto functions = entered.begin();
  for (const std::optional<Taken>& taken : coverage->take(inputs))
    *functions++ = taken ? std::optional(coverage->functions_in(*taken)) : std::nullopt;
  if (coverage->branches().empty()) coverage.reset();
  return entered;
}

const CodeChecks::Functions& CodeChecks::needed_by(const CoreRecord& core) {
  const auto [known, is_new] = needed_.try_emplace(core.id);
  Functions& needed = known->second;
  if (!is_new) return needed;
  std::vector<BytesView> inputs{core.smallest.subject.input};
  inputs.insert(inputs.end(), core.neighbourhood.failing.begin(), core.neighbourhood.failing.end());
  const std::vector<std::optional<Functions>> entered = entered_by(*core.owner, inputs);
  needed = entered[0].value_or(Functions());
  std::erase_if(needed, [&](std::uint32_t function) {
    const auto enters = [&](const auto& one) {
      return one && std::ranges::binary_search(*one, function);
    };
    return static_cast<double>(std::ranges::count_if(entered, enters)) <
           most_neighbours * static_cast<double>(entered.size());
  });
  return needed;
}

CodeChecks::Functions CodeChecks::missed(const KnownCore& core, const Functions& entered) {
  std::set<std::uint32_t> lacking;
  const std::shared_ptr<const Cores> cores = catalog_.cores();
  for (const CoreRef& other : *cores) {
    if (other->id() != core.id() && !is_variant_of(*other, core) && !is_variant_of(core, *other))
      continue;
    const Functions& needed = needed_by(other->record);
    if (std::ranges::includes(entered, needed)) return {};
    std::ranges::set_difference(needed, entered, std::inserter(lacking, lacking.end()));
  }
  return {lacking.begin(), lacking.end()};
}

}  // namespace outvote
