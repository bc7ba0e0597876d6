#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/error.h"
#include "reports/terminal/register_list.h"

namespace outvote {
namespace {

std::optional<FindingState> parse_state(const std::string& word) {
  for (const FindingState state :
       {FindingState::open, FindingState::fixed, FindingState::ruled, FindingState::withdrawn}) {
    if (word == to_string(state)) return state;
  }
  if (word == "all") return std::nullopt;
  throw Error(fmt::format("expected open, fixed, ruled, withdrawn or all, not '{}'", word));
}

class ListCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("--state", "STATE", "open (default), fixed, ruled, withdrawn or all",
              [this](const std::string& word) { filter_.state = parse_state(word); });
    flags.add("--team", "TEAM", "Only this team's findings, by the state of its part",
              store_in(filter_.team));
    common_.declare_panel(flags);
    common_.declare_out(flags);
    flags.add_switch("--json", "Print a line of JSON for each finding", json_);
  }

  int run() override {
    Results results =
        Results::open(common_.out, {.panel = common_.panel_chooser(), .read_only = true});
    const Scorecard card = results.score();
    const auto had_team = [&](const RegisteredRun& run) {
      return std::ranges::count(run.info.members, filter_.team, &Member::team) > 0;
    };
    if (filter_.team && std::ranges::none_of(card.history->runs, had_team)) {
      check_team(results.panel().config(), "--team", *filter_.team);
    }
    if (select_entries(*card.history, filter_).empty()) {
      warn(filter_.state ? fmt::format("no finding is {}", to_string(*filter_.state))
                         : "there is no finding");
    }
    print(json_ ? render_register_json(card, filter_)
                : render_register(card, filter_, TerminalStyle::of(STDOUT_FILENO)));
    return exit_clean;
  }

 private:
  CommonFlags common_;
  RegisterFilter filter_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_list_command() {
  return std::make_unique<ListCommand>();
}

}  // namespace outvote
