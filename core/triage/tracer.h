#pragma once

#include "core/triage/confirm.h"
#include "core/triage/healing.h"

namespace outvote {

struct Generalisation;
struct Neighbours;

/// Thrown when time runs out on a case that would only add a doubtful finding: its symptom has one
/// already, or its vote may be that of several faults. It is left for later.
struct Postponed {
  Case smallest;  ///< How far it was cut.
};

/// What the experiments on one case have added to the catalog, or come across.
struct Discoveries {
  std::vector<UnconfirmedCore> unconfirmed;
  std::vector<Example> met;  ///< Divergent inputs that may have other causes.
  Cores rough;               ///< New cores that are not fully reduced, since time was short.
  bool new_finding = false;
};

/// Those of `cores` that can explain why the pair differs. `majority` are all who stood against the
/// member, if it was outvoted: a question explains that away only if one of them takes its side
/// there.
Cores cores_for(const Cores& cores, Pair pair, const MemberList& majority);

/// Finds the cores that make two members differ on a case, and adds new ones to the catalog. Its
/// functions throw NotRepeated, Postponed and TriageStopped.
class Tracer {
 public:
  /// For the examination of `queued`. With `must_list`, half a reduction is better than none.
  Tracer(Experiments& experiments, Catalog& catalog, const QueuedCase& queued, bool must_list,
         Discoveries& discoveries)
      : experiments_(experiments),
        catalog_(catalog),
        queued_(queued),
        must_list_(must_list),
        found_(discoveries) {}

  /// `met` has at least the pair's answers. The core that it counts for comes first. Empty if there
  /// is no room for another.
  Cores trace(const Example& met, Pair pair, const MemberList& majority = {});

 private:
  /// Reduces the case, clear of `known`, and gives the core that it is or becomes.
  Cores isolate(const Example& met, Pair pair, const MemberList& majority, const Cores& known);
  Cores establish(Example core, const Split& split, const Reduction& reduction, Cores cured_with);
  Neighbourhood neighbourhood_in(const Generalisation& general) const;
  /// Whoever else is wrong on a core, or near it, is examined in turn.
  void note_leads(const Example& core, const Generalisation& general, const Neighbours& neighbours);
  /// The known cores that the new core's own repairs cure.
  Cores cured_by(const KnownCore& core, Pair pair);
  CoreRef admit(CoreRecord record, Pair pair);
  /// The cores of a cut-down version that does not outvote the member. Nothing if `core` holds none
  /// of them: then the cut has only brought in another cause, and says nothing of the vote.
  std::optional<Cores> trace_within(const Example& core, const Example& cut, Pair pair);
  /// As `trace`, for an input that an experiment made: one that does not repeat has no cores.
  Cores trace_aside(const Example& example, Pair pair);

  Experiments& experiments_;
  Catalog& catalog_;
  const QueuedCase& queued_;
  bool must_list_;
  Discoveries& found_;
  std::size_t depth_ = 0;
  const Case* original_ = nullptr;
  CoreRef cure_;  ///< What heals a case that is reduced all the same.
};

}  // namespace outvote
