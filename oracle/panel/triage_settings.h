#pragma once

#include "oracle/panel/case_form.h"
#include "oracle/panel/panel_config.h"
#include "transports/validator.h"

namespace outvote {

/// What `[reduce]` says, with its validity command attached, and the form of the panel's cases.
inline TriageSettings triage_settings(const PanelConfig& panel) {
  TriageSettings settings = panel.reduce.settings;
  if (panel.reduce.validity) settings.validator = attach_validator(*panel.reduce.validity);
  if (!panel.inputs.parts.empty() || panel.inputs.valid != TextForm::bytes) {
    settings.has_form = [inputs = panel.inputs](const Case& subject) {
      return has_form(subject, inputs);
    };
  }
  return settings;
}

}  // namespace outvote
