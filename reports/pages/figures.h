#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reports/pages/page_context.h"

// Each figure on the site links to the list of findings, filtered to those behind it. A figure has
// a name such as "open:cjson" or "fixed:3", and each row of the list says which it is behind.
namespace outvote {

/// The list of the findings behind `figure`, for `subject` if that is not empty.
Link figure_link(const PageContext& context, std::string_view figure,
                 std::string_view subject = {});

/// The findings that were open against a team at the end of the run with that number.
Link open_at_link(const PageContext& context, const std::string& team, std::size_t run);

/// The figures of a publication, by the findings that are behind them.
class FigureIndex {
 public:
  explicit FigureIndex(const Publication& publication);

  /// Each has the field `figure`.
  Fields::List figures_of(const std::string& id) const;

 private:
  void add_run(const Scorecard& scorecard, const Layout& layout);
  void add_history(const Register& history, const Scorecard& scorecard, const Layout& layout);

  std::multimap<std::string, std::string> figures_;
};

}  // namespace outvote
