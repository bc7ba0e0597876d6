#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "oracle/rulings/stored_findings.h"
#include "oracle/spec/open_run.h"
#include "reports/terminal/terminal.h"

namespace outvote {
namespace {

class ShowCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("id", "ID", "A finding or a variant of any run; the start of its id is enough",
              append_to(ids_), Flags::Count::at_least_one);
    common_.declare_panel(flags);
    common_.declare_out(flags);
  }

  int run() override {
    Results results =
        Results::open(common_.out, {.panel = common_.panel_chooser(), .read_only = true});
    const Scorecard card = results.score();
    FindingLookup lookup(*results.open_run().store, results.open_run().spec, card);
    std::string text;
    for (const std::string& id : ids_) {
      const FindingLookup::Found found = lookup.find(id);
      if (found.card != &card) {
        warn("the latest run does not have " + found.finding.id + "; this is from an earlier one");
      }
      const Scorecard then{.run = found.card->run, .history = card.history};
      text += text.empty() ? "" : "\n";
      text += render_finding(found.finding, found.card == &card ? card : then, common_.out,
                             TerminalStyle::of(STDOUT_FILENO));
    }
    print(text);
    return exit_clean;
  }

 private:
  CommonFlags common_;
  std::vector<std::string> ids_;
};

}  // namespace

std::unique_ptr<Command> make_show_command() {
  return std::make_unique<ShowCommand>();
}

}  // namespace outvote
