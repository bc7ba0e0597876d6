#include "core/triage/experiments.h"

#include <algorithm>

#include "core/model/crash.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/model/stopwatch.h"
#include "core/model/validator.h"

namespace outvote {
namespace {

constexpr std::size_t most_remembered_bytes = std::size_t{4} << 20;
constexpr double slow_seconds = 0.015;

}  // namespace

Experiments::Experiments(const Roster& roster, const Judge& judge, const Generators& generators,
                         const TriageSettings& settings, std::function<bool()> hurry,
                         const std::atomic<bool>* stop)
    : members_(members_of(roster)),
      followers_(followers_of(roster)),
      generators_(generators),
      settings_(settings),
      hurry_(std::move(hurry)),
      stop_(stop),
      runner_(roster, judge) {}

std::size_t Experiments::run(std::span<const Case> cases, BatchOptions options,
                             const MemberList& who) {
  options.stop = stop_;
  const auto put = [&](std::span<const Case> batch, const MemberList& to) {
    const std::size_t covered = runner_.ask(batch, options, to);
    if (options.stopped()) throw TriageStopped{};
    return covered;
  };
  const std::size_t covered = put(cases, who);
  MemberList absent;
  std::ranges::copy_if(who, std::back_inserter(absent), [&](std::size_t member) {
    return contains(awaited_, member) && runner_.absence(member, covered);
  });
  if (absent.empty()) return covered;
  // It may be absent from just this input, as when a gateway turns that away.
  put({awaited_on_, 1}, absent);
  for (const std::size_t member : absent) {
    if (const auto reason = runner_.absence(member, 1)) throw MemberAway{member, Bytes(*reason)};
  }
  return put(cases, who);
}

void Experiments::await(MemberList who, const Case* subject) {
  awaited_ = std::move(who);
  awaited_on_ = subject;
}

std::size_t Experiments::run_apart(std::span<const Case> cases, const BatchOptions& options,
                                   const MemberList& who) {
  refresh(kept_fresh_);
  return run(keeps_fresh() ? cases.first(1) : cases, options, who);
}

void Experiments::keep_fresh(MemberList who) {
  if (who != kept_fresh_) forget();
  kept_fresh_ = std::move(who);
}

Example Experiments::ask(const Case& subject, const MemberList& who, double patience) {
  run_apart({&subject, 1}, {.patience = patience, .singly = true}, who);
  return runner_.example(0);
}

std::vector<Example> Experiments::vote(std::span<const Case> cases, const BatchOptions& options) {
  std::vector<Example> examples;
  while (examples.size() < cases.size()) {
    const std::size_t covered = run_apart(cases.subspan(examples.size()), options, everyone());
    for (std::size_t index = 0; index < covered; ++index)
      examples.push_back(runner_.example(index));
  }
  return examples;
}

std::vector<Contrast> Experiments::compare(std::span<const Case> cases, Pair pair,
                                           const BatchOptions& options) {
  std::vector<Case> wholes;
  if (frame_ != nullptr) {
    std::ranges::transform(cases, std::back_inserter(wholes), frame_->around);
    cases = wholes;
  }
  if (remembered_.empty() || remembered_bytes_ > most_remembered_bytes) {
    forget();
    remembered_bytes_ = 0;
  }
  const auto key = [&](const Case& subject) {
    return Bytes{static_cast<char>(pair.member), static_cast<char>(pair.witness)} + subject.input;
  };
  std::vector<Case> unknown;
  for (const Case& subject : cases) {
    if (!remembered_.contains(key(subject))) unknown.push_back(subject);
  }
  Signature signature;
  for (std::span<const Case> left = unknown; !left.empty();) {
    const std::size_t covered = run_apart(left, options, pair.both());
    for (std::size_t index = 0; index < covered; ++index) {
      const std::span<const AnswerView> answers =
          runner_.answers(index, runner_.sign(index, signature));
      const Contrast& added = remembered_[key(left[index])] = {
          Answer::copy_of(answers[pair.member]), Answer::copy_of(answers[pair.witness]),
          separates(signature, pair)};
      remembered_bytes_ += sizeof added + left[index].input.size() + added.own.value.size() +
                           added.own.log.size() + added.other.value.size() + added.other.log.size();
    }
    tries_ += covered;
    left = left.subspan(covered);
  }
  std::vector<Contrast> contrasts;
  contrasts.reserve(cases.size());
  for (const Case& subject : cases) contrasts.push_back(remembered_.at(key(subject)));
  return contrasts;
}

std::vector<std::vector<Transcript>> Experiments::transcripts(std::span<const Case> cases,
                                                              const MemberList& who) {
  std::vector<std::vector<Transcript>> result;
  for (const std::size_t member : who) {
    // One at a time: were one to end a batch early, the others would run some cases twice.
    std::vector<Transcript>& own = result.emplace_back();
    while (own.size() < cases.size()) {
      const std::span<const Case> left = cases.subspan(own.size());
      const std::size_t covered = run(left, {.patience = retry_patience, .singly = true}, {member});
      for (std::size_t index = 0, at = 0; index < covered; ++index) {
        Transcript& transcript = own.emplace_back();
        for (std::size_t step = 0; step < left[index].step_count(); ++step) {
          transcript.push_back(Answer::copy_of(runner_.list(member)[at++]));
        }
      }
    }
  }
  return result;
}

bool Experiments::same(const Transcript& a, const Transcript& b) const {
  // To be absent or killed is no behaviour of its own, and differs from nothing.
  const auto says_nothing = [](const Answer& answer) {
    return answer.status == Status::absent || killed_from_outside(answer.view());
  };
  const auto alike = [&](const Answer& x, const Answer& y) {
    return says_nothing(x) || says_nothing(y) || judge().same(x.view(), y.view());
  };
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), alike);
}

Example Experiments::example_with(const Case& subject, std::size_t member,
                                  const Transcript& transcript) {
  MemberList others = everyone();
  std::erase(others, member);
  run({&subject, 1}, {.singly = true}, others);
  Example example{.subject = subject};
  for (example.step = transcript.size(); example.step-- > 0;) {
    example.answers.clear();
    for (const AnswerView view : runner_.answers(0, example.step)) {
      example.answers.push_back(Answer::copy_of(view));
    }
    example.answers[member] = transcript[example.step];
    const Signature& signature = example.signature;
    judge().sign(views_of(example.answers), example.signature);
    const auto differs = [&](std::size_t other) {
      return answered(signature.status(other)) && !together(signature, member, other);
    };
    const bool dissents =
        !abstains(signature, member) && std::any_of(others.begin(), others.end(), differs);
    if (dissents || example.step == 0) break;
  }
  return example;
}

void Experiments::time_members(const Example& example) {
  if (!seconds_.empty()) return;
  seconds_.resize(members_.size());
  for (const std::size_t member : everyone()) {
    if (!answered(example.signature.status(member))) continue;
    const Stopwatch watch;
    ask(example.subject, {member});
    seconds_[member] = watch.seconds();
  }
}

std::size_t Experiments::soundest(MemberList camp) const {
  const auto follows = [&](std::size_t member) { return contains(followers_, member); };
  if (!std::ranges::all_of(camp, follows)) std::erase_if(camp, follows);
  const auto dissents = [&](std::size_t member) {
    return dissents_.empty() ? 0 : dissents_[member];
  };
  std::size_t best = std::ranges::min(camp, {}, dissents);
  const std::uint64_t nearly =
      dissents(best) + dissents(std::ranges::max(everyone(), {}, dissents)) / 10;
  for (const std::size_t member : seconds_.empty() ? MemberList() : camp) {
    const bool quicker = seconds_[best] > slow_seconds && 4 * seconds_[member] < seconds_[best];
    if (quicker && dissents(member) <= nearly) best = member;
  }
  return best;
}

bool Experiments::check_validity(const Case& subject) {
  const bool result = !settings_.validator || settings_.validator->valid(whole(subject), stop_);
  if (stop_ != nullptr && *stop_) throw TriageStopped{};
  return result;
}

bool Experiments::valid(const Case& subject) {
  try {
    return check_validity(subject);
  } catch (const Error&) {
    return false;
  }
}

Reduction Experiments::reduce(const Case& start, const CaseTest& test, ReduceOptions options) {
  // What a generator makes is meant to be valid, so at first only the end result is checked.
  bool trust_generator = true;
  const bool keeps_form = has_form(start);
  const CaseTest valid_only = [&](std::span<const Case> candidates) {
    std::vector<bool> admitted;
    for (const Case& candidate : candidates) admitted.push_back(!keeps_form || has_form(candidate));
    std::vector<bool> results = test_admitted(test, candidates, std::move(admitted));
    for (std::size_t i = 0; settings_.validator && i < results.size(); ++i) {
      if (candidates[i].generator && trust_generator) continue;
      results[i] = results[i] && valid(candidates[i]);
      // The later ones may never be needed, and checking them is dear.
      if (results[i]) results.resize(i + 1);
    }
    return results;
  };
  const Stopwatch watch;
  options.max_tries = settings_.tries;
  if (!options.out_of_time) {
    options.out_of_time = [&] { return watch.seconds() > settings_.seconds || hurried(); };
  }
  options.generator = generator_of(start);
  options.cut_generated_text = cuts_text();
  Reduction reduction = outvote::reduce(start, valid_only, options);
  const Case& smallest = reduction.smallest;
  if (smallest.generator && smallest.input != start.input && !valid(smallest)) {
    trust_generator = false;
    reduction = outvote::reduce(start, valid_only, options);
  }
  return reduction;
}

Generator* Experiments::generator_of(const Case& subject) const {
  if (subject.generator && *subject.generator < generators().size()) {
    return generators()[*subject.generator].get();
  }
  for (const std::shared_ptr<Generator>& generator : generators()) {
    if (generator->accepts(subject.input).value_or(false)) return generator.get();
  }
  return nullptr;
}

bool Experiments::has_form(const Case& subject) const {
  return !settings_.has_form || settings_.has_form(whole(subject));
}

bool Experiments::stays_in_language(const Case& from, const Case& to) const {
  if (!has_form(to) && has_form(from)) return false;
  Generator* generator = generator_of(from);
  return generator == nullptr || !generator->accepts(from.input).value_or(false) ||
         generator->accepts(to.input).value_or(false);
}

}  // namespace outvote
