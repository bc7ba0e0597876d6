#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/model/register.h"
#include "core/model/scorecard.h"
#include "voting/register/finding_history.h"

namespace outvote {

/// Works out the register from the runs of one panel, which it is given oldest first.
///
/// Say run 1 has a finding that blames two members. In run 2 the finding blames only one, and the
/// other now gives the right answer to its core. That one's part is fixed. Had it been absent, its
/// part would have stayed open: only an answer closes anything.
class RegisterBuilder {
 public:
  /// `in_panel` tells whether the panel still has an implementation of that name.
  explicit RegisterBuilder(std::function<bool(const std::string&)> in_panel)
      : in_panel_(std::move(in_panel)) {}

  /// Enters the confirmed findings of `card`, and sets their novelty. `asked` are the inputs that
  /// the run asked apart from its campaign, and `rulebook` is for its members.
  void enter_run(std::size_t number, Scorecard& card, std::span<const RuledInput> asked,
                 const Rulebook& rulebook);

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
