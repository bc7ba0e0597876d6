#pragma once

#include "core/store/store.h"

namespace outvote {

/// Comes after upgrade_to_5.sql. Earlier formats counted cases by signature alone, so each
/// dissenter in each signature gets a symptom of its own, with that signature's traces, sample and
/// waiting cases.
void convert_to_symptoms(Store& store);

}  // namespace outvote
