#pragma once

#include <vector>

#include "core/model/example.h"
#include "core/model/listing.h"
#include "core/store/runs.h"

namespace outvote {

using ExampleId = std::int64_t;

ExampleId add_example(Store& store, const Example& example);
Example load_example(Store& store, ExampleId example);

void add_sample(Store& store, RunId run, const Sample& sample);

RunRecord load_record(Store& store, RunId run);

void add_listings(Store& store, RunId run, const Example& example, const Listings& listings);

/// One per member of `example`, or empty if none is stored.
Listings load_listings(Store& store, RunId run, const Example& example);

}  // namespace outvote
