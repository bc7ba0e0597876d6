#pragma once

#include "core/execution/answer_memory.h"
#include "core/execution/rerun.h"
#include "core/findings/symptom.h"
#include "core/model/stopwatch.h"
#include "core/reduce/reduce.h"
#include "core/triage/settings.h"

namespace outvote {

/// Thrown when triage is stopped in the middle of an experiment.
struct TriageStopped {};

/// Thrown when a member that an examination needs cannot be started or reached.
struct MemberAway {
  std::size_t member = 0;
  std::string reason;
};

/// Thrown when one of a pair does not give the answer that it gave before.
struct NotRepeated {
  MemberList changed;  ///< Empty if it is not known which.
};

/// One member's answers to the steps of one case.
using Transcript = std::vector<Answer>;

/// What all experiments on one panel share. `roster` and `judge` must outlive it.
struct TriagePanel {
  TriagePanel(const Roster& members, const Judge& votes, Generators generators,
              TriageSettings given)
      : roster(members),
        judge(votes),
        settings(std::move(given)),
        forms{std::move(generators), settings.has_form, settings.recorded != nullptr} {}

  const Roster& roster;
  const Judge& judge;
  const TriageSettings settings;
  const CaseForms forms;
  const std::vector<Member> members = members_of(roster);
  mutable AnswerMemory memory{most_bytes_kept};
};

/// The instances with which triage runs its experiments, apart from the campaign's. Used by one
/// thread at a time.
class Experiments {
 public:
  /// `stop`, which may be null, ends all work. Both must outlive it.
  Experiments(const TriagePanel& panel, const std::atomic<bool>* stop);

  /// Starts a new budget, as the settings give it.
  void renew_budget();
  /// Whether the budget is used up, or `hurry` says so.
  bool spent() const;
  bool hurried() const { return hurry && hurry(); }
  std::uint64_t tries() const { return tries_; }
  /// As `tries`, but with the inputs whose answers were remembered.
  std::uint64_t inputs() const { return inputs_; }

  /// Asks `who` about the first cases: as many as take a moment, and as the budget allows. That is
  /// none only if it is spent. A member's answer to the same input is used again.
  std::vector<Example> try_some(std::span<const Case> cases, const MemberList& who,
                                BatchOptions options = {});
  /// As many of the first as the budget allows.
  std::vector<Example> try_all(std::span<const Case> cases, const MemberList& who,
                               const BatchOptions& options = {});
  /// Runs cases that will be asked one by one, if it is cheaper to run them together.
  void foresee(std::span<const Case> cases, const MemberList& who, const BatchOptions& options) {
    if (batch_of(who) > 1 && options.patience >= 1 && !keeps_fresh()) try_all(cases, who, options);
  }
  /// The whole panel's vote, whatever is left of the budget.
  Example vote_on(const Case& subject);

  /// Asks `who` anew and alone, so that a failure lands on this case whatever caused it.
  Example ask(const Case& subject, const MemberList& who, double patience = 1);
  Example ask(const Case& subject) { return ask(subject, everyone()); }

  /// Runs the cases in order on one instance of `member`.
  std::vector<Transcript> transcripts(std::span<const Case> cases, std::size_t member);
  bool same(const Transcript& a, const Transcript& b) const;

  /// The whole panel's answers, but with `transcript` as those of `member`, at the last step at
  /// which that makes it differ from another member.
  Example example_with(const Case& subject, std::size_t member, const Transcript& transcript);

  void refresh(const MemberList& who) { runner_.refresh(who); }
  std::uint32_t rerun(const Rerun& plan, const std::function<Rerun::Next(Rerun::Try)>& try_once) {
    return outvote::rerun(runner_, plan, try_once);
  }

  /// From now on `who` meet every case in a fresh process, and no answer is used again.
  void keep_fresh(MemberList who) { kept_fresh_ = std::move(who); }
  bool keeps_fresh() const { return !kept_fresh_.empty(); }

  /// From now on any experiment throws MemberAway if one of `who` is absent from it, and from
  /// `subject` too, which it has answered before. `subject` must live until the next call.
  void await(MemberList who, const Case* subject);

  /// Throws an Error if the validity check itself fails.
  bool check_validity(const Case& subject);
  /// For a case of triage's own making, which is passed over if the check fails on it.
  bool valid(const Case& subject);

  /// Whether `made` is in no ruled class that `from` is outside.
  bool enters_no_class(const Case& from, const Case& made) const;

  /// Within the budget, only through valid cases, and into no ruled class.
  Reduction reduce(const Case& start, const CaseTest& test, ReduceOptions options = {});

  /// For edits other than a reduction's, which may leave a grammar if the panel's cases do.
  InputTree tree_of(Case subject) const;
  Description describe(const Case& subject) const;

  /// The one of `camp` that is outvoted least, since a witness's own faults leave their mark on a
  /// core. A follower only if all of them follow.
  std::size_t soundest(const MemberList& camp) const;

  /// How many cases one of them takes at little more cost than one.
  std::size_t batch_of(const MemberList& who) const;

  const MemberList& everyone() const { return runner_.everyone(); }
  const TriagePanel& panel() const { return panel_; }
  const Judge& judge() const { return panel_.judge; }

  /// Once it returns true, a reduction settles for what it has. May be empty.
  std::function<bool()> hurry;
  /// Asked before a member is held to disagree with itself: whether the run has just been
  /// interrupted, which may have killed it. May be empty.
  std::function<bool()> suspect_interrupt;
  /// By member: in how many cases it has been outvoted. May be empty.
  std::vector<std::uint64_t> dissents;
  /// A limit on all budgets together.
  std::uint64_t most_tries = UINT64_MAX;
  /// Whether an examination waits for all that voted on its case, or only for the dissenter.
  bool needs_whole_panel = true;

 private:
  /// As `PanelRunner::ask`, but throws if it is stopped.
  std::size_t run(std::span<const Case> cases, BatchOptions options, const MemberList& who);
  /// As `run`, but heeds `keep_fresh`.
  std::size_t run_apart(std::span<const Case> cases, const BatchOptions& options,
                        const MemberList& who);
  /// As `try_some`, for all of `cases`, and with no budget.
  std::vector<Example> gather(std::span<const Case> cases, const MemberList& who,
                              const BatchOptions& options);

  const TriagePanel& panel_;
  const std::atomic<bool>* stop_;
  PanelRunner runner_;
  MemberList kept_fresh_;
  MemberList awaited_;
  const Case* awaited_on_ = nullptr;
  std::uint64_t tries_ = 0;
  std::uint64_t inputs_ = 0;
  std::uint64_t first_try_ = 0;  ///< Of the budget.
  Stopwatch watch_;              ///< Likewise.
  std::size_t width_ = 1;        ///< How many cases take a moment.
};

}  // namespace outvote
