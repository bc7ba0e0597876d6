#include "core/triage/probe.h"

#include <algorithm>

namespace outvote {
namespace {

/// While a hang is reduced, every success costs the whole limit. The result is checked in full.
constexpr double patience_for_hangs = 0.25;
constexpr double dear_try_seconds = 0.02;
constexpr double dear_mean_seconds = 0.2;
constexpr std::size_t widest_batch = 64;

}  // namespace

BatchOptions options_for(const Symptom& symptom) {
  const bool hangs = symptom.has(Status::timeout);
  return {.patience = hangs ? patience_for_hangs : 1,
          .singly = hangs || symptom.has(Status::crash)};
}

Probe::Probe(Experiments& experiments, Pair pair, const Case& subject, const Contrast& contrast)
    : experiments_(experiments),
      pair_(pair),
      symptom_(symptom_of(subject, contrast)),
      keeps_form_(experiments.settings().has_form && experiments.has_form(subject)),
      first_try_(experiments.tries()) {}

Symptom Probe::symptom_of(const Case& subject, const Contrast& contrast) const {
  return {experiments_.judge(), experiments_.whole(subject).input, contrast.own.view(),
          contrast.other.view()};
}

std::vector<Contrast> Probe::compare(std::span<const Case> candidates) {
  const Stopwatch watch;
  const std::uint64_t before = experiments_.tries();
  std::vector<Case> sent;
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < candidates.size(); ++place) {
    if (keeps_form_ && !experiments_.has_form(candidates[place])) continue;
    sent.push_back(candidates[place]);
    places.push_back(place);
  }
  std::vector<Contrast> contrasts(candidates.size());
  auto place = places.begin();
  for (Contrast& contrast : experiments_.compare(sent, pair_, options_for(symptom_))) {
    contrasts[*place++] = std::move(contrast);
  }
  if (const auto tries = static_cast<double>(experiments_.tries() - before); tries > 0) {
    quickest_try_ = std::min(quickest_try_.value_or(watch.seconds()), watch.seconds() / tries);
  }
  return contrasts;
}

std::vector<Probe::Result> Probe::run(std::span<const Case> candidates) {
  std::vector<Result> results;
  for (const Contrast& contrast : compare(candidates)) {
    if (contrast.differ) {
      const bool same = symptom_.persists_in(symptom_of(candidates[results.size()], contrast));
      results.push_back(same ? Result::shows : Result::differs);
    } else if (contrast.agree()) {
      results.push_back(contrast.own.status == Status::ok ? Result::accepted : Result::refused);
    } else {
      results.push_back(Result::silent);
    }
  }
  return results;
}

CaseTest Probe::test() {
  return [this](std::span<const Case> candidates) {
    std::vector<bool> passed;
    for (const Result result : run(candidates)) {
      passed.push_back(result == Result::shows && !(bars && bars(candidates[passed.size()])));
    }
    return passed;
  };
}

std::optional<std::size_t> Probe::first_of(std::span<const Case> candidates, bool any_difference,
                                           const Filter& admits) {
  std::size_t width = options_for(symptom_).singly || dear() ? 1 : 4;
  for (std::size_t first = 0; first < candidates.size() && !spent();) {
    const std::span<const Case> some =
        candidates.subspan(first, std::min(width, candidates.size() - first));
    const std::vector<Result> results = run(some);
    for (std::size_t i = 0; i < some.size(); ++i) {
      const bool counts =
          results[i] == Result::shows || (any_difference && results[i] == Result::differs);
      if (counts && !(bars && bars(some[i])) && (!admits || admits(some[i]))) return first + i;
    }
    first += some.size();
    if (!dear()) width = std::min(2 * width, widest_batch);
  }
  return std::nullopt;
}

std::optional<std::size_t> Probe::first_passing(std::span<const Case> candidates,
                                                const Filter& admits) {
  return first_of(candidates, false, admits);
}

std::optional<std::size_t> Probe::first_differing(std::span<const Case> candidates) {
  const std::optional<std::size_t> found = first_of(candidates, !pinned, {});
  if (found) symptom_ = symptom_of(candidates[*found], compare(candidates.subspan(*found, 1))[0]);
  return found;
}

bool Probe::spent() const {
  const TriageSettings& budget = experiments_.settings();
  return experiments_.tries() - first_try_ >= budget.tries || watch_.seconds() > budget.seconds ||
         experiments_.hurried();
}

bool Probe::dear() const {
  const auto tries = static_cast<double>(experiments_.tries() - first_try_);
  // The first few tries may include the start of a process, and a mean follows a busy machine.
  return symptom_.has(Status::timeout) || (tries > 3 && quickest_try_ > dear_try_seconds) ||
         watch_.seconds() > dear_mean_seconds * (tries + 10);
}

}  // namespace outvote
