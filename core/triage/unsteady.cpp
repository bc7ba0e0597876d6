#include "core/triage/unsteady.h"

#include "core/model/dissent.h"
#include "core/triage/flaky.h"
#include "core/triage/stateful.h"

namespace outvote {
namespace {

/// A case that spoils its own next run shows it within this many.
constexpr std::size_t self_repeats = 16;

/// One that `member` agrees with in fresh processes, but did not when the case was met.
std::optional<std::size_t> changed_witness(const Signature& met, const Signature& fresh,
                                           std::size_t member) {
  for (const std::size_t other : participants(met)) {
    if (other != member && together(fresh, member, other) && answered(met.status(other)) &&
        !together(met, member, other)) {
      return other;
    }
  }
  return std::nullopt;
}

}  // namespace

MemberList changed_between(const Signature& before, const Signature& after) {
  const MemberList then = dissenters(before);
  const MemberList now = dissenters(after);
  MemberList changed;
  std::ranges::set_symmetric_difference(then, now, std::back_inserter(changed));
  std::erase_if(changed, [&](std::size_t member) {
    return abstains(before, member) || abstains(after, member);
  });
  return changed;
}

Cores UnsteadySearch::find(const MemberList& changed, const MemberList& among) {
  Cores found;
  for (const std::size_t member : changed) {
    if (CoreRef known = known_fault_of(member)) found.push_back(std::move(known));
  }
  if (!found.empty() && found.size() == changed.size()) return found;

  const Signature& met = queued_.stratum.signature;
  const MemberList cast = cast_of(met);
  experiments_.refresh(united(cast, changed));
  fresh_ = experiments_.ask(queued_.subject, experiments_.everyone(), retry_patience);
  MemberList seen;
  for (const CoreRef& core : found) seen = united(seen, core->inconsistent);
  const auto search = [&](std::size_t member) {
    if (contains(seen, member) || !contains(among, member)) return;
    seen = united(seen, {member});
    std::optional<Cause> cause = look_into(member);
    if (!cause) return;
    if (experiments_.suspect_interrupt && experiments_.suspect_interrupt()) throw TriageStopped{};
    cause->first_seen = queued_.seconds;
    if (CoreRef core = catalog_.admit(std::move(*cause))) found.push_back(std::move(core));
  };
  for (const std::size_t member : changed.empty() ? dissenters(met) : changed) search(member);
  // The culprit may be in the largest camp, if that is small or the member has left it now.
  const bool small_camp = cast.size() == participants(met).size();
  for (const std::size_t member :
       united(dissenters(met), small_camp ? cast : dissenters(fresh_->signature))) {
    if (found.empty()) search(member);
  }
  return found;
}

CoreRef UnsteadySearch::known_fault_of(std::size_t member) const {
  const std::shared_ptr<const Cores> cores = catalog_.cores();
  for (const CoreRef& core : *cores) {
    if (!contains(core->inconsistent, member)) continue;
    const auto* text = std::get_if<TextPattern>(&core->pattern.form);
    const auto* needed = std::get_if<RulePattern>(&core->pattern.form);
    if (text != nullptr && text->match(queued_.subject.input) == Match::firm) return core;
    if (needed != nullptr &&
        std::ranges::includes(experiments_.describe(queued_.subject).rules, needed->rules)) {
      return core;
    }
  }
  return nullptr;
}

std::optional<Cause> UnsteadySearch::look_into(std::size_t member) {
  const std::optional<std::size_t> witness =
      changed_witness(queued_.stratum.signature, fresh_->signature, member);
  std::optional<Cause> cause = witness ? explain_change(member, *witness) : std::nullopt;
  if (!cause) cause = examine_flaky(experiments_, queued_.subject, member, true, witness);
  if (!cause && witness)
    cause = examine_flaky(experiments_, queued_.subject, member, false, witness);
  return cause;
}

std::optional<Cause> UnsteadySearch::explain_change(std::size_t member, std::size_t witness) {
  const Case& subject = queued_.subject;
  // Between two members, it is the one whose own answer changes that is at fault.
  const auto first_change = [&](const std::vector<Case>& cases, std::size_t from) {
    experiments_.refresh({member});
    const Transcript fresh = experiments_.transcripts({&subject, 1}, {member})[0][0];
    experiments_.refresh({member});
    const std::vector<Transcript> runs = experiments_.transcripts(cases, {member})[0];
    const auto same = [&](const Transcript& run) { return experiments_.same(run, fresh); };
    return static_cast<std::size_t>(std::find_if_not(runs.begin() + from, runs.end(), same) -
                                    runs.begin());
  };
  std::vector<Case> replay = history_;
  replay.push_back(subject);
  for (auto [cases, from] : {std::pair(replay, history_.size()),
                             std::pair(std::vector(self_repeats, subject), std::size_t{0})}) {
    const std::size_t changed = first_change(cases, from);
    if (changed == cases.size()) continue;
    cases.resize(changed);
    if (auto found = examine_stateful(experiments_, cases, subject, member, witness)) return found;
  }
  experiments_.refresh({member});
  return std::nullopt;
}

}  // namespace outvote
