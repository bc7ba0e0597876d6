#pragma once

#include <filesystem>

#include "core/model/gate.h"
#include "core/model/scorecard.h"
#include "reports/pages/options.h"

namespace outvote {

/// Writes every report of `scorecard` below `out`, which is created if it is missing.
///
/// Each file is replaced in one step. Files that an earlier call wrote and this one does not are
/// removed; nothing else ever is. Throws an Error that names the path if one cannot be written.
/// Calls on one folder must not overlap.
void write_reports(const Scorecard& scorecard, const GateResult& gate,
                   const std::filesystem::path& out, const ReportOptions& options = {});

}  // namespace outvote
