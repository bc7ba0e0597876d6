#include "oracle/baseline/build.h"

#include <fmt/core.h>

#include "core/model/dissent.h"
#include "core/model/validator.h"
#include "core/secrets/secrets.h"
#include "oracle/process/process.h"

namespace outvote {
namespace {

PanelConfig build_alone(const PanelConfig& panel, const Swap& swap) {
  PanelConfig alone = with_swap(panel, swap);
  keep_only(alone, {swap.name});
  alone.reference.reset();
  return alone;
}

std::size_t member_named(const std::string& name, const LivePanel& live) {
  const std::optional<std::size_t> member = find_member(live.members, name);
  if (!member) throw Error(fmt::format("--baseline: {} takes no part in the run", name));
  return *member;
}

}  // namespace

BaselineBuild::BaselineBuild(const Spec& spec, const LivePanel& live, const Swap& swap)
    : live_(live),
      swap_(swap),
      alone_(build_alone(spec.panel(), swap)),
      member_(member_named(swap.name, live)),
      roster_(live.roster),
      rulebook_(spec.rulebook(*live.judge, live.members)),
      validator_(triage_settings(spec.panel()).validator) {
  roster_[member_].launcher = alone_.roster.front().launcher;
  roster_[member_].coverage = alone_.roster.front().coverage;
  const auto decides_a_cause = [](const Ruling& ruling) {
    return ruling.scope == Ruling::Scope::finding &&
           (ruling.kind != Ruling::Kind::known || !ruling.answers.empty());
  };
  if (std::ranges::any_of(rulebook_.rulings(), decides_a_cause))
    by_cause_.emplace(live, spec, rulebook_);
}

Baseline BaselineBuild::described() const {
  return {member_, hide_secrets(swap_.build), alone_.members.front().version};
}

bool BaselineBuild::is_cleared(const Example& example) {
  if (validator_ && !validator_->valid(example.subject, &interrupted())) return true;
  if (!by_cause_) return false;
  const std::scoped_lock lock(mutex_);
  try {
    const Finding finding = by_cause_->decide(example);
    const Verdict& verdict = finding.vote.verdict;
    return contains(finding.excused, member_) ||
           (verdict.basis == Basis::ruling && !verdict.blames(member_) &&
            !abstains(example.signature, member_));
  } catch (const Error&) {
    if (interrupted()) return false;
    throw;
  }
}

}  // namespace outvote
