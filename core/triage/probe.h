#pragma once

#include "core/model/stopwatch.h"
#include "core/triage/experiments.h"

namespace outvote {

/// Asks one pair whether candidates still show one symptom, within the budget for one case.
class Probe {
 public:
  enum class Result : std::uint8_t {
    shows,
    differs,   ///< In another way.
    accepted,  ///< Both give the same value.
    refused,   ///< By both.
    silent,    ///< One skipped, or both failed.
  };

  /// `contrast` is what the pair made of `subject`.
  Probe(Experiments& experiments, Pair pair, const Case& subject, const Contrast& contrast);

  std::vector<Result> run(std::span<const Case> candidates);
  std::vector<Contrast> compare(std::span<const Case> candidates);

  /// Passes the candidates that show the symptom and are not barred.
  CaseTest test();
  using Filter = std::function<bool(const Case&)>;
  /// The first of `candidates` that `test` passes and `admits` takes. It tries few at first, and
  /// more as they fail.
  std::optional<std::size_t> first_passing(std::span<const Case> candidates, const Filter& admits);
  /// As that, but any difference will do unless the symptom is pinned. It is the symptom from then.
  std::optional<std::size_t> first_differing(std::span<const Case> candidates);

  /// Whether the budget is used up, or the run is ending.
  bool spent() const;
  /// Whether a try that shows the symptom takes so long that only a few are worth making.
  bool dear() const;

  Experiments& experiments() const { return experiments_; }
  Pair pair() const { return pair_; }
  const Symptom& symptom() const { return symptom_; }

  /// Says which candidates may not be taken, whatever they show. May be empty.
  std::function<bool(const Case&)> bars;
  /// Says whether a step from one case to another brings in a known trigger.
  std::function<bool(const Case&, const Case&)> enters = [](const Case&, const Case&) {
    return false;
  };
  /// Says whether a core needs no more work, since it is that of a known cause.
  std::function<bool(const Case&)> is_known = [](const Case& /*core*/) { return false; };
  bool pinned = false;

 private:
  std::optional<std::size_t> first_of(std::span<const Case> candidates, bool any_difference,
                                      const Filter& admits);
  Symptom symptom_of(const Case& subject, const Contrast& contrast) const;

  Experiments& experiments_;
  Pair pair_;
  Symptom symptom_;
  bool keeps_form_;  ///< A candidate that has lost its form is not sent, and gets no answers.
  Stopwatch watch_;
  std::uint64_t first_try_;
  std::optional<double> quickest_try_;  ///< In seconds.
};

constexpr bool agrees(Probe::Result result) {
  return result == Probe::Result::accepted || result == Probe::Result::refused;
}

/// How to ask about candidates that may well fail as `symptom` does.
BatchOptions options_for(const Symptom& symptom);

}  // namespace outvote
