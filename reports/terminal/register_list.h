#pragma once

#include <optional>
#include <string>

#include "reports/terminal/terminal.h"
#include "reports/wording/register_wording.h"

// Findings, a line for each.
namespace outvote {

/// Which of the register's findings `outvote list` shows.
struct RegisterFilter {
  /// Nothing means all. `open` takes in those that are back.
  std::optional<FindingState> state = FindingState::open;
  std::optional<std::string> team;  ///< The state is then that of this team's part.
};

/// The open ones first, and of those the latest found.
EntryList select_entries(const Register& history, const RegisterFilter& filter);

std::string render_register(const Scorecard& scorecard, const RegisterFilter& filter,
                            TerminalStyle style);
std::string render_register_json(const Scorecard& scorecard, const RegisterFilter& filter);

/// The findings that a ruling covers in the scorecard's run, with what it makes of each.
std::string render_coverage(const ClassCoverage& coverage, const Scorecard& scorecard,
                            TerminalStyle style);

}  // namespace outvote
