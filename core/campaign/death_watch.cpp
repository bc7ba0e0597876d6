#include "core/campaign/death_watch.h"

#include <algorithm>

#include "core/model/crash.h"
#include "core/model/dissent.h"

namespace outvote {

std::vector<SuspectDeath> deaths_in(const PanelRunner& runner, const MemberList& who,
                                    std::span<const Case> cases) {
  std::vector<SuspectDeath> deaths;
  for (const std::size_t member : who) {
    for (const UnexplainedDeath& death : runner.list(member).deaths) {
      const std::size_t count = std::max(death.end_case, death.first_case + 1) - death.first_case;
      deaths.push_back({member, death, cases.subspan(death.first_case, count)});
    }
  }
  return deaths;
}

std::vector<SuspectDeath> stuck_in(const PanelRunner& runner, std::span<const Case> cases) {
  std::vector<SuspectDeath> stuck;
  for (const std::size_t member : runner.everyone()) {
    const AnswerList& list = runner.list(member);
    const std::size_t next = cases_covered(cases, list.size());
    const bool timed_out = !list.empty() && list.status(list.size() - 1) == Status::timeout;
    if (next == cases.size() || timed_out || !list.deaths.empty()) continue;
    const UnexplainedDeath death{next,
                                 next + 1,
                                 {Status::timeout, "no answer before the run ended"},
                                 UnexplainedDeath::Sequel::cut_short};
    // It may hold back the answers to several, and be stuck on any of them.
    stuck.push_back({member, death, cases.subspan(next)});
  }
  return stuck;
}

void look_again(PanelRunner& runner, const std::atomic<bool>& stop, SuspectDeath& suspect) {
  const MemberList who{suspect.member};
  runner.refresh(who);
  const BatchOptions options{.patience = retry_patience, .singly = true, .stop = &stop};
  for (std::span<const Case> left = suspect.suspects; !left.empty(); left = left.subspan(1)) {
    const bool in_time = runner.ask(left.first(1), options, who) == 1;
    const Status status = in_time ? runner.example(0).signature.status(who[0]) : Status::timeout;
    if (status == Status::absent) return;
    if (status != suspect.death.failure.status && in_time) continue;
    suspect.death.first_case += suspect.suspects.size() - left.size();
    suspect.suspects = left.first(1);
    return;
  }
  suspect.death.sequel = UnexplainedDeath::Sequel::answered;
}

std::optional<Lapse> lapse_of(const SuspectDeath& suspect, const Judge& judge,
                              std::size_t members) {
  const UnexplainedDeath& death = suspect.death;
  const bool was_retried = death.sequel == UnexplainedDeath::Sequel::answered;
  if (killed_from_outside(death.failure.view()) ||
      (was_retried && death.failure.status != Status::crash)) {
    return std::nullopt;
  }
  Lapse lapse{was_retried ? Lapse::Kind::died : Lapse::Kind::cut_short, suspect.member};
  lapse.example = {suspect.suspects.front(), 0, std::vector<Answer>(members)};
  lapse.example.answers[suspect.member] = death.failure;
  sign_anew(judge, lapse.example);
  return lapse;
}

}  // namespace outvote
