#pragma once

#include "oracle/vectors/json_entries.h"
#include "oracle/vectors/vector.h"

namespace outvote {

/// A test whose `steps` hold assertions, as the PVM vectors of JAM 0.8 do, gives a vector for each.
/// From {"program":[0],"steps":[{"run":{}},{"assert":{"pc":0}}]} comes the input
/// {"program":[0],"steps":[{"run":{}}]}, and the answer {"pc":0}. None for any other test.
std::vector<TestVector> read_asserted_steps(json::Value test, const std::string& name);

}  // namespace outvote
