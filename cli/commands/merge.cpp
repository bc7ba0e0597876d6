#include "cli/command.h"
#include "cli/common_flags.h"
#include "cli/publish.h"
#include "oracle/panel/quantities.h"
#include "oracle/run/run.h"

namespace outvote {
namespace {

class MergeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("folders", "DIR", "The output folders of shards, or of earlier merges",
              append_to(options_.folders), Flags::Count::at_least_one);
    common_.declare_panel(flags);
    common_.declare_out(flags);
    flags.add("--time", "DURATION",
              "Examine what the shards left for this long at most (default: 1m)",
              [this](const std::string& text) {
                options_.seconds = std::chrono::duration<double>(parse_duration(text)).count();
              });
    flags.add_switch("--no-triage", "Start no implementation, and examine nothing",
                     options_.no_triage);
    report_.declare(flags);
  }

  int run() override {
    options_.out = common_.out;
    options_.panel = common_.panel_chooser();
    options_.baselines = report_.baselines;
    options_.gate = report_.settings.gate;
    Results results = merge_shards(options_);
    return publish(results, report_.settings);
  }

 private:
  CommonFlags common_;
  ReportFlags report_;
  MergeOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_merge_command() {
  return std::make_unique<MergeCommand>();
}

}  // namespace outvote
