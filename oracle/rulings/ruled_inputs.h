#pragma once

#include <optional>
#include <vector>

#include "core/model/review.h"
#include "core/store/runs.h"
#include "oracle/live_panel.h"
#include "oracle/spec.h"
#include "oracle/timekeeper.h"

namespace outvote {

/// An input to put to the panel.
struct Enquiry {
  Case subject;
  std::uint32_t tries = 1;  ///< How often it must pass to show that nothing is wrong.
};

/// Puts each input to the panel, in order. One on which somebody is wrong is run again in fresh
/// processes, as any divergence is before blame. Returns none if interrupted, and leaves out those
/// that the time was not enough for.
std::vector<RuledInput> ask_inputs(const LivePanel& live, const Rulebook& rulebook,
                                   const std::vector<Enquiry>& enquiries, Timekeeper& time);

/// As `ask_inputs`, for those that `run` does not have yet, and stores their answers. Returns
/// whether the time was enough.
bool store_asked_inputs(const LivePanel& live, const Rulebook& rulebook,
                        std::vector<Enquiry> enquiries, Timekeeper& time, Store& store, RunId run);

/// The first step of a run: asks the inputs of the rulings.
void run_ruled_inputs(const LivePanel& live, const Spec& spec, Store& store, RunId run,
                      std::optional<double> seconds);

}  // namespace outvote
