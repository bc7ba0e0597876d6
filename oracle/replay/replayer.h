#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/execution/panel_runner.h"
#include "core/model/review.h"
#include "oracle/panel/live_panel.h"
#include "oracle/rulings/stored_findings.h"

namespace outvote {

/// The names of those whom a finding is about: the blamed, or for a question all that answered.
std::vector<std::string> suspects_of(const StoredFinding& stored);

/// Runs stored findings again. For one thread; `live` must outlive it.
class Replayer {
 public:
  struct Options {
    /// If a finding blames any of these, the others that it blames are not looked at.
    std::vector<std::string> focus;
    std::optional<std::uint32_t> tries;  ///< By default they follow from the rate seen.
  };

  Replayer(const LivePanel& live, Options options)
      : live_(live), options_(std::move(options)), runner_(live.roster, *live.judge) {}

  /// It is fixed only if all its variants are, and their inputs as the run first met them.
  /// Throws an Error if interrupted.
  Replay replay(const StoredFinding& stored);

 private:
  Replay replay_core(const StoredFinding& stored);
  Example ask(const Case& subject);

  const LivePanel& live_;
  Options options_;
  PanelRunner runner_;
};

}  // namespace outvote
