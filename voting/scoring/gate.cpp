#include "voting/scoring/gate.h"

#include <algorithm>

namespace outvote {
namespace {

bool fails(const Gate& gate, const Finding& finding, const RunInfo& run) {
  if (gate.fail_on == FailOn::never || !finding.stands()) return false;
  if (gate.fail_on == FailOn::any && !gate.team) return true;
  if (topic_of(finding) == Topic::unconfirmed) return false;
  const bool fresh = gate.fail_on == FailOn::fresh;
  if (fresh && !gate.team && topic_of(finding) != Topic::charge) {
    return finding.novelty != Novelty::known;
  }
  const auto counts = [&](std::size_t member) {
    return (!gate.team || run.members[member].team == *gate.team) &&
           std::ranges::count(finding.known_for, member) == 0 &&
           (!fresh || finding.novelty != Novelty::known);
  };
  if (gate.fail_on == FailOn::regression)
    return std::ranges::any_of(regressed_members(finding), counts);
  // Whoever is right, a team that means to match the reference has work to do.
  const bool is_dispute = topic_of(finding) == Topic::dispute;
  return std::ranges::any_of(is_dispute ? finding.vote.verdict.against_reference : charged(finding),
                             counts);
}

/// A gate on those who took no part would pass whatever their code does.
std::optional<Obstacle> find_missing_member(const Gate& gate, const Scorecard& scorecard) {
  const RunInfo& run = scorecard.run;
  bool took_part = !gate.team;
  for (const Standing& standing : scorecard.ranking) {
    const Member& member = run.members[standing.member];
    if (gate.team ? member.team != *gate.team : gate.fail_on == FailOn::never) continue;
    if (gate.fail_on == FailOn::regression &&
        std::ranges::count(scorecard.baselines, standing.member, &Baseline::member) == 0) {
      continue;
    }
    took_part |= standing.answered + standing.crashes + standing.timeouts > 0;
    if (mostly_absent(standing, run)) return Obstacle{Obstacle::Kind::member_absent, &standing};
    if (standing.given(run) == 0) return Obstacle{Obstacle::Kind::follower_idle, &standing};
  }
  if (!took_part) return Obstacle{Obstacle::Kind::team_silent};
  return std::nullopt;
}

std::optional<Obstacle> find_obstacle(const Gate& gate, const Scorecard& scorecard) {
  const RunInfo& run = scorecard.run;
  if (scorecard.count(VerdictKind::inconclusive) == run.cases) {
    return Obstacle{Obstacle::Kind::all_inconclusive};
  }
  // Had they voted, it would be an unconfirmed finding at least, and this gate counts those.
  if (scorecard.awaiting_followers > 0 && gate == Gate()) {
    return Obstacle{Obstacle::Kind::followers_behind};
  }
  const auto is_gated = [&](const Baseline& baseline) {
    return !gate.team || run.members[baseline.member].team == *gate.team;
  };
  if (gate.fail_on == FailOn::regression && std::ranges::none_of(scorecard.baselines, is_gated)) {
    return Obstacle{Obstacle::Kind::no_baseline};
  }
  return find_missing_member(gate, scorecard);
}

}  // namespace

GateResult apply_gate(const Gate& gate, const Scorecard& scorecard) {
  GateResult result{gate};
  for (const Finding& finding : scorecard.findings) {
    if (fails(gate, finding, scorecard.run)) result.failures.push_back(&finding);
  }
  if (scorecard.run.cases == 0) {
    result.obstacle = Obstacle{Obstacle::Kind::no_case};
  } else if (result.failures.empty()) {
    result.obstacle = find_obstacle(gate, scorecard);
  }
  return result;
}

}  // namespace outvote
