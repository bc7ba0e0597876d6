#pragma once

#include <map>

#include "core/model/syntax.h"
#include "core/triage/probe.h"

namespace outvote {

/// Finds out what a part of a tree comes to, by making a case of it alone and asking the probe's
/// pair. So two parts can be told to have the same answer with no knowledge of the language.
class Evaluator {
 public:
  Evaluator(Probe& probe, const Syntax& syntax) : probe_(probe), syntax_(syntax) {}

  /// `part` in the cheapest whole case that shows its answer. Nothing if it cannot stand alone.
  std::optional<Tree> alone(const Tree& part);

  /// For a part that needs the names around it: `root`, with what shows the part's answer in place
  /// of the item that holds it and of those that follow. One for each list that the part is in.
  std::vector<Tree> after_its_declarations(const Tree& root, const Site& site);

  /// Those of `candidates` that the witness takes for the same as the part at `site`, and on which
  /// the pair agrees.
  std::vector<Tree> with_same_answer(const Site& site, const std::vector<Tree>& candidates);

  /// Operations on literals that can stand in `slot`, some of each rule. Always the same ones.
  std::vector<Tree> operations_for(std::uint32_t slot) const;

  /// The result for each tree. One that cannot be written is silent.
  std::vector<Probe::Result> run(const std::vector<Tree>& trees);

  /// The cases of those of `trees` that can be written. The others are removed.
  std::vector<Case> written(std::vector<Tree>& trees) const;

 private:
  /// The cheapest telling context of any slot that admits `part`. Null if there is none.
  const Context* context_for(const Tree& part);
  /// Of the slot's cheapest contexts, the first in which its literals give the most answers.
  const Context* telling_context(std::uint32_t slot);
  /// How many different values the witness gives.
  std::size_t answers_in(const Context& context, const std::vector<Tree>& fillers);
  /// The slot's cheapest context, with each other rule in each place beside its hole.
  std::vector<Context> refilled(std::uint32_t slot) const;

  Probe& probe_;
  const Syntax& syntax_;
  std::map<std::uint32_t, std::optional<Context>> telling_;  ///< By slot.
};

}  // namespace outvote
