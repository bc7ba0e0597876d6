#pragma once

#include <functional>
#include <unordered_map>

#include "core/execution/rerun.h"
#include "core/findings/symptom.h"
#include "core/inputs/parts/language.h"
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

/// One member's answers to the steps of one case.
using Transcript = std::vector<Answer>;

/// A pair's answers to one case, at the first step where they differ.
struct Contrast {
  Answer own;
  Answer other;
  bool differ = false;

  bool agree() const { return !differ && answered(own.status) && answered(other.status); }
};

/// The instances with which triage runs its experiments, apart from the campaign's. Used by one
/// thread at a time; all that it is given must outlive it.
class Experiments {
 public:
  /// Once `hurry` returns true, a reduction settles for what it has. `stop` ends all work.
  Experiments(const Roster& roster, const Judge& judge, const Generators& generators,
              const TriageSettings& settings, std::function<bool()> hurry,
              const std::atomic<bool>* stop);

  /// The rest of a case, around one of its parts.
  struct Frame {
    const Generators& generators;  ///< The part's own.
    std::function<Case(const Case&)> around;
  };
  /// While one is set, `compare` and all that is about languages or validity take texts of that
  /// part in place of cases. Null sets none.
  void set_frame(const Frame* frame) { frame_ = frame; }
  Case whole(const Case& subject) const {
    return frame_ != nullptr ? frame_->around(subject) : subject;
  }

  /// Asks `who` once, so that a failure lands on this case whatever caused it.
  Example ask(const Case& subject, const MemberList& who, double patience = 1);
  Example ask(const Case& subject) { return ask(subject, everyone()); }
  /// Asks everybody about each.
  std::vector<Example> vote(std::span<const Case> cases, const BatchOptions& options = {});

  /// Asks the pair, unless it has lately answered the same.
  std::vector<Contrast> compare(std::span<const Case> cases, Pair pair,
                                const BatchOptions& options = {});
  /// Drops those answers.
  void forget() { remembered_.clear(); }

  /// Runs the cases in order on one instance of each in `who`. The result is by member, in the
  /// order of `who`, and then by case.
  std::vector<std::vector<Transcript>> transcripts(std::span<const Case> cases,
                                                   const MemberList& who);
  bool same(const Transcript& a, const Transcript& b) const;

  /// The whole panel's answers, but with `transcript` as those of `member`, at the last step at
  /// which that makes it differ from another member.
  Example example_with(const Case& subject, std::size_t member, const Transcript& transcript);

  void refresh(const MemberList& who) { runner_.refresh(who); }
  std::uint32_t rerun(const Rerun& plan, const std::function<Rerun::Next(Rerun::Try)>& try_once) {
    return outvote::rerun(runner_, plan, try_once);
  }

  /// From now on `who` meet every case of `ask`, `vote` and `compare` in a fresh process.
  void keep_fresh(MemberList who);
  bool keeps_fresh() const { return !kept_fresh_.empty(); }

  /// From now on any experiment throws MemberAway if one of `who` is absent from it, and from
  /// `subject` too, which it has answered before. `subject` must live until the next call.
  void await(MemberList who, const Case* subject);

  /// Throws an Error if the validity check itself fails.
  bool check_validity(const Case& subject);
  /// For a case of triage's own making, which is passed over if the check fails on it.
  bool valid(const Case& subject);
  /// Within the budget, and only through valid cases. It fills in the rest of `options`.
  Reduction reduce(const Case& start, const CaseTest& test, ReduceOptions options);
  /// The one that made `subject`, or else the first in whose language it is. May be null.
  Generator* generator_of(const Case& subject) const;
  /// As the settings' `has_form`.
  bool has_form(const Case& subject) const;
  /// Whether `to` has the form that `from` has, and is in the language that it is in, if any.
  bool stays_in_language(const Case& from, const Case& to) const;
  /// Whether a generated case may be cut as text.
  bool cuts_text() const { return settings_.text.value_or(settings_.validator != nullptr); }
  Description describe(const Case& subject) const { return describe_case(generators(), subject); }

  /// By member: in how many cases it has been seen to dissent.
  void set_dissents(std::vector<std::uint64_t> dissents) { dissents_ = std::move(dissents); }
  /// Finds out who is slow, by asking each that answered `example` alone. It does so only once.
  void time_members(const Example& example);
  /// The one of `camp` that dissents least, since a witness's own faults leave their mark on a
  /// core; or one that is nearly as sound and much quicker. A follower only if all of them follow.
  std::size_t soundest(MemberList camp) const;

  bool hurried() const { return hurry_ && hurry_(); }
  std::uint64_t tries() const { return tries_; }
  const MemberList& everyone() const { return runner_.everyone(); }
  const std::vector<Member>& members() const { return members_; }
  const Judge& judge() const { return runner_.judge(); }
  const Generators& generators() const {
    return frame_ != nullptr ? frame_->generators : generators_;
  }
  const TriageSettings& settings() const { return settings_; }

  /// Asked before a member is held to disagree with itself: whether the run has just been
  /// interrupted, which may have killed it. May be empty.
  std::function<bool()> suspect_interrupt;

  /// Whether an examination waits for all that voted on its case, or only for the dissenters.
  bool needs_whole_panel = true;

 private:
  /// As `PanelRunner::ask`, but throws if it is stopped.
  std::size_t run(std::span<const Case> cases, BatchOptions options, const MemberList& who);
  /// As `run`, but heeds `keep_fresh`.
  std::size_t run_apart(std::span<const Case> cases, const BatchOptions& options,
                        const MemberList& who);

  std::vector<Member> members_;
  MemberList followers_;
  const Generators& generators_;
  const TriageSettings& settings_;
  std::function<bool()> hurry_;
  const std::atomic<bool>* stop_;
  const Frame* frame_ = nullptr;
  PanelRunner runner_;
  MemberList kept_fresh_;
  MemberList awaited_;
  const Case* awaited_on_ = nullptr;
  std::vector<std::uint64_t> dissents_;
  std::vector<double> seconds_;                     ///< By member, for one case.
  std::unordered_map<Bytes, Contrast> remembered_;  ///< By pair and input.
  std::size_t remembered_bytes_ = 0;
  std::uint64_t tries_ = 0;
};

}  // namespace outvote
