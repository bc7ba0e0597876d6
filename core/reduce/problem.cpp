#include "core/reduce/problem.h"

#include <algorithm>
#include <tuple>

#include "core/model/stopwatch.h"

namespace outvote {
namespace {

constexpr std::size_t max_width = 32;
constexpr std::size_t width_after_success = 3;
constexpr double slow_try_seconds = 0.03;

bool smaller(const Case& a, const Case& b) {
  const auto key = [](const Case& subject) {
    return std::tuple(weight_of(subject), subject.choices.size(), BytesView(subject.choices));
  };
  // Dropping the choices of a case does not make it smaller.
  return a.generator ? key(a) < key(b) : weight_of(a) < weight_of(b);
}

Bytes edited(BytesView text, const Edit& edit) {
  Bytes result(text.substr(0, edit.begin));
  return result.append(edit.with).append(text.substr(edit.end));
}

}  // namespace

std::size_t weight_of(const Case& subject) {
  std::size_t weight = subject.step_count();
  for (std::size_t step = 0; step < subject.step_count(); ++step) {
    weight += subject.step(step).payload.size();
  }
  return weight;
}

std::vector<bool> test_admitted(const CaseTest& test, std::span<const Case> candidates,
                                std::vector<bool> admitted) {
  std::vector<std::size_t> indices;
  std::vector<Case> chosen;
  for (std::size_t index = 0; index < admitted.size(); ++index) {
    if (!admitted[index]) continue;
    indices.push_back(index);
    chosen.push_back(candidates[index]);
  }
  if (chosen.empty()) return admitted;
  const std::vector<bool> results = test(chosen);
  for (std::size_t i = 0; i < results.size(); ++i) admitted[indices[i]] = results[i];
  if (results.size() < chosen.size()) admitted.resize(indices[results.size()]);
  return admitted;
}

Problem::Problem(Case start, CaseTest test, std::uint64_t max_tries,
                 std::function<bool()> out_of_time)
    : best_(std::move(start)),
      test_(std::move(test)),
      max_tries_(max_tries),
      out_of_time_(std::move(out_of_time)) {
  results_[hash_bytes(best_.input)] = true;
}

bool Problem::slow() const {
  return quickest_try_ > slow_try_seconds && tries_ > 0;
}

bool Problem::spent() {
  spent_ = spent_ || tries_ >= max_tries_ || (out_of_time_ && out_of_time_());
  return spent_;
}

bool Problem::passed(const Case& candidate) const {
  const auto result = results_.find(hash_bytes(candidate.input));
  return result != results_.end() && result->second;
}

void Problem::test_new(const std::vector<Case>& candidates, bool first_only) {
  std::vector<Case> untried;
  for (const Case& candidate : candidates) {
    if (first_only && passed(candidate)) break;
    if (results_.try_emplace(hash_bytes(candidate.input), false).second) {
      untried.push_back(candidate);
    }
  }
  std::size_t done = 0;
  for (bool found = false; done < untried.size() && !(found && first_only) && !spent();) {
    const std::size_t count = std::min<std::uint64_t>(untried.size() - done, max_tries_ - tries_);
    const Stopwatch watch;
    const std::vector<bool> results = test_(std::span(untried).subspan(done, count));
    quickest_try_ = std::min(quickest_try_, watch.seconds() / static_cast<double>(results.size()));
    for (const bool result : results) {
      results_[hash_bytes(untried[done++].input)] = result;
      found |= result;
      ++tries_;
    }
  }
  for (; done < untried.size(); ++done) results_.erase(hash_bytes(untried[done].input));
}

std::optional<std::size_t> Problem::attempt(std::vector<Case> candidates) {
  std::vector<Case> eligible;
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (!smaller(candidates[index], best_)) continue;
    eligible.push_back(std::move(candidates[index]));
    indices.push_back(index);
  }
  const std::uint64_t tries_before = tries_;
  test_new(eligible, true);
  for (std::size_t i = 0; i < eligible.size(); ++i) {
    if (!passed(eligible[i])) continue;
    best_ = std::move(eligible[i]);
    width_ = std::min(width_, width_after_success);
    return indices[i];
  }
  if (tries_ > tries_before) width_ = slow() ? 1 : std::min(max_width, 2 * width_);
  return std::nullopt;
}

std::vector<bool> Problem::probe(const std::vector<Case>& candidates) {
  test_new(candidates, false);
  std::vector<bool> results;
  results.reserve(candidates.size());
  for (const Case& candidate : candidates) results.push_back(passed(candidate));
  return results;
}

View View::of_step(Problem& problem, std::size_t step) {
  return {problem, step, nullptr};
}

View View::of_choices(Problem& problem, Generator& generator) {
  return {problem, 0, &generator};
}

std::size_t View::name_size() const {
  const StepView step = problem_.best().step(step_);
  return step.verb == Verb::call ? step.payload.find(' ') + 1 : 0;
}

BytesView View::text() const {
  if (generator_ != nullptr) return problem_.best().choices;
  return problem_.best().step(step_).payload.substr(name_size());
}

std::vector<Case> View::build(std::vector<Bytes> texts) const {
  const Case& best = problem_.best();
  std::vector<Case> cases;
  for (Bytes& text : texts) {
    if (generator_ != nullptr) {
      cases.push_back({.generator = best.generator, .choices = std::move(text)});
    } else if (best.is_sequence()) {
      std::vector<Step> steps = best.steps;
      steps[step_].payload.replace(name_size(), Bytes::npos, text);
      cases.push_back(Case::sequence(std::move(steps)));
    } else {
      cases.push_back(Case::of(std::move(text)));
    }
  }
  if (generator_ != nullptr) generator_->generate(cases, nullptr);
  return cases;
}

void View::sweep(const std::function<Edits(BytesView)>& edits_of, bool restart) const {
  if (problem_.spent()) return;
  Edits edits = edits_of(text());
  for (std::size_t next = 0; next < edits.size() && !problem_.spent();) {
    const std::size_t end = std::min(edits.size(), next + problem_.width());
    std::vector<Bytes> texts;
    for (std::size_t i = next; i < end; ++i) texts.push_back(edited(text(), edits[i]));
    if (const std::optional<std::size_t> hit = problem_.attempt(build(std::move(texts)))) {
      next = restart ? 0 : next + *hit;
      edits = edits_of(text());
    } else {
      next = end;
    }
  }
}

}  // namespace outvote
