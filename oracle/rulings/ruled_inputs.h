#pragma once

#include <optional>
#include <vector>

#include "core/model/review.h"
#include "core/store/runs.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/step_timer.h"
#include "oracle/spec/spec.h"

namespace outvote {

/// An input to put to the panel.
struct InputToAsk {
  Case subject;
  std::uint32_t tries = 1;  ///< How often it must pass to show that nothing is wrong.
};

/// Puts each input to the panel, in order. One on which somebody is wrong is run again in fresh
/// processes, as any divergence is before blame. Returns none if interrupted, and leaves out those
/// that the time was not enough for.
std::vector<RuledInput> ask_inputs(const LivePanel& live, const Rulebook& rulebook,
                                   const std::vector<InputToAsk>& to_ask, StepTimer& time);

/// As `ask_inputs`, for those that `run` does not have yet, and stores their answers. Returns
/// whether the time was enough.
bool store_asked_inputs(const LivePanel& live, const Rulebook& rulebook,
                        std::vector<InputToAsk> to_ask, StepTimer& time, Store& store, RunId run);

/// The first step of a run: asks the inputs of the rulings.
void run_ruled_inputs(const LivePanel& live, const Spec& spec, Store& store, RunId run,
                      std::optional<double> seconds);

}  // namespace outvote
