#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/model/register.h"
#include "voting/register/fix_evidence.h"

namespace outvote {

/// All that RegisterBuilder keeps on one finding. The latest of `runs` is the one being entered,
/// and each function adds to that run's events.
class FindingHistory {
 public:
  using Runs = std::vector<RegisteredRun>;

  /// An earlier history that a finding goes back to.
  struct Predecessor {
    const FindingHistory* history = nullptr;
    bool shares_core = false;
    bool ends = false;  ///< It lives on only in this finding.
  };

  /// The history of a finding of the latest run. Sets the finding's novelty.
  FindingHistory(Finding& finding, const std::vector<Predecessor>& predecessors, Runs& runs);

  /// Holds what earlier runs raised against the latest one. Returns a history for each variant that
  /// is fixed while the rest of the finding stands.
  std::vector<FindingHistory> check(const CureCheck& cures, Runs& runs);

  void enter_replay(const Replay& replay, Runs& runs);

  /// Somebody has been told of what is new in it.
  void mark_told() { unreported_.clear(); }

  const RegisterEntry& entry() const { return entry_; }

 private:
  /// Blame, or a question, that a core raised and that no run has seen the end of.
  struct Claim {
    std::shared_ptr<const PastCore> past;
    std::optional<std::size_t> member;  ///< In the run of that core. Nothing for a question.
    std::string name;                   ///< Empty for a question.
  };

  FindingHistory(const PastCore& fixed, std::size_t first_run);

  void inherit(const Predecessor& predecessor, const std::string& name);
  void enter_blame(const Member& member, bool stands, const std::vector<Predecessor>& predecessors,
                   Runs& runs);
  void enter_question(const std::vector<Predecessor>& predecessors, Runs& runs);
  void set_state(Involvement& part, FindingState state, const Runs& runs) const;
  void add_event(RegisterEvent::Kind kind, const std::string& name, Runs& runs) const;
  void close_unclaimed(Runs& runs);
  bool claims(const std::string& name) const;
  const Involvement* part_of(const std::string& name) const;
  void update_state();

  RegisterEntry entry_;
  std::vector<Claim> claims_;
  std::optional<FindingState> question_;  ///< Its state as a question, if it is or was one.
  std::set<std::string> fixed_;           ///< Those seen to fix a core since they were last blamed.
  std::map<std::string, Novelty> unreported_;  ///< By name, and by "" for a question.
};

}  // namespace outvote
