#pragma once

#include "core/campaign/roster.h"
#include "core/execution/instance_set.h"

namespace outvote {

using Crew = InstanceSet;

}  // namespace outvote
