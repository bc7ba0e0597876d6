#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "core/model/gate.h"
#include "core/model/scorecard.h"

namespace outvote {

struct TerminalStyle {
  bool colour = false;
  std::size_t width = 100;  ///< In columns.
  std::size_t height = 48;  ///< In lines.

  /// Has colour only if `descriptor` is a terminal, TERM is not `dumb` and NO_COLOR is unset or
  /// empty. Has the terminal's size, or the default for a file or a pipe.
  static TerminalStyle of(int descriptor);
};

// All give whole lines, in which foreign text cannot act on the terminal.

/// At most one screen, unless notices fill it: the ranking, the firmest findings, the questions for
/// the spec, and where the reports are below `out`.
std::string render_summary(const Scorecard& scorecard, const GateResult& gate,
                           const std::filesystem::path& out, TerminalStyle style);

/// One input's verdict and each camp's answer. `ruling`, if any, is what gave the verdict.
std::string render_vote(std::string_view input_name, const Vote& vote,
                        std::span<const Member> members, TerminalStyle style,
                        const Ruling* ruling = nullptr);

/// All about one of the scorecard's findings.
std::string render_finding(const Finding& finding, const Scorecard& scorecard,
                           const std::filesystem::path& out, TerminalStyle style);

}  // namespace outvote
