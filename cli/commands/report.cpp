#include <fmt/core.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "cli/publish.h"
#include "core/model/error.h"
#include "oracle/baseline/comparison.h"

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
    Store store(common_.out, Store::Access::update);
    const std::vector<RunId> runs = load_run_ids(store);
    if (number_ > runs.size()) {
      throw Error(
          fmt::format("--run: the latest run in {} is {}", common_.out.string(), runs.size()));
    }
    const RunId run = runs[number_.value_or(runs.size()) - 1];
    const PanelConfig panel = common_.load_or(load_panel_path(store, run));
    const Spec spec(panel);
    BaselineComparison(spec, report_.baselines).store_answers(store, run);
    return publish(store, run, spec, report_, common_.out);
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
