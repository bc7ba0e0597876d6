#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/finding.h"
#include "oracle/panel/panel_config.h"
#include "reports/pages/options.h"

namespace outvote {

/// Writes, for a finding, a program that fails until the blamed give the right answer and that
/// needs no outvote: from the panel's template, or else a script that calls their adapters itself.
/// For a dispute it is such a script, which fails until the sides agree. `panel` must outlive it.
class Reproducer {
 public:
  /// Throws an Error if the panel's template is faulty.
  explicit Reproducer(const PanelConfig& panel);

  /// Nothing if there is no answer to assert, or no way to reach those concerned without outvote.
  std::optional<Attachment> render(const Finding& finding,
                                   const std::vector<Member>& members) const;

 private:
  /// It runs `concerned`.
  std::optional<Attachment> render_script(const Finding& finding, const MemberList& concerned,
                                          const std::vector<Member>& members) const;

  const PanelConfig& panel_;
  std::optional<std::string> template_;
};

}  // namespace outvote
