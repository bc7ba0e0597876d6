#include "reports/gate.h"

#include <fmt/format.h>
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
           (!fresh || finding.novelty_of(member) != Novelty::known);
  };
  return std::ranges::any_of(
      gate.fail_on == FailOn::regression ? regressed_members(finding) : charged(finding), counts);
}

}  // namespace

FindingList Gate::failures(const Scorecard& scorecard) const {
  FindingList list;
  for (const Finding& finding : scorecard.findings) {
    if (fails(*this, finding, scorecard.run)) list.push_back(&finding);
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
  // Had they voted, it would be an unconfirmed finding at least, and this gate counts those.
  if (scorecard.awaiting_followers > 0 && fail_on == FailOn::any && !team) {
    return Phrase(fmt::format("the followers have yet to vote on {}",
                              counted(scorecard.awaiting_followers, "divergent case")));
  }
  const auto is_gated = [&](const Baseline& baseline) {
    return !team || run.members[baseline.member].team == *team;
  };
  if (fail_on == FailOn::regression && std::ranges::none_of(scorecard.baselines, is_gated)) {
    return Phrase("the run was not compared with a baseline")
        .say(team ? " of " : "")
        .quote(team.value_or(""));
  }
  // A gate on those who took no part would pass whatever their code does.
  bool took_part = !team;
  for (const Standing& standing : scorecard.ranking) {
    const Member& member = run.members[standing.member];
    if (team ? member.team != *team : fail_on == FailOn::never) continue;
    if (fail_on == FailOn::regression &&
        std::ranges::count(scorecard.baselines, standing.member, &Baseline::member) == 0) {
      continue;
    }
    took_part |= standing.answered + standing.crashes + standing.timeouts > 0;
    if (mostly_absent(standing, run)) {
      return Phrase()
          .quote(member.name)
          .say(fmt::format(" was absent for {} of {}", grouped(standing.absent),
                           counted(standing.given(run), "case")));
    }
    if (standing.given(run) == 0) {
      return Phrase().quote(member.name).say(" follows, and finished no case in the time");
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
