#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/error.h"
#include "oracle/console.h"
#include "oracle/rulings/review.h"
#include "reports/terminal.h"
#include "reports/text.h"
#include "voting/variants.h"

namespace outvote {
namespace {

/// Nothing if the run has none.
std::optional<Finding> find_in(const Scorecard& card, const std::string& id) {
  std::vector<Finding> matches =
      id.empty() ? std::vector<Finding>() : find_by_id(card.findings, id);
  if (matches.empty()) return std::nullopt;
  if (matches.size() == 1) return std::move(matches.front());
  throw Error(fmt::format("'{}' is the start of {}, such as {} and {}; give more of the id", id,
                          counted(matches.size(), "finding"), matches[0].id, matches[1].id));
}

class ShowCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("id", "ID", "A finding or a variant; the start of its id is enough", append_to(ids_),
              Flags::Count::at_least_one);
    common_.declare_panel(flags);
    common_.declare_out(flags);
  }

  int run() override {
    Store store(common_.out, Store::Access::read);
    const RunId latest = load_run_ids(store).back();
    const Panel panel = common_.load_or(load_panel_path(store, latest));
    const Scorecard card = score_run(store, latest, panel, RankBy::outliers);
    std::string text;
    for (const std::string& id : ids_) {
      if (!text.empty()) text += '\n';
      const std::optional<Finding> finding = find_in(card, id);
      text += finding ? render(*finding, card) : render_earlier(id, store, panel, card);
    }
    print(text);
    return exit_clean;
  }

 private:
  std::string render(const Finding& finding, const Scorecard& card) const {
    return render_finding(finding, card, common_.out, TerminalStyle::of(STDOUT_FILENO));
  }

  std::string render_earlier(const std::string& id, Store& store, const Panel& panel,
                             const Scorecard& latest) const {
    const std::vector<RunId> runs = load_run_ids(store);
    for (auto run = runs.rbegin() + 1; run != runs.rend(); ++run) {
      const Scorecard card = score_run(store, *run, panel, RankBy::outliers);
      if (const std::optional<Finding> finding = find_in(card, id)) {
        warn(fmt::format("the latest run did not meet {}; this is from an earlier one",
                         finding->id));
        return render(*finding, card);
      }
    }
    throw Error(fmt::format("the latest run has no finding '{}'; it has {}", printable(id),
                            counted(latest.findings.size(), "finding")));
  }

  CommonFlags common_;
  std::vector<std::string> ids_;
};

}  // namespace

std::unique_ptr<Command> make_show_command() {
  return std::make_unique<ShowCommand>();
}

}  // namespace outvote
