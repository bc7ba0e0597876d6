#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/files.h"
#include "oracle/inputs/input_files.h"
#include "oracle/panel/quantities.h"
#include "oracle/reduce_input.h"
#include "reports/terminal/terminal.h"
#include "reports/text/excerpt.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

class ReduceCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("FILE", "FILE", "The input; - means standard input", store_in(file_),
              Flags::Count::required);
    flags.add("-o,--output", "FILE", "Where the smallest input goes", store_in(output_),
              Flags::Count::required);
    common_.declare_panel(flags);
    common_.declare_only(flags);
    flags.add("--out", "DIR", "Has no effect: nothing is stored", store_in(common_.out));
    flags.add("--tries", "N", "Try at most N candidates",
              [this](const std::string& text) { limits_.tries = parse_count(text); });
    flags.add("--time", "DURATION", "Settle for the best after this long",
              [this](const std::string& text) {
                limits_.seconds = std::chrono::duration<double>(parse_duration(text)).count();
              });
  }

  int run() override {
    const Panel panel = common_.load();
    const Case subject = read_case(file_, panel.config().inputs);
    const ReducedInput result = reduce_input(panel, subject, limits_);
    if (result.invalid) throw Error(fmt::format("{} fails the panel's validity check", file_));
    if (!result.diverged) {
      warn(fmt::format("the panel does not diverge on {}, so there is nothing to reduce", file_));
      return exit_clean;
    }
    if (result.findings.empty() && result.unfinished) {
      write_file(output_, result.unfinished->input);
      print(fmt::format(
          "Reduced from {} to {} bytes. It may still hold several faults, so no verdict is given; "
          "more time or tries may part them.\n",
          subject.input.size(), result.unfinished->input.size()));
      return exit_found;
    }
    if (result.findings.empty()) {
      warn(fmt::format("the panel diverged on {} once, but never again", file_));
      return exit_clean;
    }
    write_file(output_, result.smallest.input);
    describe(subject, result);
    for (const Finding& other : std::span(result.findings).subspan(1)) {
      print("\nThe input has another cause, which is not in the output.\n");
      show("another cause", other, result.members);
    }
    if (result.unfinished) print("\nThe input has another cause, which there was no time for.\n");
    return exit_found;
  }

 private:
  static void show(const std::string& name, const Finding& finding,
                   std::span<const Member> members) {
    print(render_vote(name, finding.vote, members, TerminalStyle::of(STDOUT_FILENO)));
    if (finding.trigger && !finding.trigger->text.empty()) {
      print(fmt::format("Trigger: {}\n", printable(finding.trigger->text)));
    }
  }

  void describe(const Case& subject, const ReducedInput& result) const {
    const Finding& finding = result.findings.front();
    show(output_, finding, result.members);
    if (finding.flaky()) {
      print(fmt::format("It is flaky: it showed in {} of {} runs.\n", finding.confirmation.failures,
                        finding.confirmation.tries));
    }
    print(fmt::format("Reduced from {} to {} bytes in {} tries{}.\n", case_size(subject.input),
                      case_size(result.smallest.input), result.tries,
                      finding.minimal ? "" : "; more time or tries may make it smaller"));
  }

  CommonFlags common_;
  std::string file_;
  std::string output_;
  ReduceLimits limits_;
};

}  // namespace

std::unique_ptr<Command> make_reduce_command() {
  return std::make_unique<ReduceCommand>();
}

}  // namespace outvote
