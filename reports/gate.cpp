#include "reports/gate.h"

#include <fmt/format.h>

namespace outvote {

FindingList Gate::failures(const Scorecard& scorecard) const {
  FindingList list;
  for (const Finding& finding : scorecard.findings) {
    if (fail_on == FailOn::never || !finding.stands()) continue;
    if (fail_on == FailOn::fresh && finding.novelty == Novelty::known) continue;
    if (team && in_team(charged(finding), scorecard.run, *team).empty()) continue;
    list.push_back(&finding);
  }
  return list;
}

std::optional<Phrase> Gate::obstacle(const Scorecard& scorecard) const {
  const RunInfo& run = scorecard.run;
  if (run.cases == 0) {
    return Phrase("the run ended before any case had been answered by the whole panel");
  }
  if (!failures(scorecard).empty()) return std::nullopt;
  if (scorecard.count(VerdictKind::inconclusive) == run.cases) {
    return Phrase("the whole run was inconclusive: no case was answered by two implementations");
  }
  // A gate on those who took no part would pass whatever their code does.
  bool took_part = !team;
  for (const Standing& standing : scorecard.ranking) {
    const Member& member = run.members[standing.member];
    if (team ? member.team != *team : fail_on == FailOn::never) continue;
    took_part |= standing.answered + standing.crashes + standing.timeouts > 0;
    if (mostly_absent(standing, run)) {
      return Phrase()
          .quote(member.name)
          .say(fmt::format(" was absent for {} of {}", grouped(standing.absent),
                           counted(run.cases, "case")));
    }
  }
  if (team && !took_part) return Phrase().quote(*team).say(" answered no case of this run");
  return std::nullopt;
}

Phrase Gate::outcome(const Scorecard& scorecard) const {
  const std::size_t count = failures(scorecard).size();
  if (const std::optional<Phrase> reason = obstacle(scorecard); reason && count == 0) {
    return Phrase("Undecided: ").append(*reason).say(".");
  }
  if (fail_on == FailOn::never) return Phrase("Passed: no finding is set to fail this run.");
  const std::string noun = fail_on == FailOn::fresh ? "new finding" : "finding";
  Phrase phrase(count == 0 ? "Passed: no " + noun : "Failed: " + counted(count, noun));
  phrase.say(count > 1 ? " stand" : " stands");
  if (!team) return phrase.say(".");
  phrase.say(" against ").quote(*team).say(".");
  const std::size_t suspicions = suspicions_of(scorecard, *team).size();
  if (suspicions == 0) return phrase;
  return phrase.say(fmt::format(" It is outvoted in {}, which this gate does not count.",
                                counted(suspicions, "unconfirmed finding")));
}

}  // namespace outvote
