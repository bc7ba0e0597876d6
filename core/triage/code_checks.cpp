#include "core/triage/code_checks.h"

#include <algorithm>

#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/triage/examine.h"
#include "core/triage/near_misses.h"

namespace outvote {
namespace {

/// So many cases of a symptom show a fault that causes one in a hundred of them.
constexpr std::size_t sample_size = 1024;
/// A branch that one case takes is likely an accident of that case.
constexpr std::size_t cases_for_a_trial = 2;
/// A branch has another trial each time that its cases have grown so many times.
constexpr std::size_t growth_between_trials = 3;

}  // namespace

void CodeChecks::note_case(const QueuedCase& queued) {
  const Symptom& symptom = queued.symptom;
  // Coverage ends with a crash, and a sequence has none that its last input explains.
  if (std::ranges::none_of(roster_, [](auto& entry) { return entry.coverage != nullptr; }) ||
      !symptom.outvoted || !answered(symptom.own) || queued.example->subject.is_sequence())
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
  backlogs_[symptom].cores.insert(record.smallest.subject.input);
}

std::optional<QueuedCase> CodeChecks::take(bool all) {
  const std::scoped_lock lock(waiting_mutex_);
  const auto rank = [](const auto& entry) {
    const Backlog& backlog = entry.second;
    return backlog.cases.empty() || backlog.cores.empty() ? SIZE_MAX : backlog.checked;
  };
  const auto next = std::ranges::min_element(backlogs_, {}, rank);
  if (next == backlogs_.end() || rank(*next) >= (all ? SIZE_MAX : sample_size)) return std::nullopt;
  Backlog& backlog = next->second;
  QueuedCase queued = std::move(backlog.cases.front());
  backlog.cases.pop_front();
  bytes_ -= queued.bytes();
  ++backlog.checked;
  return queued;
}

bool CodeChecks::check(Experiments& experiments, QueuedCase& queued) {
  // `abs(gamma(0))` takes branches that `gamma(0)` does not, but its innermost part is what counts.
  if (experiments.tree_of(queued.example->subject).is_typed()) return false;
  const MemberList informants = informants_on(queued);
  const Branches due = due_for_trial(informants, queued);
  if (due.empty()) return false;
  const Split split = split_of(experiments, *queued.example, pair_for(experiments, queued));
  const Branches lost = lost_by_cures(experiments, split, informants, due);
  queued.thorough = queued.runs_other_code = true;
  queued.keeps = [this, informants, lost](const InputTree& candidate) {
    return std::ranges::includes(taken_by(informants, candidate.subject().input), lost);
  };
  return !lost.empty();
}

CodeChecks::Branches CodeChecks::lost_by_cures(Experiments& experiments, const Split& split,
                                               const MemberList& informants, Branches branches) {
  experiments.renew_budget();
  std::vector<Branches> cures;
  for (const Bytes& cure : some_inputs_of(cures_near(experiments, split), most_examples))
    cures.push_back(taken_by(informants, cure));
  std::erase(cures, Branches());
  std::erase_if(branches, [&](const auto& branch) {
    const auto keeps = [&](const Branches& cure) { return cure.contains(branch); };
    return cures.empty() || 2 * std::ranges::count_if(cures, keeps) > std::ssize(cures);
  });
  return branches;
}

CodeChecks::Branches CodeChecks::due_for_trial(const MemberList& informants,
                                               const QueuedCase& queued) {
  Survey& survey = surveys_[queued.symptom];
  const std::set<Bytes> cores = [&] {
    const std::scoped_lock lock(waiting_mutex_);
    return backlogs_.at(queued.symptom).cores;
  }();
  for (const Bytes& core : cores) {
    for (const std::size_t member : informants) {
      if (survey.cores.emplace(member, core).second)
        survey.of_cores.merge(taken_by({member}, core));
    }
  }
  Branches others = taken_by(informants, queued.example->subject.input);
  bool is_due = false;
  std::erase_if(others, [&](const auto& branch) {
    if (survey.of_cores.contains(branch)) return true;
    Survey::Count& count = survey.others[branch];
    if (++count.cases < cases_for_a_trial) return true;
    is_due |= count.cases >= count.next_trial;
    return false;
  });
  if (!is_due) return {};
  for (const auto& branch : others)
    survey.others[branch].next_trial = growth_between_trials * survey.others[branch].cases;
  return others;
}

MemberList CodeChecks::informants_on(const QueuedCase& queued) {
  const Example& example = *queued.example;
  const auto gives = [&](std::size_t member) {
    return gives_coverage(member, example.subject.input);
  };
  MemberList informants;
  if (gives(queued.symptom.member)) informants.push_back(queued.symptom.member);
  MemberList majority = std::ranges::max(camps_of(example.signature), {}, &MemberList::size);
  std::erase(majority, queued.symptom.member);
  const auto witness = std::ranges::find_if(majority, gives);
  if (witness != majority.end()) informants.push_back(*witness);
  return informants;
}

bool CodeChecks::gives_coverage(std::size_t member, BytesView input) {
  const std::scoped_lock lock(asking_mutex_);
  const auto [place, is_first] = coverage_.try_emplace(member);
  try {
    if (is_first && roster_[member].coverage)
      place->second.emplace(*roster_[member].coverage, input, stop_);
  } catch (const LaunchError&) {
    // The search for suspects starts it again, and tells of the failure.
    return false;
  }
  return place->second.has_value();
}

CodeChecks::Branches CodeChecks::taken_by(const MemberList& informants, BytesView input) {
  const std::scoped_lock lock(asking_mutex_);
  Branches branches;
  for (const std::size_t member : informants) {
    Coverage& coverage = *coverage_.at(member);
    for (const std::optional<Taken>& taken : coverage.take({&input, 1})) {
      for (const std::uint32_t branch : taken.value_or(Taken())) {
        if (!coverage.function_of(branch).is_adapters)
          branches.emplace_hint(branches.end(), member, branch);
      }
    }
  }
  return branches;
}

}  // namespace outvote
