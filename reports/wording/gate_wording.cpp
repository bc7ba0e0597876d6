#include "reports/wording/gate_wording.h"

#include <fmt/format.h>

#include "reports/wording/run_wording.h"

namespace outvote {

Phrase obstacle_text(const GateResult& result, const Scorecard& scorecard) {
  if (!result.obstacle) return {};
  const RunInfo& run = scorecard.run;
  const std::optional<std::string>& team = result.gate.team;
  const Standing* standing = result.obstacle->standing;
  switch (result.obstacle->kind) {
    case Obstacle::Kind::no_case:
      return Phrase("the run ended before any case had been answered by the whole panel");
    case Obstacle::Kind::all_inconclusive:
      return Phrase("the whole run was inconclusive: no case was answered by two implementations");
    case Obstacle::Kind::followers_behind:
      return Phrase(fmt::format("the followers have yet to vote on {}",
                                counted(scorecard.awaiting_followers, "divergent case")));
    case Obstacle::Kind::no_baseline:
      return Phrase("the run was not compared with a baseline")
          .say(team ? " of " : "")
          .quote(team.value_or(""));
    case Obstacle::Kind::member_absent:
      return Phrase()
          .quote(run.members[standing->member].name)
          .say(fmt::format(" was absent for {} of {}", grouped(standing->absent),
                           counted(standing->given(run), "case")));
    case Obstacle::Kind::follower_idle:
      return Phrase()
          .quote(run.members[standing->member].name)
          .say(" follows, and finished no case in the time");
    case Obstacle::Kind::team_silent:
      return Phrase().quote(team.value_or("")).say(" answered no case of this run");
  }
  return {};
}

Phrase gate_text(const GateResult& result, const Scorecard& scorecard) {
  const auto& [fail_on, team] = result.gate;
  const std::size_t count = result.failures.size();
  if (result.obstacle && count == 0) {
    return Phrase("Undecided: ").append(obstacle_text(result, scorecard)).say(".");
  }
  if (fail_on == FailOn::never) return Phrase("Passed: no finding is set to fail this run.");
  const std::string noun = fail_on == FailOn::fresh        ? "new finding"
                           : fail_on == FailOn::regression ? "regression"
                                                           : "finding";
  Phrase phrase(count == 0 ? "Passed: no " + noun : "Failed: " + counted(count, noun));
  phrase.say(count > 1 ? " stand" : " stands");
  if (team) phrase.say(" against ").quote(*team);
  phrase.say(".");
  if (!team && fail_on == FailOn::any) return phrase;
  const std::size_t suspicions =
      (team ? suspicions_of(scorecard, *team) : findings_on(scorecard, Topic::unconfirmed)).size();
  if (suspicions == 0) return phrase;
  return phrase.say(fmt::format(" {} {}, which this gate does not count.",
                                team ? "It is outvoted in" : "The run has",
                                counted(suspicions, "unconfirmed finding")));
}

}  // namespace outvote
