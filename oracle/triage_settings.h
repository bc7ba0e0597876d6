#pragma once

#include "oracle/panel/panel.h"
#include "transports/validator.h"

namespace outvote {

/// What `[reduce]` says, with its validity command attached.
inline TriageSettings triage_settings(const Panel& panel) {
  TriageSettings settings = panel.reduce.settings;
  if (panel.reduce.validity) settings.validator = attach_validator(*panel.reduce.validity);
  return settings;
}

}  // namespace outvote
