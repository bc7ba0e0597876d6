#include "oracle/replay/replayer.h"

#include <algorithm>
#include <cmath>

#include "core/execution/rerun.h"
#include "core/model/dissent.h"
#include "oracle/process/process.h"
#include "voting/register/fix_evidence.h"

namespace outvote {
namespace {

using Outcome = Replay::Outcome;

bool took_part(const Answer& answer) {
  return answered(answer.status) || failed(answer.status);
}

/// Holds the answers of today's panel against a stored finding.
class Comparison {
 public:
  Comparison(const StoredFinding& stored, const LivePanel& live)
      : stored_(stored), finding_(stored.finding), live_(live), judge_(*live.judge) {}

  /// `first` is the first try, by which a flaky one is judged if there is no right answer.
  Outcome outcome(const Example& now, const Example& first, const MemberList& suspects) const {
    if (!finding_.implementation) return question_outcome(now, suspects);
    const std::vector<Answer> right = right_answers_today(now);
    std::vector<Outcome> outcomes;
    for (const std::size_t member : suspects) {
      const bool by_itself =
          right.empty() && finding_.flaky() && answered(first.answers[member].status);
      outcomes.push_back(member_outcome(member, now.answers[member],
                                        by_itself ? std::vector{first.answers[member]} : right));
    }
    const auto any = [&](Outcome outcome) { return std::ranges::count(outcomes, outcome) > 0; };
    if (any(Outcome::changed)) return Outcome::changed;
    if (any(Outcome::still_there))
      return any(Outcome::fixed) ? Outcome::changed : Outcome::still_there;
    if (any(Outcome::unchecked) || outcomes.empty()) return Outcome::unchecked;
    return any(Outcome::withdrawn) ? Outcome::withdrawn : Outcome::fixed;
  }

  /// Those that were right and are wrong now.
  MemberList newly_wrong(const Example& now) const {
    const std::vector<Answer> right = right_answers_today(now);
    MemberList wrong;
    for (std::size_t member = 0; member < now.answers.size() && !right.empty(); ++member) {
      const std::optional<std::size_t> former = former_index(member);
      const Answer& answer = now.answers[member];
      const bool was_right = former && !finding_.vote.verdict.blames(*former) &&
                             answered(finding_.vote.example.answers[*former].status);
      if (was_right && took_part(answer) && !meets_any(judge_, right, answer.view())) {
        wrong.push_back(member);
      }
    }
    return wrong;
  }

 private:
  std::optional<std::size_t> former_index(std::size_t member) const {
    return find_member(stored_.members, live_.members[member].name);
  }

  /// `member` must have been in the stored run.
  bool is_as_before(std::size_t member, const Answer& now) const {
    const Answer& before = finding_.vote.example.answers[former_index(member).value_or(0)];
    return same_but_for_masks(judge_, before.view(), now.view());
  }

  /// A ruling's; or what the winners say today, if they still agree; or what they said then.
  std::vector<Answer> right_answers_today(const Example& now) const {
    const Verdict& verdict = finding_.vote.verdict;
    if (verdict.ruled() || !verdict.winner) return right_answers(finding_);
    std::optional<Answer> today;
    for (const std::string& name : stored_.names(verdict.camps[*verdict.winner].members)) {
      const std::optional<std::size_t> member = find_member(live_.members, name);
      if (!member || !answered(now.answers[*member].status) ||
          (today && !judge_.same(today->view(), now.answers[*member].view()))) {
        return right_answers(finding_);
      }
      today = now.answers[*member];
    }
    return {today.value_or(Answer{})};
  }

  Outcome member_outcome(std::size_t member, const Answer& now,
                         const std::vector<Answer>& right) const {
    if (!took_part(now)) return Outcome::unchecked;
    if (meets_any(judge_, right, now.view())) {
      if (judge_.partial(now.view())) return Outcome::unchecked;
      return !finding_.flaky() && is_as_before(member, now) ? Outcome::withdrawn : Outcome::fixed;
    }
    // A flaky fault may show as a crash one time and as a wrong value the next.
    return finding_.flaky() || is_as_before(member, now) ? Outcome::still_there : Outcome::changed;
  }

  Outcome question_outcome(const Example& now, const MemberList& suspects) const {
    bool all_there = suspects.size() == suspects_of(stored_).size();
    bool as_before = true;
    for (const std::size_t member : suspects) {
      const Answer& answer = now.answers[member];
      all_there &= took_part(answer);
      as_before &= !took_part(answer) || is_as_before(member, answer);
    }
    const VerdictKind kind = judge_.decide(now.signature).kind;
    if (now.signature.divergent()) return as_before ? Outcome::still_there : Outcome::changed;
    if (!all_there || kind != VerdictKind::agree) return Outcome::unchecked;
    return as_before ? Outcome::withdrawn : Outcome::fixed;
  }

  const StoredFinding& stored_;
  const Finding& finding_;
  const LivePanel& live_;
  const Judge& judge_;
};

}  // namespace

std::vector<std::string> suspects_of(const StoredFinding& stored) {
  const Vote& vote = stored.finding.vote;
  if (stored.finding.implementation) return stored.names({*stored.finding.implementation});
  MemberList involved;
  for (std::size_t member = 0; member < stored.members.size(); ++member) {
    if (took_part(vote.example.answers[member])) involved.push_back(member);
  }
  return stored.names(involved);
}

Replay Replayer::replay(const StoredFinding& stored) {
  Replay replay = replay_core(stored);
  for (const Finding& variant : stored.finding.variants) {
    if (replay.outcome != Outcome::fixed && replay.outcome != Outcome::withdrawn) break;
    // A ruling on one input names no right answer for the variants.
    if (stored.finding.vote.verdict.ruled() && !variant.vote.verdict.ruled()) continue;
    Replay other = replay_core({variant, stored.members});
    if (other.outcome != Outcome::fixed) replay = std::move(other);
  }
  return replay;
}

Replay Replayer::replay_core(const StoredFinding& stored) {
  const Finding& finding = stored.finding;
  const std::vector<std::string> all_suspects = suspects_of(stored);
  std::vector<std::string> names = all_suspects;
  std::erase_if(names,
                [&](const auto& name) { return std::ranges::count(options_.focus, name) == 0; });
  const bool focused = !names.empty() && finding.implementation;
  if (!focused) names = all_suspects;

  Replay replay{.whole = names == all_suspects, .members = live_.members};
  for (std::size_t member = 0; member < live_.members.size(); ++member) {
    if (std::ranges::count(names, live_.members[member].name) > 0)
      replay.concerned.push_back(member);
  }
  const Comparison comparison(stored, live_);
  const Case subject = deciding_part(finding.vote.example);
  const std::uint32_t tries = options_.tries.value_or(tries_for(finding.confirmation));
  Example first;
  const Rerun plan{.processes = tries,
                   .fresh = subject.is_sequence() ? runner_.everyone() : replay.concerned};
  replay.outcome = Outcome::fixed;
  replay.tries = rerun(runner_, plan, [&](Rerun::Try now) {
    replay.example = ask(subject);
    if (now.process == 0) first = replay.example;
    replay.outcome = comparison.outcome(replay.example, first, replay.concerned);
    return replay.outcome == Outcome::fixed ? Rerun::Next::run : Rerun::Next::stop;
  });
  if (replay.outcome != Outcome::fixed) return replay;
  if (replay.concerned.size() < names.size()) {
    replay.outcome = Outcome::unchecked;
  } else if (MemberList wrong = comparison.newly_wrong(replay.example);
             !focused && !wrong.empty()) {
    replay.outcome = Outcome::changed;
    replay.concerned = std::move(wrong);
  } else if (has_own_original(finding)) {
    Example now = ask(deciding_part(finding.original));
    if (fails_as_first_met(finding, *finding.implementation, now, replay.concerned[0],
                           *live_.judge)) {
      replay.outcome = Outcome::still_there;
      replay.example = std::move(now);
    }
  }
  return replay;
}

Example Replayer::ask(const Case& subject) {
  runner_.ask({&subject, 1}, {.stop = &interrupted()});
  stop_if_interrupted();
  Example example{.subject = subject, .step = subject.step_count() - 1};
  example.answers = last_answers(runner_, 0, subject);
  live_.judge->sign(views_of(example.answers), example.signature);
  return example;
}

}  // namespace outvote
