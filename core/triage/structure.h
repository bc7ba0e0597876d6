#pragma once

#include <memory>

#include "core/findings/pattern.h"
#include "core/triage/probe.h"

namespace outvote {

/// What experiments on a core showed.
struct Generalisation {
  Case core;  ///< In its normal form.
  std::string text;
  Bytes place;
  Pattern pattern;
  std::vector<Case> alike;        ///< It with one part redrawn, and still showing the symptom.
  std::vector<Case> near_misses;  ///< Likewise, but agreed on by the pair. The closest first.
};

/// A case, in the form in which triage takes it apart: a tree, a generator's choices, or text.
/// `subject` and the generators must outlive it.
class Structure {
 public:
  virtual ~Structure() = default;

  virtual Match match(const Pattern& pattern) const = 0;
  /// It without what matches, in several ways. The likeliest to be cured come first.
  virtual std::vector<Case> healed(const Pattern& pattern) const = 0;

  /// Cuts away all that the probe's symptom does not need.
  virtual Reduction reduce(Probe& probe) const = 0;
  /// For one that has been reduced. It stops as soon as the probe knows the core.
  virtual Generalisation generalise(Probe& probe) const = 0;
  /// Some of the cases that it holds, each a little smaller.
  virtual std::vector<Case> cuts(Probe& probe) const = 0;
};

/// Runs no implementation, so it may be used from any thread.
std::unique_ptr<Structure> make_structure(const Case& subject, const Generators& generators,
                                          const TriageSettings& settings);

inline std::unique_ptr<Structure> make_structure(const Case& subject,
                                                 const Experiments& experiments) {
  return make_structure(subject, experiments.generators(), experiments.settings());
}

/// For a case that `generator` made, and that may be changed only through its choices.
std::unique_ptr<Structure> make_choice_structure(const Case& subject, Generator& generator);

}  // namespace outvote
