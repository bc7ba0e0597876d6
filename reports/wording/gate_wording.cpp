#include "reports/wording/gate_wording.h"

#include <fmt/format.h>

#include <algorithm>

#include "reports/text/excerpt.h"
#include "reports/wording/vote_wording.h"

namespace outvote {
namespace {

constexpr std::size_t input_width = 80;

Phrase input_text(const Case& subject) {
  if (subject.input.empty()) return Phrase("the empty input");
  return Phrase().quote(case_excerpt(subject.input, {.width = input_width}).text);
}

/// Such as "returned 12" or "crashed (killed by SIGSEGV)". A long value is shown where it departs
/// from `other`.
Phrase deed(const Answer& answer, const Answer& other = {}) {
  Phrase phrase(verb(answer));
  const std::size_t focus =
      other.status == Status::ok ? first_difference(answer.value, other.value) : 0;
  const std::string text = excerpt(answer.value, {.focus = focus}).text;
  if (answer.status == Status::ok)
    return text.empty() ? phrase.say(" nothing") : phrase.say(" ").quote(text);
  return failed(answer.status) && !text.empty() ? phrase.say(" (" + text + ")") : phrase;
}

Phrase lapse_text(const Lapse& lapse, const RunInfo& run) {
  using Kind = Lapse::Kind;
  Phrase phrase = Phrase().quote(run.members[lapse.member].name);
  const Example& example = lapse.example;
  if (lapse.kind == Kind::not_asked) {
    phrase.say(
        fmt::format(" follows, and has yet to answer {}, such as ", counted(lapse.cases, "case")));
    return phrase.append(input_text(example.subject)).say("; --resume with a longer --time");
  }
  if (lapse.kind == Kind::unexplained) {
    phrase.say(" differs from the others on ");
    phrase.append(example.answers.empty() ? Phrase(counted(lapse.cases, "case"))
                                          : input_text(example.subject));
    return phrase.say(", and triage has not explained that; --resume with a longer --time");
  }
  phrase.say(" ").append(deed(example.answers[lapse.member]));
  phrase.say(lapse.kind == Kind::died ? " on or soon after " : " on ");
  phrase.append(input_text(example.subject));
  if (lapse.kind == Kind::died_with_all) return phrase.say(", which nobody answered");
  if (lapse.kind == Kind::cut_short) return phrase.say(", and could not be asked again");
  if (lapse.kind == Kind::worse)
    return phrase.say(", which is worse than its baseline, but seldom or never did so again");
  return phrase.say(lapse.kind == Kind::wrong ? ", unlike the others, but not when asked again"
                                              : ", but not when asked again");
}

Phrase unsettled_text(const BuildChange& change, const Scorecard& scorecard) {
  const std::vector<Answer>& answers = change.example.answers;
  Phrase phrase = change_text(change, scorecard);
  if (change.baseline.status == Status::absent || answers[change.member].status == Status::absent)
    return phrase;
  return phrase.say(
      std::ranges::count(answers, Status::absent, &Answer::status) > 0
          ? ", and too many of the others were absent to tell which is better"
          : ", and that has not been tried again; give --baseline to `outvote report`");
}

}  // namespace

Phrase change_text(const BuildChange& change, const Scorecard& scorecard) {
  const Answer& own = change.example.answers[change.member];
  Phrase phrase = Phrase("on ").append(input_text(change.example.subject)).say(", ");
  phrase.quote(scorecard.run.members[change.member].name).say(" ");
  phrase.append(deed(own, change.baseline)).say(", where its baseline ");
  return phrase.append(deed(change.baseline, own));
}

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
    case Obstacle::Kind::voters_absent:
      return Phrase("too many of the others were absent to judge ")
          .quote(run.members[standing->member].name)
          .say(" on " + counted(standing->unjudged, "case"));
    case Obstacle::Kind::shards_lacking:
      return Phrase(counted(scorecard.shards_lacking, "shard") +
                    (scorecard.shards_lacking == 1 ? " is" : " are") + " missing or unfinished");
    case Obstacle::Kind::vectors_lacking:
      return Phrase("not all of the panel's test vectors were run");
    case Obstacle::Kind::lapse:
      return lapse_text(*result.obstacle->lapse, run);
    case Obstacle::Kind::change:
      return unsettled_text(*result.obstacle->change, scorecard);
    case Obstacle::Kind::not_compared:
      return Phrase()
          .quote(run.members[standing->member].name)
          .say(fmt::format(" was not compared with this baseline on {}; give --baseline to the run "
                           "itself, or to each shard",
                           counted(result.obstacle->cases, "case")));
    case Obstacle::Kind::not_closed:
      return Phrase()
          .quote(run.members[standing->member].name)
          .say(
              " was not compared with its baseline on the test vectors and the findings; give "
              "--baseline to `outvote report`");
    case Obstacle::Kind::triggers_skipped:
      return Phrase(
          "the run passed over cases that hold a known trigger; give --baseline to the run itself");
  }
  return {};
}

Phrase gate_text(const GateResult& result, const Scorecard& scorecard) {
  const auto& [fail_on, team] = result.gate;
  const std::size_t count = result.failure_count();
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
  return phrase.say(".");
}

}  // namespace outvote
