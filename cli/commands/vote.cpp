#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/execution/panel_runner.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/secrets/answers.h"
#include "core/secrets/secrets.h"
#include "oracle/inputs/input_files.h"
#include "oracle/panel/case_form.h"
#include "oracle/panel/follow_up.h"
#include "oracle/panel/live_panel.h"
#include "oracle/panel/triage_settings.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "oracle/rulings/by_cause.h"
#include "oracle/spec/rulings_file.h"
#include "reports/formats/json.h"
#include "reports/terminal/terminal.h"

namespace outvote {
namespace {

// Small enough that results appear steadily and memory stays low.
constexpr std::size_t max_batch_size = 64;
constexpr std::size_t max_batch_bytes = std::size_t{2} << 20;

class VoteCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("FILE", "FILE", "Inputs; a folder means its files, - standard input",
              append_to(arguments_), Flags::Count::any);
    flags.add(
        "--part", "NAME=TEXT", "In place of files: one part of a case, for a panel with parts",
        [this](const std::string& part) {
          const std::size_t equals = part.find('=');
          if (equals == std::string::npos) throw Error("expected NAME=TEXT");
          parts_.push_back({part.substr(0, equals), part.substr(equals + 1)});
        },
        Flags::Count::any);
    common_.declare_panel(flags);
    common_.declare_only(flags);
    flags.add("--out", "DIR", "Has no effect: a vote stores nothing", store_in(common_.out));
    flags.add_switch("--json", "Print a line of JSON for each input", json_);
    flags.add_switch("--no-rulings",
                     "Show the vote as it is without rulings, vectors or the grammar",
                     ignore_rulings_);
  }

  int run() override {
    if (arguments_.empty() == parts_.empty()) throw Error("FILE is required, or else --part");
    const PanelConfig panel = common_.load();
    const std::vector<std::string> names =
        parts_.empty() ? expand_inputs(arguments_) : std::vector<std::string>{"the case"};
    std::optional<Spec> spec;
    if (!ignore_rulings_) spec.emplace(panel);
    const LivePanel live(panel);
    const Rulebook rulebook =
        spec ? spec->rulebook(*live.judge, live.members) : Rulebook({}, *live.judge, live.members);
    std::optional<CauseJudge> by_cause;
    if (spec) by_cause.emplace(live, *spec, rulebook);
    PanelRunner runner(live.roster, *live.judge);
    const std::shared_ptr<Validator> validator = triage_settings(panel).validator;

    bool found = false;
    bool undecided = false;
    std::map<std::size_t, std::string> absences;
    for (std::span<const std::string> left = names; !left.empty();) {
      const std::vector<Case> cases = read_batch(left, panel.inputs);
      for (Example& example : runner.examples(cases, {.stop = &interrupted()})) {
        Finding finding =
            by_cause ? by_cause->decide(std::move(example)) : rulebook.decide(std::move(example));
        undecided |= finding.vote.verdict.kind == VerdictKind::inconclusive &&
                     has_status(finding.vote.example.signature, Status::absent);
        if (validator) dismiss_if_invalid(left.front(), *validator, *live.judge, finding);
        note_absences(finding.vote.example, absences);
        follow_up(panel, live, finding.vote);
        found |= finding.stands();
        hide_secrets_in(finding.vote);
        show(left.front(), finding, live.members);
        left = left.subspan(1);
      }
      stop_if_interrupted();
    }
    for (const auto& [member, reason] : absences) {
      warn(fmt::format("{} could not be asked: {}", live.members[member].name, reason));
    }
    if (found) return exit_found;
    return undecided ? exit_trouble : exit_clean;
  }

 private:
  /// A ruling or a vector on this very input outranks the check.
  static void dismiss_if_invalid(const std::string& name, Validator& validator, const Judge& judge,
                                 Finding& finding) {
    Vote& vote = finding.vote;
    const bool ruled_on = finding.ruling && finding.ruling->source != Ruling::Source::grammar &&
                          finding.classes.empty();
    if (!vote.verdict.open() || ruled_on) return;
    const bool valid = validator.valid(vote.example.subject, &interrupted());
    stop_if_interrupted();
    if (valid) return;
    vote = make_vote(judge, vote.example, {.camps = vote.verdict.camps});
    warn(name + " fails the panel's validity check, so nobody is blamed for it");
  }

  static void note_absences(const Example& example, std::map<std::size_t, std::string>& absences) {
    for (std::size_t member = 0; member < example.answers.size(); ++member) {
      const Answer& answer = example.answers[member];
      if (answer.status == Status::absent) absences.emplace(member, hide_secrets(answer.value));
    }
  }

  std::vector<Case> read_batch(std::span<const std::string> names,
                               const InputsConfig& inputs) const {
    if (!parts_.empty()) return {case_from_parts(parts_, inputs.parts)};
    std::vector<Case> cases;
    std::size_t bytes = 0;
    for (const std::string& name : names) {
      bytes += cases.emplace_back(read_case(name, inputs)).input.size();
      if (cases.size() == max_batch_size || bytes >= max_batch_bytes) break;
    }
    return cases;
  }

  void show(const std::string& name, const Finding& finding,
            const std::vector<Member>& members) const {
    const Ruling* ruling = finding.ruling ? &*finding.ruling : nullptr;
    print(json_
              ? render_vote_json(name, finding.vote, members)
              : render_vote(name, finding.vote, members, TerminalStyle::of(STDOUT_FILENO), ruling));
    if (!finding.vector.empty())
      warn(fmt::format("{} is the input of the test vector {}", name, finding.vector));
    if (ruling == nullptr || ruling->source != Ruling::Source::person) return;
    std::string note =
        fmt::format(R"({} has a ruling of kind "{}")", name, ruling_word(ruling->kind));
    for (const std::string& detail : {ruling->reason, ruling->citation, ruling->link}) {
      if (!detail.empty()) note += "; " + detail;
    }
    warn(note);
  }

  CommonFlags common_;
  std::vector<std::string> arguments_;
  CaseParts parts_;
  bool json_ = false;
  bool ignore_rulings_ = false;
};

}  // namespace

std::unique_ptr<Command> make_vote_command() {
  return std::make_unique<VoteCommand>();
}

}  // namespace outvote
