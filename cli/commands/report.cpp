#include <fmt/core.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "cli/publish.h"
#include "oracle/baseline/comparison.h"
#include "oracle/spec/open_run.h"

namespace outvote {
namespace {

class ReportCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    common_.declare_panel(flags);
    common_.declare_out(flags);
    flags.add("--run", "N", "An earlier run, counting from 1; its reports go to runs/N below --out",
              [this](const std::string& text) { number_ = parse_count(text, 1); });
    report_.declare(flags);
  }

  int run() override {
    Results results = Results::open(common_.out, {common_.panel_chooser(), number_});
    const OpenRun& open = results.open_run();
    if (!report_.baselines.empty()) {
      const LivePanel live = start_members_of(load_run(*open.store, open.run), open.spec.panel());
      BaselineComparison(open.spec, live, report_.baselines).compare_anew(*open.store, open.run);
    }
    return publish(results, report_.settings);
  }

 private:
  CommonFlags common_;
  ReportFlags report_;
  std::optional<std::size_t> number_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() {
  return std::make_unique<ReportCommand>();
}

}  // namespace outvote
