#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/register.h"
#include "core/model/scorecard.h"
#include "core/store/runs.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// A finding with the members that its indices refer to.
struct StoredFinding {
  Finding finding;
  std::vector<Member> members;
  std::vector<std::string> left_out = {};  ///< As in `RunInfo`.

  std::vector<std::string> names(const MemberList& list) const;
};

/// Finds any id that a store has had. It scores each run at most once, and only if it must look at
/// it. All that it is given must outlive it.
class FindingLookup {
 public:
  struct Found {
    Finding finding;
    const Scorecard* card = nullptr;  ///< Of the latest run that has it.
  };

  /// `latest` is the scorecard of the store's latest run.
  FindingLookup(Store& store, const Spec& spec, const Scorecard& latest);

  /// Throws an Error unless `prefix` starts exactly one id.
  Found find(const std::string& prefix);

 private:
  Store& store_;
  const Spec& spec_;
  const Scorecard& latest_;
  std::vector<RunId> runs_;
  std::map<RunId, Scorecard> earlier_;
};

/// The findings whose ids start with `prefixes`, as today's rulings leave them, each from the
/// latest run that has it; with no prefix, all of the latest run. Throws an Error unless each
/// prefix fits exactly one.
std::vector<StoredFinding> select_findings(Store& store, const Spec& spec,
                                           const std::vector<std::string>& prefixes);

/// The open findings of all runs. A core that later runs could not ask comes by itself.
std::vector<StoredFinding> select_open_findings(const Register& history);

/// `answer` as another implementation could give it: an error's text goes unless the panel reads
/// it.
Answer portable(const Answer& answer, const PanelConfig& panel);

}  // namespace outvote
