#include "oracle/baseline/comparer.h"

#include <algorithm>
#include <utility>

#include "core/campaign/death_watch.h"
#include "core/execution/rerun.h"
#include "core/model/crash.h"
#include "core/model/dissent.h"
#include "core/model/stopwatch.h"
#include "core/triage/unsteady.h"
#include "oracle/process/process.h"

namespace outvote {
namespace {

constexpr std::size_t most_changes_kept = 256;
/// Two builds that are flaky alike show a fault in so many processes of the one, and in none of the
/// other, at most once in 256 times. If both have been steady, that is once in 65,000.
constexpr std::uint32_t telling_processes = 8;
/// Once the tries have taken so long, fewer processes must do.
constexpr double dear_seconds = 3;
/// Some answers vary from process to process, and others within one.
constexpr std::size_t steady_runs = 2;
constexpr std::size_t unsteady_runs = 8;
constexpr std::size_t batch_size = 512;

Case up_to(const Case& subject, std::size_t step) {
  return subject.is_sequence() ? deciding_part({subject, step}) : subject;
}

template <typename Item>
std::vector<Item*> pointers_to(std::vector<Item>& items) {
  std::vector<Item*> pointers;
  pointers.reserve(items.size());
  for (Item& item : items) pointers.push_back(&item);
  return pointers;
}

}  // namespace

/// The further tries of one change for the worse.
struct BuildComparer::Trial {
  BuildChange change;
  std::uint32_t recurred = 0;  ///< In how many processes the member did worse again.
  std::uint32_t last_recurred = 0;
  bool varies = false;
  bool is_cleared = false;
  std::optional<Answer> baseline_lapse = {};  ///< The answer by which the baseline cleared it.

  bool is_confirmed() const {
    return recurred >= (varies ? telling_processes : confirming_processes);
  }
};

BuildComparer::BuildComparer(BaselineBuild& build)
    : build_(build),
      judge_(*build.live().judge),
      member_(build.member()),
      beside_(build.roster(), judge_),
      panel_(build.live().roster, judge_),
      baseline_(build.roster(), judge_) {}

std::size_t BuildComparer::compare(PanelRunner& panel, std::span<const Case> cases,
                                   std::size_t voted, const std::atomic<bool>* stop,
                                   Evidence& out) {
  const AnswerList& own = panel.list(member_);
  cases = cases.first(cases_covered(cases, own.size()));
  if (cases.empty()) return 0;
  const std::size_t covered = beside_.ask(cases, {.stop = &interrupted()}, alone_);
  for (const SuspectDeath& death : deaths_in(beside_, alone_, cases)) {
    std::optional<Lapse> lapse = lapse_of(death, judge_, build_.roster().size());
    if (lapse) out.lapses.emplace_back(std::move(*lapse)).of_baseline = true;
  }
  const AnswerList& old = beside_.list(member_);
  std::vector<BuildChange> changes;
  for (std::size_t index = 0, first = 0; index < covered; first += cases[index++].step_count()) {
    for (std::size_t step = 0; step < cases[index].step_count(); ++step) {
      const AnswerView now = own[first + step];
      const AnswerView before = old[first + step];
      if (now.status == before.status && (now.status != Status::ok || now.value == before.value) &&
          (now.status != Status::error || judge_.same(now, before))) {
        continue;
      }
      Example example{up_to(cases[index], step), step, std::vector<Answer>(build_.roster().size())};
      example.answers[member_] = Answer::copy_of(now);
      if (index < voted) example.answers = last_answers(panel, index, example.subject);
      changes.push_back(change_of(std::move(example), Answer::copy_of(before)));
      // From here on, one of them has nothing to say, or lacks the state.
      if (!answered(now.status) || !answered(before.status)) break;
    }
  }
  stop_ = stop;
  examine(std::move(changes), out);
  return std::min(voted, covered);
}

void BuildComparer::compare(const Example& example, const std::atomic<bool>* stop, Evidence& out) {
  stop_ = stop;
  examine({change_of(example)}, out);
}

void BuildComparer::compare(std::span<const Case> cases, Evidence& out) {
  PanelRunner alone(build_.live().roster, judge_);
  beside_.refresh(alone_);
  while (!cases.empty()) {
    const std::span<const Case> batch = cases.first(std::min(cases.size(), batch_size));
    const std::size_t answered = alone.ask(batch, {.stop = &interrupted()}, alone_);
    cases = cases.subspan(compare(alone, batch, answered, &interrupted(), out));
    stop_if_interrupted();
  }
}

void BuildComparer::compare(std::vector<Example> examples, Evidence& out) {
  std::vector<BuildChange> changes;
  changes.reserve(examples.size());
  for (Example& example : examples) changes.push_back(change_of(std::move(example)));
  stop_ = &interrupted();
  examine(std::move(changes), out);
  stop_if_interrupted();
}

bool BuildComparer::fails_too(std::span<const Case> cases, Status failure) {
  baseline_.refresh(alone_);
  return std::ranges::any_of(cases, [&](const Case& subject) {
    return baseline_.ask({&subject, 1}, {.singly = true, .stop = &interrupted()}, alone_) == 1 &&
           last_answers(baseline_, 0, subject)[member_].status == failure;
  });
}

std::vector<bool> BuildComparer::are_worse(std::vector<Example> examples) {
  std::vector<BuildChange> changes;
  changes.reserve(examples.size());
  for (Example& example : examples) changes.push_back(change_of(std::move(example)));
  stop_ = &interrupted();
  std::vector<bool> worse;
  for (std::vector<Answer>& answers : answers_of(baseline_, alone_, pointers_to(changes))) {
    const BuildChange change = change_of(changes[worse.size()].example, answers[member_]);
    worse.push_back(direction_of(change) == Direction::worse);
  }
  stop_if_interrupted();
  return worse;
}

BuildChange BuildComparer::change_of(Example example, Answer baseline) const {
  example.subject = up_to(example.subject, example.step);
  Example before = example;
  before.answers[member_] = std::move(baseline);
  sign_anew(judge_, example);
  sign_anew(judge_, before);
  return {member_, std::move(example), std::move(before.answers[member_]), before.signature};
}

Direction BuildComparer::direction_of(const BuildChange& change) const {
  const AnswerView now = change.example.answers[member_].view();
  const bool is_alike = now.status != Status::absent && judge_.same(now, change.baseline.view());
  return is_alike ? Direction::harmless : weigh(change, build_.rulebook());
}

std::vector<std::vector<Answer>> BuildComparer::answers_of(PanelRunner& runner,
                                                           const MemberList& who,
                                                           const std::vector<BuildChange*>& changes,
                                                           BatchOptions options) {
  std::vector<Case> cases;
  cases.reserve(changes.size());
  for (const BuildChange* change : changes) cases.push_back(change->example.subject);
  options.stop = stop_;
  std::vector<std::vector<Answer>> answers;
  while (answers.size() < cases.size() && !options.stopped()) {
    const std::span<const Case> left = std::span(cases).subspan(answers.size());
    const std::size_t covered = runner.ask(left, options, who);
    for (std::size_t index = 0; index < covered; ++index) {
      answers.push_back(last_answers(runner, index, left[index]));
    }
  }
  return answers;
}

void BuildComparer::examine(std::vector<BuildChange> changes, Evidence& out) {
  std::vector<BuildChange*> unknown = pointers_to(changes);
  std::vector<Direction> directions;
  directions.reserve(changes.size());
  for (const BuildChange& change : changes) directions.push_back(direction_of(change));
  std::erase_if(unknown, [&](const BuildChange* change) {
    return directions[change - changes.data()] != Direction::unknown;
  });
  ask_the_absent(unknown);
  for (const BuildChange* change : unknown)
    directions[change - changes.data()] = direction_of(*change);

  std::vector<BuildChange*> harmless;
  std::vector<Trial> trials;
  const bool is_settled = build_.has_regressed && !thorough;
  for (std::size_t at = 0; at < changes.size(); ++at) {
    if (directions[at] == Direction::harmless) {
      harmless.push_back(&changes[at]);
    } else if (is_settled || directions[at] == Direction::unknown) {
      keep(std::move(changes[at]), out);
    } else if (!build_.is_cleared(changes[at].example)) {
      trials.push_back({std::move(changes[at])});
    }
  }
  if (!is_settled) note_baseline_lapses(harmless, out);
  try_again(trials);
  for (Trial& trial : trials) {
    Lapse lapse{Lapse::Kind::worse, member_, trial.change.example};
    if (trial.is_cleared) {
      lapse.of_baseline = true;
      if (!trial.baseline_lapse) continue;
      lapse.example.answers[member_] = std::move(*trial.baseline_lapse);
      out.lapses.push_back(std::move(lapse));
    } else if (trial.is_confirmed() || !trial.varies || (stop_ != nullptr && *stop_)) {
      trial.change.confirmed = trial.is_confirmed();
      keep(std::move(trial.change), out);
    } else if (!killed_from_outside(lapse.example.answers[member_].view())) {
      out.lapses.push_back(std::move(lapse));
    }
  }
}

/// The baseline goes first, since its answer often makes the others' needless.
void BuildComparer::ask_the_absent(std::vector<BuildChange*> changes) {
  const auto fill = [&](PanelRunner& runner, std::size_t member, bool is_baseline) {
    std::vector<BuildChange*> lacking = changes;
    std::erase_if(lacking, [&](const BuildChange* change) {
      const Answer& answer = is_baseline ? change->baseline : change->example.answers[member];
      return answer.status != Status::absent;
    });
    auto change = lacking.begin();
    for (std::vector<Answer>& answers : answers_of(runner, {member}, lacking)) {
      BuildChange& own = **change++;
      (is_baseline ? own.baseline : own.example.answers[member]) = std::move(answers[member]);
    }
  };
  const auto weigh_anew = [&] {
    for (BuildChange* change : changes) *change = change_of(change->example, change->baseline);
    std::erase_if(changes, [&](const BuildChange* change) {
      return judge_.same(change->example.answers[member_].view(), change->baseline.view());
    });
  };
  fill(baseline_, member_, true);
  fill(panel_, member_, false);
  weigh_anew();
  for (const std::size_t member : panel_.everyone()) {
    if (member != member_) fill(panel_, member, false);
  }
  weigh_anew();
}

/// What looks like a fix may be a baseline that is wrong now and then.
void BuildComparer::note_baseline_lapses(const std::vector<BuildChange*>& harmless, Evidence& out) {
  std::vector<BuildChange*> doubted = harmless;
  std::erase_if(doubted, [&](const BuildChange* change) {
    return may_be_accident(change->baseline.view()) ||
           judge_.same(change->example.answers[member_].view(), change->baseline.view());
  });
  auto change = doubted.begin();
  for (const std::vector<Answer>& answers : answers_of(baseline_, alone_, doubted)) {
    const BuildChange& own = **change++;
    const AnswerView again = answers[member_].view();
    if (may_be_accident(again) || judge_.same(again, own.baseline.view())) continue;
    out.lapses.push_back({Lapse::Kind::worse, member_, own.example, 1, true});
    out.lapses.back().example.answers[member_] = own.baseline;
  }
}

/// The campaign has waited out a hang twice already, and each further try costs as much. A case
/// that takes both builds about as long as the limit is no change.
void BuildComparer::try_hang(Trial& trial) {
  const auto status_in = [&](PanelRunner& runner, double patience) {
    runner.refresh(alone_);
    const auto answers =
        answers_of(runner, alone_, {&trial.change}, {.patience = patience, .singly = true});
    return answers.empty() ? Status::absent : answers[0][member_].status;
  };
  Status old = Status::timeout;
  for (std::uint32_t process = 0; process < confirming_processes && failed(old); ++process) {
    old = status_in(baseline_, 1);
  }
  const Status own = failed(old) ? Status::ok : status_in(panel_, retry_patience);
  trial.is_cleared = !failed(own) && own != Status::absent;
  if (failed(own) && old != Status::absent) trial.recurred = confirming_processes;
}

void BuildComparer::try_again(std::vector<Trial>& trials) {
  std::vector<Trial*> open;
  for (Trial& trial : trials) {
    if (trial.change.example.answers[member_].status != Status::timeout) {
      open.push_back(&trial);
    } else if (std::ranges::none_of(trials, &Trial::is_confirmed)) {
      try_hang(trial);
    }
  }
  const Stopwatch watch;
  for (std::uint32_t process = 1; process <= fresh_runs && !open.empty(); ++process) {
    panel_.refresh(alone_);
    baseline_.refresh(alone_);
    const auto any_varies = [&] { return std::ranges::any_of(trials, &Trial::varies); };
    for (std::size_t run = 0; run < (any_varies() ? unsteady_runs : steady_runs); ++run) {
      try_once(open, process);
      std::erase_if(open, [](const Trial* trial) { return trial->is_cleared; });
      // Another order shows up an answer that depends on the case before it.
      std::ranges::reverse(open);
    }
    const bool is_dear = watch.seconds() > dear_seconds;
    const std::uint32_t enough = any_varies() ? (is_dear ? 2 * telling_processes : fresh_runs)
                                 : is_dear    ? confirming_processes
                                              : telling_processes;
    if (process >= enough || (stop_ != nullptr && *stop_)) break;
  }
}

void BuildComparer::try_once(const std::vector<Trial*>& open, std::uint32_t process) {
  std::vector<BuildChange*> changes;
  changes.reserve(open.size());
  for (Trial* trial : open) changes.push_back(&trial->change);
  const auto owns = answers_of(panel_, alone_, changes);
  const auto olds = answers_of(baseline_, alone_, changes);
  for (std::size_t at = 0; at < std::min(owns.size(), olds.size()); ++at) {
    Trial& trial = *open[at];
    const BuildChange& change = trial.change;
    const Answer& own = owns[at][member_];
    const Answer& old = olds[at][member_];
    if (may_be_accident(old.view())) continue;
    if (!judge_.same(old.view(), change.baseline.view())) {
      trial.varies = true;
      trial.is_cleared = direction_of(change_of(change.example, old)) == Direction::harmless;
      trial.baseline_lapse = old;
    }
    bool recurs = judge_.same(own.view(), change.example.answers[member_].view());
    if (!recurs && may_be_accident(own.view())) continue;
    if (!recurs) {
      Example now = change.example;
      now.answers[member_] = own;
      recurs = direction_of(change_of(std::move(now), change.baseline)) == Direction::worse;
      trial.varies |= !recurs;
    }
    if (recurs && std::exchange(trial.last_recurred, process) != process) ++trial.recurred;
  }
}

void BuildComparer::keep(BuildChange change, Evidence& out) {
  const bool is_first = change.confirmed && !build_.has_regressed.exchange(true);
  if (++build_.changes_kept <= most_changes_kept || is_first || (thorough && change.confirmed)) {
    out.changes.push_back(std::move(change));
  } else {
    ++out.unexamined[member_];
  }
}

}  // namespace outvote
