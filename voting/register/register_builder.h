#pragma once

// voting/register works out what has become of each finding over the runs of one panel. The
// register is not stored: it is built anew from the runs, so a later ruling applies to all of them.
//
// Say run 1 has a finding that blames members a and b. In run 2 it blames only a, and b gives the
// right answer to its core, so b's part is fixed. Had b been absent, its part would have stayed
// open. If run 3 blames b again, its part is back.
// - RegisterBuilder, below, matches each run's findings with the earlier ones, by id and by core.
// - finding_history.h keeps the states and the events of one finding.
// - fix_evidence.h says what a later run's answers show about an earlier core.

#include <functional>
#include <map>
#include <string>

#include "core/model/register.h"
#include "core/model/scorecard.h"
#include "voting/register/finding_history.h"

namespace outvote {

/// Works out the register from the runs of one panel, which it is given oldest first.
/// Only an answer closes anything, never an absence.
class RegisterBuilder {
 public:
  /// `in_panel` tells whether the panel still has an implementation of that name.
  explicit RegisterBuilder(std::function<bool(const std::string&)> in_panel)
      : in_panel_(std::move(in_panel)) {}

  /// Enters the confirmed findings of `card`, and sets their novelty. `asked` are the inputs that
  /// the run asked apart from its campaign, and `rulebook` is for its members.
  void enter_run(std::size_t number, Scorecard& card, std::span<const RuledInput> asked,
                 const Rulebook& rulebook);

  /// Enters a run that is known to change nothing. A later one with the same findings must follow.
  void enter_repeat(std::size_t number, RunInfo run);

  /// A replay of the panel's own builds, after the latest run.
  void enter_replay(const std::string& finding, const Replay& replay);

  /// The latest run wrote its reports, so what it listed is no longer new.
  void mark_told();

  Register result() const;

 private:
  using Histories = std::map<std::string, FindingHistory>;

  Histories follow_findings(const std::vector<Finding*>& findings);
  std::set<std::string> departed() const;
  void note_open();

  std::function<bool(const std::string&)> in_panel_;
  std::vector<RegisteredRun> runs_;
  Histories histories_;
};

}  // namespace outvote
