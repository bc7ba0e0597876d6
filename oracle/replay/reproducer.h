#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/finding.h"
#include "oracle/panel/panel_config.h"
#include "reports/pages/options.h"

namespace outvote {

/// Writes, for a finding, programs that fail until the blamed gives the right answer and that need
/// no outvote: a script that calls its adapter, and one from each template that the panel has for
/// it. For a dispute it is only such a script, which fails until the sides agree. `panel` must
/// outlive it.
class Reproducer {
 public:
  /// Throws an Error if a template is faulty.
  explicit Reproducer(const PanelConfig& panel);

  /// None if there is no answer to assert. No script if those concerned cannot be reached without
  /// outvote.
  std::vector<Attachment> render(const Finding& finding, const std::vector<Member>& members) const;

 private:
  struct Template {
    std::string origin;
    std::string text;
    std::string name;    ///< Of the file that it makes.
    std::string member;  ///< Empty if it is for all.
  };

  /// It runs `concerned`.
  std::optional<Attachment> render_script(const Finding& finding, const MemberList& concerned,
                                          const std::vector<Member>& members) const;

  const PanelConfig& panel_;
  std::vector<Template> templates_;
};

}  // namespace outvote
