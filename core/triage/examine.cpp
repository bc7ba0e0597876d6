#include "core/triage/examine.h"

#include <algorithm>

#include "core/triage/shrink.h"
#include "core/triage/unsteady.h"

namespace outvote {
namespace {

using Outcome = Explanation::Outcome;

/// The camp that the member was held against when the case was met.
MemberList opponents_in(const Experiments& experiments, const Signature& signature) {
  return leading_camp(experiments.judge().decide(signature), experiments.panel().members);
}

/// The one whose refusal gave the reason, since only its words can keep that.
std::size_t witness_for(const Experiments& experiments, const Symptom& symptom,
                        const MemberList& opponents) {
  return contains(opponents, symptom.speaker) ? symptom.speaker : experiments.soundest(opponents);
}

class CaseExamination {
 public:
  CaseExamination(Experiments& experiments, Catalog& catalog, const QueuedCase& queued,
                  bool must_list, Examination& result)
      : experiments_(experiments),
        catalog_(catalog),
        queued_(queued),
        member_(queued.symptom.member),
        met_(*queued.example),
        opponents_(opponents_in(experiments, met_.signature)),
        result_(result),
        tracer_(experiments, catalog, queued, must_list, result) {
    std::erase(opponents_, member_);
  }

  CaseExamination(const CaseExamination&) = delete;
  CaseExamination& operator=(const CaseExamination&) = delete;

  ~CaseExamination() {
    experiments_.keep_fresh({});
    experiments_.await({}, nullptr);
  }

  /// `history` takes the place of the queued case's own.
  void run(std::optional<std::vector<Case>> history) {
    history_ = std::move(history);
    const bool is_own = queued_.origin == QueuedCase::Origin::triage;
    if (!(is_own ? experiments_.valid(met_.subject) : experiments_.check_validity(met_.subject))) {
      result_.outcome = Outcome::invalid;
      return;
    }
    const Signature& signature = met_.signature;
    const MemberList awaited =
        experiments_.needs_whole_panel ? participants(signature) : MemberList{member_};
    experiments_.await(united(awaited, unasked_in(signature)), &met_.subject);
    experiments_.renew_budget();
    try {
      hear_witnesses();
    } catch (Postponed& postponed) {
      result_.postponed = std::move(postponed.smallest);
    } catch (MemberAway& away) {
      result_.away = std::move(away);
    }
    if (result_.postponed || result_.away) result_.cores.clear();
    if (result_.cores.empty() && result_.outcome == Outcome::traced)
      result_.outcome = Outcome::unexplained;
  }

 private:
  void hear_witnesses() {
    MemberList majority = queued_.symptom.outvoted ? participants(met_.signature) : MemberList();
    std::erase_if(majority, [&](std::size_t other) {
      return other == member_ || together(met_.signature, other, member_);
    });
    while (!opponents_.empty()) {
      const Pair pair{member_, witness_for(experiments_, queued_.symptom, opponents_)};
      const std::optional<Cores> cores = explain(pair, majority);
      if (!cores) continue;
      const auto own =
          std::ranges::find_if(*cores, [&](const CoreRef& core) { return core->blames(member_); });
      if (own != cores->end()) {
        result_.outcome = Outcome::traced;
        result_.cores = {*own};
        std::ranges::remove_copy(*cores, std::back_inserter(result_.cores), *own);
        return;
      }
      // Without an account of this witness, nothing shows the vote to be a coincidence.
      if (cores->empty() && result_.outcome != Outcome::not_repeated) return result_.cores.clear();
      result_.cores.insert(result_.cores.end(), cores->begin(), cores->end());
      if (cores->empty() || majority.empty()) break;
      std::erase_if(opponents_, [&](std::size_t other) {
        return other == pair.witness || std::ranges::any_of(*cores, [&](const CoreRef& core) {
                 return !core->record.owner && together(core->signature, other, pair.witness);
               });
      });
    }
    if (!result_.cores.empty()) result_.outcome = Outcome::traced;
  }

  /// Nothing if the pair is to be tried again.
  std::optional<Cores> explain(Pair pair, const MemberList& majority) {
    try {
      const Example again =
          check_steady(experiments_, start_late(experiments_, met_, pair), pair, may_vary());
      MemberList changed = pair.both();
      std::erase_if(changed, [&](std::size_t member) {
        return again.signature.status(member) == met_.signature.status(member);
      });
      if (has_absence(again, pair)) return Cores();
      if (!separates(again.signature, pair) || (!changed.empty() && !experiments_.keeps_fresh())) {
        throw NotRepeated{changed};
      }
      return tracer_.trace(again, pair, majority);
    } catch (const NotRepeated& failure) {
      return explain_change(pair, failure.changed);
    }
  }

  /// Garbage on some inputs is a fault with a trigger. Garbage on the empty input too has none.
  bool may_vary() const {
    const auto needs_nothing = [&](const CoreRef& core) {
      return core->record.owner == member_ && core->record.smallest.subject.input.empty();
    };
    return queued_.symptom.outvoted && std::ranges::none_of(*catalog_.cores(), needs_nothing);
  }

  static bool has_absence(const Example& example, Pair pair) {
    return std::ranges::any_of(pair.both(), [&](std::size_t member) {
      return example.signature.status(member) == Status::absent;
    });
  }

  std::optional<Cores> explain_change(Pair pair, const MemberList& changed) {
    experiments_.panel().memory.clear();
    if (experiments_.keeps_fresh()) return Cores();
    // One that was met in triage may owe its answers to what triage ran before it.
    if (queued_.origin == QueuedCase::Origin::triage) return Cores();
    if (!history_) {
      const std::shared_ptr<const History> history = queued_.history.lock();
      history_ = history ? history->before(queued_.place) : std::vector<Case>();
    }
    const auto [found, fresh] =
        find_unsteady(experiments_, catalog_, queued_, *history_, changed, pair);
    result_.new_finding |= found.is_new_finding;
    experiments_.renew_budget();
    if (found.core) return Cores{found.core};
    if (fresh && !separates(fresh->signature, pair)) {
      if (!has_absence(*fresh, pair)) result_.outcome = Outcome::not_repeated;
      return Cores();
    }
    // It is steady in fresh processes, so it was triage's own candidates that spoiled the warm
    // ones. The steps of a sequence are meant to leave state behind, and so they do in everybody.
    experiments_.keep_fresh(met_.subject.is_sequence()
                                ? participants(met_.signature)
                                : united(dissenters(met_.signature), pair.both()));
    return std::nullopt;
  }

  Experiments& experiments_;
  Catalog& catalog_;
  const QueuedCase& queued_;
  const std::size_t member_;
  const Example& met_;
  MemberList opponents_;  ///< Those whose stand against the member has no account yet.
  Examination& result_;
  Tracer tracer_;
  std::optional<std::vector<Case>> history_;
};

}  // namespace

void examine(Experiments& experiments, Catalog& catalog, const QueuedCase& queued, bool must_list,
             Examination& result) {
  CaseExamination(experiments, catalog, queued, must_list, result).run(std::nullopt);
}

void examine(Experiments& experiments, Catalog& catalog, const Death& death, Examination& result) {
  std::vector<Case> cases = death.history->before(death.end);
  const auto first = static_cast<std::ptrdiff_t>(cases.size() - (death.end - death.first));
  result.outcome = Outcome::not_repeated;
  for (std::uint32_t replay = 0; replay < confirming_processes && !experiments.hurried();
       ++replay) {
    experiments.refresh({death.member});
    const std::vector<Transcript> runs = experiments.transcripts(cases, death.member);
    const auto fatal = std::find_if(runs.begin() + first, runs.end(), [](const Transcript& run) {
      return std::ranges::any_of(run, failed, &Answer::status);
    });
    if (fatal == runs.end()) continue;
    const auto example = std::make_shared<Example>(
        experiments.example_with(cases[fatal - runs.begin()], death.member, *fatal));
    cases.resize(fatal - runs.begin());
    if (example->signature.divergent()) {
      QueuedCase queued{{example, {death.member, true}, death.seconds}};
      queued.careful = true;
      result.outcome = Outcome::traced;
      CaseExamination(experiments, catalog, queued, true, result).run(std::move(cases));
    }
    break;
  }
  experiments.refresh({death.member});
}

Pair pair_for(const Experiments& experiments, const QueuedCase& queued) {
  const MemberList opponents = opponents_in(experiments, queued.example->signature);
  return {queued.symptom.member, witness_for(experiments, queued.symptom, opponents)};
}

Cores heal_cases(Experiments& experiments, const Catalog& catalog, std::span<QueuedCase> cases) {
  const std::shared_ptr<const Cores> known = catalog.cores();
  experiments.renew_budget();
  std::deque<Split> splits;
  std::vector<Patient> patients;
  for (const QueuedCase& queued : cases) {
    const Symptom& symptom = queued.symptom;
    const Pair pair = pair_for(experiments, queued);
    Cores cores = cores_for(*known, pair, {});
    // To clear one that is outvoted takes more than one witness.
    if (symptom.outvoted)
      std::erase_if(cores, [&](const CoreRef& core) { return !core->blames(pair.member); });
    splits.push_back({experiments.tree_of(queued.example->subject), pair, symptom});
    patients.push_back({&splits.back(), std::move(cores)});
  }
  heal(experiments, patients);
  Cores cures;
  for (Patient& patient : patients) {
    QueuedCase& queued = cases[cures.size()];
    queued.likeness = patient.likeness;
    queued.is_by_reason = false;
    // Whatever core such a case has would join that one by its reason.
    if (!patient.cure && std::ranges::none_of(queued.aliases, &Alias::kept) &&
        catalog.reasons()->names_the_fault(queued.symptom)) {
      const auto alike = std::ranges::find_if(patient.cores, [&](const CoreRef& core) {
        const Example& example = core->record.smallest;
        return separates(core->signature, patient.split->pair) &&
               core->record.confirmation.shows_at_once() &&
               persists(queued.symptom,
                        symptom_of(experiments.judge(), example, patient.split->pair)) &&
               experiments.enters_no_class(queued.example->subject, example.subject);
      });
      if (alike != patient.cores.end()) patient.cure = *alike;
      queued.is_by_reason = patient.cure != nullptr;
    }
    cures.push_back(patient.cure && experiments.valid(queued.example->subject) ? patient.cure
                                                                               : nullptr);
  }
  return cures;
}

}  // namespace outvote
