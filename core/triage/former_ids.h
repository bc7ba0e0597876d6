#pragma once

#include <map>

#include "core/store/runs.h"
#include "core/triage/experiments.h"

namespace outvote {

/// Traces the inputs of earlier findings, which are given by id, to the cores of `run`, and stores
/// the links. So a finding stays known, and stays ruled on, when its id has changed. An input that
/// none of the run's triggers fits is not run. It stops once `experiments` is hurried.
void link_former_ids(Experiments& experiments, const std::map<std::string, Case>& inputs,
                     Store& store, RunId run);

}  // namespace outvote
