#include "core/triage/code_checks.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/model/error.h"

namespace outvote {
namespace {

/// So many cases of a symptom show a fault that causes one in a hundred of them.
constexpr std::size_t sample_size = 1024;
/// The other neighbours may owe their symptom to another fault.
constexpr double most_neighbours = 0.75;

/// In ascending order, and without the adapter's own.
std::vector<std::uint32_t> functions_in(const Coverage& coverage, const Taken& taken) {
  std::set<std::uint32_t> functions;
  for (const std::uint32_t branch : taken) {
    if (!coverage.function_of(branch).is_adapters)
      functions.insert(coverage.branches()[branch].function);
  }
  return {functions.begin(), functions.end()};
}

std::optional<Taken> taken_by(Coverage& coverage, BytesView input) {
  std::vector<std::optional<Taken>> taken = coverage.take({&input, 1});
  return taken.empty() ? std::nullopt : std::move(taken[0]);
}

}  // namespace

void CodeChecks::note_case(const QueuedCase& queued) {
  const Symptom& symptom = queued.symptom;
  // Coverage ends with a crash, and a sequence has none that its last input explains.
  if (!roster_[symptom.member].coverage || !symptom.outvoted || !answered(symptom.own) ||
      queued.example->subject.is_sequence())
    return;
  const std::scoped_lock lock(waiting_mutex_);
  Backlog& backlog = backlogs_[symptom];
  const bool is_of_sample = backlog.checked + backlog.cases.size() < sample_size;
  if (bytes_ > most_bytes_kept / (is_of_sample ? 1 : 4)) return;
  bytes_ += backlog.cases.emplace_back(queued.uncounted(Likeness::none)).bytes();
}

void CodeChecks::note_core(const Symptom& symptom, const CoreRef& core) {
  const CoreRecord& record = core->record;
  if (record.owner != symptom.member || !record.minimal ||
      !record.confirmation.inconsistent.empty())
    return;
  const std::scoped_lock lock(waiting_mutex_);
  Cores& cores = backlogs_[symptom].cores;
  if (std::ranges::count(cores, core->id(), &KnownCore::id) == 0) cores.push_back(core);
}

bool CodeChecks::check(bool all, std::vector<QueuedCase>& picked) {
  const std::unique_lock asking(asking_mutex_, std::try_to_lock);
  if (!asking) return false;
  std::unique_lock waiting(waiting_mutex_);
  const auto rank = [](const auto& entry) {
    const Backlog& backlog = entry.second;
    return backlog.cases.empty() || backlog.cores.empty() ? SIZE_MAX : backlog.checked;
  };
  const auto next = std::ranges::min_element(backlogs_, {}, rank);
  if (next == backlogs_.end() || rank(*next) >= (all ? SIZE_MAX : sample_size)) return false;
  Backlog& backlog = next->second;
  QueuedCase queued = std::move(backlog.cases.front());
  backlog.cases.pop_front();
  bytes_ -= queued.bytes();
  ++backlog.checked;
  const Cores cores = backlog.cores;
  waiting.unlock();
  if (std::optional<QueuedCase> one = pick(backlog, cores, std::move(queued)))
    picked.push_back(std::move(*one));
  return true;
}

std::optional<QueuedCase> CodeChecks::pick(Backlog& backlog, const Cores& cores,
                                           QueuedCase queued) {
  const Bytes& input = queued.example->subject.input;
  Coverage* coverage = coverage_of(queued.symptom.member, input);
  const std::optional<Taken> taken =
      coverage != nullptr ? taken_by(*coverage, input) : std::nullopt;
  if (!taken) return std::nullopt;
  const Functions entered = functions_in(*coverage, *taken);
  queued.thorough = queued.runs_other_code = true;
  Functions fewest;
  std::set<std::uint32_t> avoided;
  for (const CoreRef& core : cores) {
    const Functions& needed = needed_by(*coverage, core->record);
    Functions lacking;
    std::ranges::set_difference(needed, entered, std::back_inserter(lacking));
    if (lacking.empty()) {
      bool is_new = false;
      for (const std::uint32_t branch : *taken) {
        is_new |= std::ranges::binary_search(needed, coverage->branches()[branch].function) &&
                  ++backlog.picks[branch] <= least_samples;
      }
      queued.like = nullptr;
      return is_new && is_about_values(queued.symptom) ? std::optional(queued) : std::nullopt;
    }
    avoided.insert(lacking.begin(), lacking.end());
    if (queued.like && lacking.size() >= fewest.size()) continue;
    queued.like = core;
    fewest = std::move(lacking);
  }
  queued.stays_apart = [this, coverage, avoided = std::move(avoided)](const Case& candidate) {
    const std::scoped_lock lock(asking_mutex_);
    const std::optional<Taken> now = taken_by(*coverage, candidate.input);
    return now && std::ranges::none_of(functions_in(*coverage, *now), [&](std::uint32_t function) {
             return avoided.contains(function);
           });
  };
  Strays& strays = backlog.strays[fewest];
  if (!strays.shortest || input.size() < strays.shortest->example->subject.input.size())
    strays.shortest = std::move(queued);
  ++strays.cases;
  const bool is_due = strays.cases > 1 && std::has_single_bit(strays.cases);
  return is_due ? std::exchange(strays.shortest, std::nullopt) : std::nullopt;
}

Coverage* CodeChecks::coverage_of(std::size_t member, BytesView input) {
  const auto [place, is_first] = coverage_.try_emplace(member);
  std::optional<Coverage>& coverage = place->second;
  try {
    if (is_first) coverage.emplace(roster_[member].coverage->launch(&stop_), stop_);
  } catch (const LaunchError&) {
    // The search for suspects starts it again, and tells of the failure.
    return nullptr;
  }
  if (is_first && !taken_by(*coverage, input)) coverage.reset();
  return coverage ? &*coverage : nullptr;
}

const CodeChecks::Functions& CodeChecks::needed_by(Coverage& coverage, const CoreRecord& core) {
  const auto [known, is_new] = needed_.try_emplace(core.id);
  Functions& needed = known->second;
  if (!is_new) return needed;
  needed =
      functions_in(coverage, taken_by(coverage, core.smallest.subject.input).value_or(Taken()));
  const std::vector<Bytes>& failing = core.neighbourhood.failing;
  std::map<std::uint32_t, double> entries;
  for (const auto& taken : coverage.take(std::vector<BytesView>(failing.begin(), failing.end()))) {
    for (const std::uint32_t function : functions_in(coverage, taken.value_or(Taken())))
      ++entries[function];
  }
  std::erase_if(needed, [&](std::uint32_t function) {
    return entries[function] < most_neighbours * static_cast<double>(failing.size());
  });
  return needed;
}

}  // namespace outvote
