#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/secrets/answers.h"
#include "core/triage/examine.h"
#include "oracle/inputs/input_files.h"
#include "oracle/inputs/sources.h"
#include "oracle/panel/live_panel.h"
#include "oracle/panel/quantities.h"
#include "oracle/panel/triage_settings.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "reports/terminal/terminal.h"
#include "reports/text/excerpt.h"
#include "reports/text/text.h"
#include "voting/scorecard.h"

namespace outvote {
namespace {

/// A fault that shows in 28% of runs escapes this many once in 50 times.
constexpr int looks = 12;
/// Somebody is waiting for this one input, so it gets more than each of a campaign's does.
constexpr int budget_factor = 20;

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
              [this](const std::string& text) { tries_ = parse_count(text); });
    flags.add("--time", "DURATION", "Settle for the best after this long",
              [this](const std::string& text) {
                seconds_ = std::chrono::duration<double>(parse_duration(text)).count();
              });
  }

  int run() override {
    const PanelConfig panel = common_.load();
    const Case subject = read_case(file_, panel.inputs);
    const LivePanel live(panel);
    TriageSettings settings = triage_settings(panel);
    settings.tries = tries_.value_or(budget_factor * settings.tries);
    settings.seconds = seconds_.value_or(budget_factor * settings.seconds);
    const Generators languages = load_languages(panel);
    // Ctrl-C settles for the best so far, which must still be confirmed.
    Experiments experiments(
        live.roster, *live.judge, languages, settings, [] { return interrupted().load(); },
        nullptr);

    const std::optional<Signature> signature = divergence_of(experiments, subject);
    if (!signature) {
      warn(fmt::format("the panel does not diverge on {}, so there is nothing to reduce", file_));
      return exit_clean;
    }
    Catalog catalog(live.members, *live.judge, {});
    const Examination result =
        examine(experiments, catalog, QueuedCase{{subject, {*signature}}}, true);
    if (result.explanation.outcome == Explanation::Outcome::invalid) {
      throw Error(fmt::format("{} fails the panel's validity check", file_));
    }
    if (result.away) {
      throw Error(fmt::format("{} could no longer be started or reached: {}",
                              live.members[result.away->member].name, result.away->reason));
    }
    if (result.cores.empty() && result.postponed) {
      write_file(output_, result.postponed->input);
      print(fmt::format(
          "Reduced from {} to {} bytes. It may still hold several faults, so no verdict is given; "
          "more time or tries may part them.\n",
          subject.input.size(), result.postponed->input.size()));
      return exit_found;
    }
    if (result.cores.empty()) {
      warn(fmt::format("the panel diverged on {} once, but never again", file_));
      return exit_clean;
    }
    const std::vector<Cause> causes = catalog.take_news().causes;
    for (const CoreRef& core : result.cores) {
      const Cause& cause = *std::ranges::find(causes, core->id, &Cause::id);
      if (core == result.cores.front()) {
        write_file(output_, cause.smallest.subject.input);
        describe(subject, cause, experiments.tries(), live);
      } else {
        print("\nThe input has another cause, which is not in the output.\n");
        show("another cause", cause, live);
      }
    }
    if (result.postponed) print("\nThe input has another cause, which there was no time for.\n");
    return exit_found;
  }

 private:
  static std::optional<Signature> divergence_of(Experiments& experiments, const Case& subject) {
    for (int look = 0; look < looks; ++look) {
      stop_if_interrupted();
      Signature signature =
          experiments.ask(subject, experiments.everyone(), retry_patience).signature;
      if (signature.divergent()) return signature;
      if (has_status(signature, Status::timeout)) break;
      experiments.refresh(experiments.everyone());
    }
    return std::nullopt;
  }

  static void show(const std::string& name, const Cause& cause, const LivePanel& live) {
    Vote vote = make_finding(cause, *live.judge).vote;
    hide_secrets_in(vote);
    print(render_vote(name, vote, live.members, TerminalStyle::of(STDOUT_FILENO)));
    if (cause.trigger && !cause.trigger->text.empty()) {
      print(fmt::format("Trigger: {}\n", printable(cause.trigger->text)));
    }
  }

  void describe(const Case& subject, const Cause& cause, std::uint64_t tries,
                const LivePanel& live) const {
    show(output_, cause, live);
    const Confirmation& confirmation = cause.confirmation;
    if (confirmation.stability == Stability::flaky) {
      print(fmt::format("It is flaky: it showed in {} of {} runs.\n", confirmation.failures,
                        confirmation.tries));
    }
    print(fmt::format("Reduced from {} to {} bytes in {} tries{}.\n", case_size(subject.input),
                      case_size(cause.smallest.subject.input), tries,
                      cause.minimal ? "" : "; more time or tries may make it smaller"));
  }

  CommonFlags common_;
  std::string file_;
  std::string output_;
  std::optional<std::uint64_t> tries_;
  std::optional<double> seconds_;
};

}  // namespace

std::unique_ptr<Command> make_reduce_command() {
  return std::make_unique<ReduceCommand>();
}

}  // namespace outvote
