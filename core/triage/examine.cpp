#include "core/triage/examine.h"

#include <algorithm>

#include "core/model/dissent.h"
#include "core/triage/confirm.h"
#include "core/triage/tracer.h"
#include "core/triage/unsteady.h"

namespace outvote {
namespace {

using Outcome = Explanation::Outcome;

constexpr int death_replays = 3;

/// Failures first, and then the smallest camp.
std::optional<Pair> next_pair(const Signature& signature, const MemberList& voters,
                              const Experiments& experiments) {
  std::vector<MemberList> camps = camps_of(signature);
  for (MemberList& camp : camps) {
    std::erase_if(camp, [&](std::size_t member) { return !contains(voters, member); });
  }
  std::erase(camps, MemberList());
  std::ranges::stable_sort(camps, std::greater(), &MemberList::size);
  for (const std::size_t member : voters) {
    // A failure needs no more of its witness than an answer.
    if (failed(signature.status(member)) && signature.divergent()) {
      return Pair{member, experiments.soundest((camps.empty() ? camps_of(signature) : camps)[0])};
    }
  }
  if (camps.size() < 2) return std::nullopt;
  return Pair{experiments.soundest(camps.back()), experiments.soundest(camps[0])};
}

class CaseExamination {
 public:
  CaseExamination(Experiments& experiments, Catalog& catalog, const QueuedCase& queued,
                  bool thorough)
      : experiments_(experiments),
        catalog_(catalog),
        queued_(queued),
        thorough_(thorough),
        voters_(participants(queued.stratum.signature)) {}
  CaseExamination(const CaseExamination&) = delete;
  CaseExamination& operator=(const CaseExamination&) = delete;
  ~CaseExamination() {
    experiments_.keep_fresh({});
    experiments_.await({}, nullptr);
  }

  /// `history` takes the place of the queued case's own.
  Examination run(std::optional<std::vector<Case>> history) {
    const bool valid = queued_.origin == QueuedCase::Origin::triage
                           ? experiments_.valid(queued_.subject)
                           : experiments_.check_validity(queued_.subject);
    if (!valid) return {{Outcome::invalid}};
    history_ = std::move(history);
    const Signature& signature = queued_.stratum.signature;
    const MemberList& awaited = experiments_.needs_whole_panel ? voters_ : dissenters(signature);
    experiments_.await(united(awaited, unasked_in(signature)), &queued_.subject);
    try {
      return explain_all();
    } catch (MemberAway& away) {
      experiments_.forget();
      return {.explanation = {Outcome::unexplained}, .away = std::move(away)};
    }
  }

 private:
  Examination explain_all() {
    const Signature& signature = queued_.stratum.signature;
    met_ = experiments_.ask(queued_.subject);
    const bool repeats = same_signature(signature, met_.signature);
    // One that was met in triage may owe its signature to what triage ran before it.
    if (!repeats && queued_.origin == QueuedCase::Origin::triage) return {{Outcome::not_repeated}};
    if (!repeats) set_aside_unsteady(changed_between(signature, met_.signature));
    if (repeats) experiments_.time_members(met_);
    while (!result_.postponed) {
      const std::optional<Pair> pair = next_pair(met_.signature, voters_, experiments_);
      if (!pair) break;
      explain(*pair);
    }
    return finish();
  }

  void explain(Pair pair) {
    const Care usual = queued_.origin == QueuedCase::Origin::campaign ? Care::quick : Care::careful;
    Tracer tracer(experiments_, catalog_, thorough_ ? Care::thorough : usual, queued_.seconds);
    const std::size_t voters = voters_.size();
    try {
      for (const CoreRef& core : tracer.trace(met_, pair)) charge(core, pair);
      result_.reduced |= tracer.has_reduced();
      std::ranges::move(tracer.take_met(), std::back_inserter(result_.met));
    } catch (const Postponed&) {
      result_.postponed = tracer.smallest().value_or(met_.subject);
      return;
    } catch (const NotRepeated& failure) {
      if (set_aside_unsteady(failure.changed)) return;
      // It is steady in fresh processes, so it was triage's own candidates that spoiled the warm
      // ones. The steps of a sequence are meant to leave state behind, and so they do in everybody.
      if (!experiments_.keeps_fresh()) {
        const Signature& fresh = met_.signature;
        experiments_.keep_fresh(met_.subject.is_sequence()
                                    ? participants(fresh)
                                    : united(dissenters(fresh), pair.both()));
        return;
      }
    }
    if (voters_.size() < voters) return;
    result_.explanation.outcome = Outcome::unexplained;
    std::erase(voters_, pair.member);
  }

  /// Returns whether anybody was.
  bool set_aside_unsteady(const MemberList& changed) {
    result_.reduced = true;
    experiments_.forget();
    if (experiments_.keeps_fresh()) return false;
    if (!history_) {
      const std::shared_ptr<const History> history = queued_.history.lock();
      history_ = history ? history->before(queued_.place) : std::vector<Case>();
    }
    UnsteadySearch search(experiments_, catalog_, queued_, *history_);
    const std::size_t voters = voters_.size();
    for (const CoreRef& core : search.find(changed, voters_)) take_out(core, core->inconsistent);
    if (search.fresh()) met_ = *search.fresh();
    return voters_.size() < voters;
  }

  void charge(const CoreRef& core, Pair pair) {
    // One that was found against a third may speak against a member that was right in this case.
    MemberList losers = core->losers(pair);
    std::erase_if(losers, [&](std::size_t member) {
      return !separates(core->signature, pair) &&
             core->signature.status(member) != met_.signature.status(member);
    });
    MemberList charged = losers;
    for (const std::size_t other : thorough_ ? MemberList() : voters_) {
      const auto is_mate = [&](std::size_t loser) {
        return together(met_.signature, loser, other) && together(core->signature, loser, other);
      };
      if (std::ranges::any_of(losers, is_mate)) charged = united(charged, {other});
    }
    take_out(core, charged);
  }

  void take_out(const CoreRef& core, const MemberList& who) {
    if (who.empty()) return;
    if (std::ranges::count(result_.cores, core) == 0) result_.cores.push_back(core);
    charged_[core->id] = united(charged_[core->id], who);
    std::erase_if(voters_, [&](std::size_t member) { return contains(who, member); });
  }

  /// Those that are left answered as they do on the cores. A ruling may yet hold that wrong.
  Examination finish() {
    for (const CoreRef& core : result_.cores) {
      MemberList others = core->inconsistent.empty() ? voters_ : MemberList();
      std::erase_if(others, [&](std::size_t member) {
        const auto sides_with = [&](std::size_t loser) {
          return together(core->signature, member, loser);
        };
        return !answered(core->signature.status(member)) ||
               (has_lead(camps_of(core->signature))
                    ? contains(dissenters(core->signature), member)
                    : std::ranges::any_of(charged_[core->id], sides_with));
      });
      result_.explanation.charges.push_back({core->id, united(charged_[core->id], others)});
    }
    Explanation& explanation = result_.explanation;
    std::sort(explanation.charges.begin(), explanation.charges.end());
    if (explanation.charges.empty() && explanation.outcome == Outcome::traced) {
      // Only those who were asked again can show that it does not recur.
      const auto is_absent = [&](std::size_t member) {
        return met_.signature.status(member) == Status::absent;
      };
      const bool all_asked =
          std::ranges::none_of(participants(queued_.stratum.signature), is_absent);
      explanation.outcome = all_asked ? Outcome::not_repeated : Outcome::unexplained;
    }
    return std::move(result_);
  }

  Experiments& experiments_;
  Catalog& catalog_;
  const QueuedCase& queued_;
  bool thorough_;
  std::optional<std::vector<Case>> history_;
  Example met_;
  MemberList voters_;  ///< Those whose answer has not been traced to anything.
  std::map<std::string, MemberList> charged_;
  Examination result_;
};

}  // namespace

Examination examine(Experiments& experiments, Catalog& catalog, const QueuedCase& queued,
                    bool thorough) {
  return CaseExamination(experiments, catalog, queued, thorough).run(std::nullopt);
}

Examination examine(Experiments& experiments, Catalog& catalog, const Death& death) {
  std::vector<Case> cases = death.history->before(death.end);
  const std::size_t first = cases.size() - (death.end - death.first);
  Examination result{{Outcome::not_repeated}};
  for (int replay = 0; replay < death_replays && !experiments.hurried(); ++replay) {
    experiments.refresh({death.member});
    const std::vector<Transcript> runs = experiments.transcripts(cases, {death.member})[0];
    const auto fatal = std::find_if(runs.begin() + first, runs.end(), [](const Transcript& run) {
      return std::any_of(run.begin(), run.end(), [](const Answer& a) { return failed(a.status); });
    });
    if (fatal == runs.end()) continue;
    const Case subject = cases[fatal - runs.begin()];
    const Signature signature = experiments.example_with(subject, death.member, *fatal).signature;
    cases.resize(fatal - runs.begin());
    if (signature.divergent()) {
      const QueuedCase queued{{subject, {signature}, death.seconds}};
      result = CaseExamination(experiments, catalog, queued, false).run(std::move(cases));
    }
    break;
  }
  experiments.refresh({death.member});
  return result;
}

}  // namespace outvote
