#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "oracle/replay/replay.h"
#include "voting/rulings/ruling.h"

namespace outvote {
namespace {

/// What `git bisect run` takes for a commit that cannot be tested.
constexpr int exit_untestable = 125;

class ReplayCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("ID", "ID", "Findings, by the start of their ids (default: all of the latest run)",
              append_to(request_.ids), Flags::Count::any);
    flags.add_switch("--all", "Every open finding of any run", request_.all);
    common_.declare_panel(flags);
    common_.declare_out(flags);
    common_.declare_only(flags);
    flags.add(
        "--swap", "NAME=BUILD",
        "Also try another build of NAME: a program, command, library, URL or panel file",
        [this](const std::string& text) { request_.swaps.push_back(Swap::parse(text)); },
        Flags::Count::any);
    flags.add("--tries", "N", "Tries before a finding counts as fixed (default: by its rate)",
              [this](const std::string& text) {
                request_.tries = static_cast<std::uint32_t>(parse_count(text, 1, max_tries));
              });
    flags.add_switch("--json", "Print a line of JSON for each finding", json_);
  }

  int run() override {
    request_.out = common_.out;
    request_.only = std::exchange(common_.only, {});
    request_.panel = common_.panel_chooser();
    const auto [conclusion, findings] = replay_findings(request_);
    if (findings) {
      print(json_ ? render_replays_json(*findings)
                  : render_replays(*findings, TerminalStyle::of(STDOUT_FILENO)));
    }
    return conclusion == Conclusion::undecided ? exit_untestable : exit_status(conclusion);
  }

 private:
  CommonFlags common_;
  ReplayRequest request_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_replay_command() {
  return std::make_unique<ReplayCommand>();
}

}  // namespace outvote
