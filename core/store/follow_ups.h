#pragma once

#include "core/model/example.h"
#include "core/model/listing.h"
#include "core/store/runs.h"

namespace outvote {

// Defined in examples.cpp.

void add_listings(Store& store, RunId run, const Example& example, const Listings& listings);

/// One per member of `example`, or empty if none is stored.
Listings load_listings(Store& store, RunId run, const Example& example);

}  // namespace outvote
