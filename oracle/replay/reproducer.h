#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/finding.h"
#include "oracle/panel/panel_config.h"

namespace outvote {

/// Writes, for a finding, a program that fails until the blamed give the right answer and that
/// needs no outvote: from the panel's template, or else a script that calls their adapters itself.
/// `panel` must outlive it.
class Reproducer {
 public:
  /// Throws an Error if the panel's template is faulty.
  explicit Reproducer(const PanelConfig& panel);

  std::string file_name() const;

  /// Nothing if there is no right answer to assert, or no way to reach the blamed without outvote.
  std::optional<std::string> render(const Finding& finding,
                                    const std::vector<Member>& members) const;

 private:
  std::optional<std::string> render_script(const Finding& finding,
                                           const std::vector<Member>& members) const;

  const PanelConfig& panel_;
  std::optional<std::string> template_;
};

}  // namespace outvote
