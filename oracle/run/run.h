#pragma once

#include <filesystem>
#include <outvote/run.hpp>
#include <string>
#include <vector>

#include "core/inputs/inputs.h"
#include "oracle/panel/panel_config.h"

namespace outvote {

// `outvote run` and `outvote merge`. A run of `--cases 1000` goes like this, in run.cpp:
//
//   1. All that can be refused is checked: the gate, the inputs, the rulings, that each
//      implementation starts. Only then is the store opened, and the run added or resumed.
//   2. What is known already is asked again: ruled inputs, test vectors and earlier findings.
//   3. core/campaign runs the 1000 cases, with triage and any baselines beside it.
//   4. What no vote shows is added: inputs that all wrongly accept, and regressions, reduced.
//   5. Members that can give coverage are asked for it, which names suspects (suspects.h).
//
// Nothing is scored here. `Results` does that from the stored facts.

/// Throws an Error if the gate names a team that the panel lacks, or needs a baseline and has none.
void check_gate(const PanelConfig& panel, const Gate& gate, bool has_baseline);

/// A hash of all that gives a stored count its meaning: who took part, in what order, how answers
/// were compared, and which cases a seed stands for. It holds no path, so machines agree on it.
std::string digest_of(const PanelConfig& panel, const std::vector<Member>& members,
                      const Inputs& inputs);

struct MergeOptions {
  std::vector<std::string> folders;  ///< Of shards, or of earlier merges.
  std::filesystem::path out;
  PanelChooser panel;
  double seconds = 60;  ///< For examining what the shards left.
  bool no_triage = false;
  std::vector<EarlierBuild> baselines;
  Gate gate;
};

/// Joins the shards of one campaign into one run of the store in `options.out`.
Results merge_shards(const MergeOptions& options);

}  // namespace outvote
