#pragma once

#include <vector>

#include "core/store/runs.h"

namespace outvote {

using ExampleId = std::int64_t;

ExampleId add_example(Store& store, const Example& example);
Example load_example(Store& store, ExampleId example);

void add_sample(Store& store, RunId run, const Sample& sample);

RunRecord load_record(Store& store, RunId run);

}  // namespace outvote
