#include "core/triage/experiments.h"

#include <algorithm>
#include <map>

#include "core/inputs/parts/language.h"
#include "core/model/crash.h"
#include "core/model/error.h"
#include "core/model/validator.h"

namespace outvote {

Experiments::Experiments(const TriagePanel& panel, const std::atomic<bool>* stop)
    : panel_(panel), stop_(stop), runner_(panel.roster, panel.judge) {}

void Experiments::renew_budget() {
  first_try_ = tries_;
  watch_ = Stopwatch();
}

bool Experiments::spent() const {
  return tries_ - first_try_ >= panel_.settings.tries || tries_ >= most_tries ||
         watch_.seconds() > panel_.settings.seconds || hurried();
}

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

Example Experiments::ask(const Case& subject, const MemberList& who, double patience) {
  run_apart({&subject, 1}, {.patience = patience, .singly = true}, who);
  return runner_.example(0);
}

std::vector<Example> Experiments::gather(std::span<const Case> cases, const MemberList& who,
                                         const BatchOptions& options) {
  std::vector<Example> examples;
  std::map<MemberList, std::vector<std::size_t>> by_unasked;
  inputs_ += cases.size();
  for (const Case& subject : cases) {
    Example& example = examples.emplace_back(Example{subject});
    example.answers.resize(panel_.members.size());
    MemberList unasked;
    for (const std::size_t member : who) {
      std::optional<Answer> known =
          keeps_fresh() ? std::nullopt : panel_.memory.recall(member, subject);
      if (known) example.answers[member] = std::move(*known);
      if (!known) unasked.push_back(member);
    }
    if (!unasked.empty()) by_unasked[unasked].push_back(examples.size() - 1);
  }
  for (const auto& [unasked, indices] : by_unasked) {
    std::vector<Case> batch;
    for (const std::size_t index : indices) batch.push_back(cases[index]);
    tries_ += batch.size();
    for (std::size_t done = 0; done < batch.size();) {
      const std::size_t covered = run_apart(std::span(batch).subspan(done), options, unasked);
      for (std::size_t at = 0; at < covered; ++at) {
        Example& example = examples[indices[done++]];
        if (example.subject.is_sequence()) example.step = runner_.sign(at, example.signature);
        const std::span<const AnswerView> answers = runner_.answers(at, example.step);
        for (const std::size_t member : unasked) {
          example.answers[member] = Answer::copy_of(answers[member]);
          if (!keeps_fresh()) panel_.memory.keep(member, example.subject, example.answers[member]);
        }
      }
    }
  }
  for (Example& example : examples) judge().sign(views_of(example.answers), example.signature);
  return examples;
}

std::size_t Experiments::batch_of(const MemberList& who) const {
  std::size_t most = 1;
  for (const std::size_t member : who) most = std::max(most, panel_.roster[member].batch);
  return most;
}

std::vector<Example> Experiments::try_some(std::span<const Case> cases, const MemberList& who,
                                           BatchOptions options) {
  if (spent()) return {};
  // Each hang costs its limit, whatever it was compiled with.
  const std::size_t batch = options.patience < 1 ? 1 : batch_of(who);
  options.singly &= batch == 1;
  const std::uint64_t left =
      std::min(panel_.settings.tries - (tries_ - first_try_), most_tries - tries_);
  const std::size_t count =
      std::min({cases.size(), options.singly ? 1 : std::max(width_, batch), left});
  const Stopwatch watch;
  const std::uint64_t before = tries_;
  std::vector<Example> examples = gather(cases.first(count), who, options);
  if (watch.seconds() > moment_seconds) {
    width_ = std::max<std::size_t>(1, width_ / 2);
  } else if (count == width_ && tries_ > before) {
    width_ *= 2;
  }
  return examples;
}

std::vector<Example> Experiments::try_all(std::span<const Case> cases, const MemberList& who,
                                          const BatchOptions& options) {
  std::vector<Example> examples;
  while (examples.size() < cases.size() && !spent()) {
    std::ranges::move(try_some(cases.subspan(examples.size()), who, options),
                      std::back_inserter(examples));
  }
  return examples;
}

Example Experiments::vote_on(const Case& subject) {
  Example example = std::move(gather({&subject, 1}, everyone(), {.singly = true})[0]);
  sign_anew(judge(), example);
  return example;
}

std::vector<Transcript> Experiments::transcripts(std::span<const Case> cases, std::size_t member) {
  std::vector<Transcript> runs;
  while (runs.size() < cases.size()) {
    const std::span<const Case> left = cases.subspan(runs.size());
    const std::size_t covered = run(left, {.patience = retry_patience, .singly = true}, {member});
    for (std::size_t index = 0, at = 0; index < covered; ++index) {
      Transcript& transcript = runs.emplace_back();
      for (std::size_t step = 0; step < left[index].step_count(); ++step) {
        transcript.push_back(Answer::copy_of(runner_.list(member)[at++]));
      }
    }
  }
  return runs;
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

std::size_t Experiments::soundest(const MemberList& camp) const {
  return std::ranges::min(camp, {}, [&](std::size_t member) {
    return std::tuple(panel_.roster[member].follows, dissents.empty() ? 0 : dissents[member],
                      std::string_view(panel_.members[member].name));
  });
}

bool Experiments::check_validity(const Case& subject) {
  const std::shared_ptr<Validator>& validator = panel_.settings.validator;
  const bool result = !validator || validator->valid(subject, stop_);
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

bool Experiments::enters_no_class(const Case& from, const Case& made) const {
  const auto& classes_of = panel_.settings.classes_of;
  const std::vector<std::size_t> classes =
      classes_of ? classes_of(made) : std::vector<std::size_t>();
  return classes.empty() || std::ranges::includes(classes_of(from), classes);
}

Reduction Experiments::reduce(const Case& start, const CaseTest& test, ReduceOptions options) {
  const TriageSettings& settings = panel_.settings;
  // What shapes or a generator make is meant to be valid, so at first only the result is checked.
  bool trusted = settings.validator && !InputTree(start, panel_.forms).is_free_text(0);
  const auto admitted_only = [&](const CaseTest& inner) -> CaseTest {
    if (!inner) return {};
    return [&, inner](std::span<const Case> candidates) {
      std::vector<bool> results = inner(candidates);
      for (std::size_t at = 0; at < results.size(); ++at) {
        const Case& candidate = candidates[at];
        const bool is_text = start.generator && !candidate.generator &&
                             options.cut_generated_text &&
                             panel_.forms.generators[*start.generator]->language() == nullptr;
        results[at] = results[at] && enters_no_class(start, candidate) &&
                      ((trusted && !is_text) || valid(candidate));
        // The later ones will not be needed, and checking them is dear.
        if (results[at]) results.resize(at + 1);
      }
      return results;
    };
  };
  options.max_tries = settings.tries;
  options.batch = batch_of(everyone());
  options.spent = [this, own = std::move(options.spent)] { return spent() || (own && own()); };
  options.cut_generated_text = settings.text.value_or(settings.validator != nullptr);
  options.test_of_parts = admitted_only(options.test_of_parts);
  Reduction reduction = outvote::reduce(start, panel_.forms, admitted_only(test), options);
  if (trusted && reduction.smallest.input != start.input && !valid(reduction.smallest)) {
    trusted = false;
    reduction = outvote::reduce(start, panel_.forms, admitted_only(test), options);
  }
  return reduction;
}

InputTree Experiments::tree_of(Case subject) const {
  return {std::move(subject), panel_.forms,
          panel_.settings.mutates ? InputTree::Bounds::open : InputTree::Bounds::grammar};
}

Description Experiments::describe(const Case& subject) const {
  return describe_case(panel_.forms.generators, subject);
}

}  // namespace outvote
