#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/model/scorecard.h"
#include "reports/formats/template.h"
#include "reports/pages/options.h"
#include "reports/text/layout.h"

namespace outvote {

/// What all pages of one pass are made from. It owns nothing but the path.
struct Publication {
  const Scorecard& scorecard;
  const Layout& layout;
  const ReportOptions& options;
  std::filesystem::path out;  ///< The output folder as the user named it, for commands.
};

/// One page of a publication.
struct PageContext : Publication {
  std::string page;  ///< One of Layout's paths.
  /// On a team's page, its members come first and only they are named as blamed.
  std::optional<std::string> team;

  const RunInfo& run() const { return scorecard.run; }
  const std::vector<Member>& members() const { return scorecard.run.members; }
  std::filesystem::path store_folder() const { return options.store_folder.value_or(out); }
  bool hides_names() const { return team && options.hide_names; }

  /// Leads nowhere if names are hidden, since the other files hold them.
  Link link(std::string_view target) const;

  /// To the copy of the page `target` that is in the same format as this one.
  Link page_link(std::string_view target) const;

  /// A team's page is mailed alone, so it carries `content` too, unless that is large.
  Link link(std::string_view target, BytesView content) const;
};

}  // namespace outvote
