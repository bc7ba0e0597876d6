#pragma once

// reports/terminal makes what the commands print. All but progress.h return text, and leave the
// printing to the caller.
//
// Say `outvote vote` is given an input on which the panel splits 9-2. `render_vote` takes its
// sentences from reports/wording, and each camp's answer from party_lines.h. A Screen (screen.h)
// wraps the lines to the terminal's width, and adds colour if the style has it.
// - terminal.cpp shows one vote or one finding, and summary.cpp the end of a run.
// - progress.h shows a run while it goes.
// - register_list.h is for `outvote list`, replay.h for `outvote replay`, and vectors.h for
//   `outvote test`.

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
