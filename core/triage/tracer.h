#pragma once

#include "core/triage/healing.h"

namespace outvote {

/// Thrown when time runs out on a case that would only add a doubtful finding: its symptom is on
/// record already, or its vote may be that of several faults. It is left for later.
struct Postponed {};

/// What it takes for a case to be credited to a known core without being reduced.
enum class Care : std::uint8_t {
  quick,     ///< The core's repair makes both accept it, or as below.
  careful,   ///< It matches the trigger firmly, and healing that makes the pair agree.
  thorough,  ///< Nothing will do.
};

/// Finds the cores that make two members differ on a case, and adds new ones to the catalog. Its
/// functions throw NotRepeated, Postponed and TriageStopped.
class Tracer {
 public:
  Tracer(Experiments& experiments, Catalog& catalog, Care care, double seconds)
      : experiments_(experiments), catalog_(catalog), care_(care), seconds_(seconds) {}

  /// Empty if there is no room for another core.
  Cores trace(const Example& met, Pair pair);

  /// The divergent inputs that came up in the experiments, and that may have other causes.
  std::vector<Example> take_met() { return std::move(met_); }
  bool has_reduced() const { return has_reduced_; }
  /// How far its last reduction of the case got.
  const std::optional<Case>& smallest() const { return smallest_; }

 private:
  /// The known cores that could explain `split`, and that it matches firmly.
  Cores matching(const Split& split) const;
  /// The one whose repair cures it, though it matches only loosely. May be null.
  CoreRef repaired_by(const Split& split) const;
  Cores isolate(const Split& split, const Example& original);
  Cores identify(const Reduction& reduction, const Probe& reducing, const Example& original);
  /// The known cores that a reduced case is one of.
  Cores recognise(const Split& cut, bool minimal, const Symptom& symptom) const;
  /// The witness may be wrong on a reduced case too, or both of the pair may be. So whoever of the
  /// two is outvoted on it is traced anew, against the soundest member of the leading camp.
  Cores trace_against_leading_camp(const Split& cut, const Example& original);
  Cores establish(const Split& cut, bool minimal, const Probe& reducing, const Example& original);
  /// As `trace`, for an input that an experiment made: one that does not repeat has no cores. It
  /// can still be postponed, since a core whose bystanders are unknown could blame one of them.
  Cores trace_aside(const Example& example, Pair pair);
  /// Cuts a generated core as text, if the panel allows that. It changes no id.
  void polish(CoreRecord& record, Probe& probe, bool keep_answers);

  Experiments& experiments_;
  Catalog& catalog_;
  Care care_;
  double seconds_;  ///< When the case was met.
  std::size_t depth_ = 0;
  bool has_reduced_ = false;
  std::size_t retracings_ = 0;  ///< The calls of `trace_against_leading_camp` that it is within.
  std::optional<Case> smallest_;
  std::vector<Example> met_;
};

}  // namespace outvote
