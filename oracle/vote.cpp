#include <outvote/vote.hpp>

#include "core/execution/panel_runner.h"
#include "core/model/dissent.h"
#include "core/model/validator.h"
#include "core/secrets/answers.h"
#include "core/secrets/secrets.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "oracle/rulings/by_cause.h"

namespace outvote {

struct Voter::State {
  State(Panel given, VoteOptions options)
      : panel(std::move(given)),
        spec(options.use_rulings ? std::make_unique<Spec>(panel.config()) : nullptr),
        live(panel.config()),
        rulebook(spec ? spec->rulebook(*live.judge, live.members)
                      : Rulebook({}, *live.judge, live.members)),
        by_cause(spec ? std::make_unique<CauseJudge>(live, *spec, rulebook) : nullptr),
        runner(live.roster, *live.judge),
        validator(triage_settings(panel.config()).validator) {}

  VoteResult decide(Example example) {
    Finding finding =
        by_cause ? by_cause->decide(std::move(example)) : rulebook.decide(std::move(example));
    Vote& vote = finding.vote;
    VoteResult result{.ruling = finding.ruling, .vector = finding.vector};
    result.undecided = vote.verdict.kind == VerdictKind::inconclusive &&
                       has_status(vote.example.signature, Status::absent);
    result.invalid = is_invalid(finding);
    if (result.invalid) vote = make_vote(*live.judge, vote.example, {.camps = vote.verdict.camps});
    note_absences(vote.example);
    add_differences(vote, follow_ups.ask(vote.example));
    result.fails = finding.stands();
    hide_secrets_in(vote);
    result.vote = std::move(vote);
    return result;
  }

  /// A ruling or a vector on this very input outranks the check.
  bool is_invalid(const Finding& finding) const {
    const bool ruled_on = finding.ruling && finding.ruling->source != Ruling::Source::grammar &&
                          finding.classes.empty();
    if (!validator || !finding.vote.verdict.open() || ruled_on) return false;
    const bool valid = validator->valid(finding.vote.example.subject, &interrupted());
    stop_if_interrupted();
    return !valid;
  }

  void note_absences(const Example& example) {
    for (std::size_t member = 0; member < example.answers.size(); ++member) {
      const Answer& answer = example.answers[member];
      if (answer.status == Status::absent) absences.emplace(member, hide_secrets(answer.value));
    }
  }

  const Panel panel;
  const std::unique_ptr<Spec> spec;  ///< Null without rulings, as is `by_cause`.
  const LivePanel live;
  const Rulebook rulebook;
  const std::unique_ptr<CauseJudge> by_cause;
  PanelRunner runner;
  FollowUps follow_ups = follow_ups_of(panel.config(), live);
  const std::shared_ptr<Validator> validator;  ///< May be null.
  std::map<std::size_t, std::string> absences;
};

Voter::Voter(Panel panel, VoteOptions options)
    : state_(std::make_unique<State>(std::move(panel), options)) {}
Voter::Voter(Voter&&) noexcept = default;
Voter& Voter::operator=(Voter&&) noexcept = default;
Voter::~Voter() = default;

const std::vector<Member>& Voter::members() const {
  return state_->live.members;
}

VoteResult Voter::vote(const Case& subject) {
  VoteResult only;
  vote({&subject, 1}, [&](VoteResult result) { only = std::move(result); });
  return only;
}

void Voter::vote(std::span<const Case> cases, const std::function<void(VoteResult)>& use) {
  for (Example& example : state_->runner.examples(cases, {.stop = &interrupted()})) {
    use(state_->decide(std::move(example)));
  }
  stop_if_interrupted();
}

const std::map<std::size_t, std::string>& Voter::absences() const {
  return state_->absences;
}

}  // namespace outvote
