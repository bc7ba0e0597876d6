#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <outvote/panel.hpp>
#include <outvote/results.hpp>
#include <string>
#include <vector>

#include "core/model/progress.h"
#include "core/model/run_info.h"

namespace outvote {

/// An earlier build of the implementation `name`: a program, a command, a library, a URL or a panel
/// file. It casts no vote, and shows which findings are regressions.
struct EarlierBuild {
  std::string name;
  std::string build;
};

/// Each does what the flag of that name does for `outvote run`, and errors name it by that flag.
struct RunOptions {
  std::filesystem::path out = "outvote-out";  ///< Created if it is missing.
  Budget budget;  ///< With neither limit, it runs until interrupted or out of inputs.
  std::optional<std::uint64_t> seed;  ///< By default it is drawn at random, or 0 for a shard.
  std::optional<Shard> shard;
  std::size_t jobs = 0;            ///< Instances of the panel that work at once; 0 for one a core.
  std::vector<std::string> avoid;  ///< Rules and shapes to switch off.
  bool resume = false;             ///< Continue the latest run in `out`, if there is one.
  std::vector<EarlierBuild> baselines;
  /// The gate that the reports will apply. It is checked before the run starts, and one on new
  /// findings gives triage up to a minute more.
  Gate gate;
  Progress* progress = nullptr;  ///< Must outlive the call. May be null.
};

/// Runs a campaign, explains its divergences, and adds it all to the store in `options.out`. If it
/// throws or is killed, the store keeps what was done, and `resume` goes on from there.
Results run_panel(const Panel& panel, const RunOptions& options);

}  // namespace outvote
