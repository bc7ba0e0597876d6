#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/finding.h"
#include "core/store/runs.h"
#include "oracle/panel/panel.h"

namespace outvote {

/// A finding with the members that its indices refer to.
struct StoredFinding {
  Finding finding;
  std::vector<Member> members;

  std::vector<std::string> names(const MemberList& list) const;
};

/// The findings whose ids start with `prefixes`, as today's rulings leave them, each from the
/// latest run that has it; with no prefix, all of the latest run. Throws an Error unless each
/// prefix fits exactly one.
std::vector<StoredFinding> select_findings(Store& store, const Panel& panel,
                                           const std::vector<std::string>& prefixes);

std::optional<std::size_t> find_member(const std::vector<Member>& members, const std::string& name);

/// `answer` as another implementation could give it: an error's text goes unless the panel reads
/// it.
Answer portable(const Answer& answer, const Panel& panel);

}  // namespace outvote
