#include <fmt/core.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "cli/decision.h"
#include "core/model/error.h"
#include "core/store/reviews.h"
#include "oracle/console.h"
#include "oracle/input_files.h"
#include "oracle/process_setup.h"
#include "oracle/rulings/file.h"
#include "oracle/rulings/ruled_inputs.h"
#include "reports/text.h"
#include "voting/judge.h"

namespace outvote {
namespace {

std::unique_ptr<Judge> judge_for(const std::vector<Member>& members, const Panel& panel) {
  return make_judge(members, panel.compare, vote_policy(panel, members));
}

/// The answers in `seen`, in the order of another run's members.
RuledInput for_members(const StoredFinding& seen, const std::vector<Member>& members,
                       const Panel& panel) {
  const Finding& finding = seen.finding;
  RuledInput input{finding.vote.example, finding.confirmation};
  input.example.answers.assign(members.size(), {Status::absent, "not asked"});
  input.confirmation.inconsistent.clear();
  std::vector<AnswerView> views;
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (const auto own = find_member(seen.members, members[member].name)) {
      input.example.answers[member] = finding.vote.example.answers[*own];
      if (std::ranges::count(finding.confirmation.inconsistent, *own) > 0) {
        input.confirmation.inconsistent.push_back(member);
      }
    }
    views.push_back(input.example.answers[member].view());
  }
  judge_for(members, panel)->sign(views, input.example.signature);
  return input;
}

std::string effect_of(const FiledRuling& ruling, const StoredFinding& seen, const Panel& panel) {
  const std::unique_ptr<Judge> judge = judge_for(seen.members, panel);
  const Finding ruled = Rulebook({ruling}, *judge, seen.members).decide(seen.finding.vote.example);
  if (!ruled.ruling) return "The implementations part at an earlier step, which it does not cover.";
  if (ruling.kind == Ruling::Kind::known) return "It no longer fails a run.";
  std::string names;
  for (const std::string& name : seen.names(ruled.vote.verdict.outliers)) {
    names.append(names.empty() ? "" : ", ").append(printable(name));
  }
  if (names.empty()) return "It blames nobody.";
  return fmt::format("It blames {}{}.", names,
                     ruled.vote.verdict.winner ? "" : "; nobody gives that answer");
}

class RuleCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("ID", "ID", "A finding, by the start of its id", store_in(id_));
    flags.add("--input", "FILE", "Rule on this input instead; - is standard input",
              store_in(input_));
    decision_.declare(flags);
    common_.declare_panel(flags);
    common_.declare_out(flags);
  }

  int run() override {
    if (id_.empty() == input_.empty()) throw Error("give either a finding's id or --input FILE");
    decision_.check();
    std::error_code ignored;
    const bool needs_store = !id_.empty() && !decision_.forgets();
    if (needs_store || std::filesystem::exists(common_.out / "outvote.db", ignored)) {
      store_.emplace(common_.out, Store::Access::read);
    }
    const Panel panel =
        store_ ? common_.load_or(load_panel_path(*store_, latest(*store_))) : common_.load();
    if (decision_.forgets()) {
      forget(panel);
    } else if (store_ && !id_.empty()) {
      const StoredFinding seen = select_findings(*store_, panel, {id_}).front();
      record(deciding_part(seen.finding.vote.example), &seen, panel);
    } else {
      rule_on_input(panel);
    }
    return exit_clean;
  }

 private:
  static RunId latest(Store& store) { return load_run_ids(store).back(); }

  Case read_subject() const {
    const Case subject = read_case(input_);
    return subject.is_sequence() ? Case::sequence(subject.steps) : subject;
  }

  void record(Case subject, const StoredFinding* seen, const Panel& panel) const {
    const FiledRuling ruling = decision_.ruling_on(std::move(subject), seen, panel);
    const bool replaced = save_ruling(panel.rulings, ruling);
    print(fmt::format("{} the ruling on {} in {}.\n", replaced ? "Replaced" : "Recorded",
                      ruling.finding, printable(panel.rulings.string())));
    if (seen != nullptr) print(effect_of(ruling, *seen, panel) + "\n");
    if (store_) warn("'outvote report' brings the reports up to date");
  }

  void rule_on_input(const Panel& panel) {
    const Case subject = read_subject();
    std::optional<StoredFinding> seen;
    try {
      seen = ask(subject, panel);
    } catch (const LaunchError& error) {
      if (!decision_.stands_alone() || interrupted()) throw;
      warn(fmt::format("the ruling takes effect with the next run, since {}", error.what()));
    }
    record(subject, seen ? &*seen : nullptr, panel);
    if (seen && store_) add_to_latest_run(*seen, panel);
  }

  StoredFinding ask(const Case& subject, const Panel& panel) const {
    const LivePanel live(panel);
    FiledRuling draft;
    draft.kind = Ruling::Kind::known;
    draft.subject = subject;
    draft.tries = 3;
    const std::vector<RuledInput> inputs = ask_ruled_inputs(live, {draft});
    stop_if_interrupted();
    const Example& example = inputs.front().example;
    if (!decision_.stands_alone() && example.step + 1 < subject.step_count()) {
      throw Error(
          fmt::format("{} is decided at step {}, but a ruling is about the last step; "
                      "cut off the later ones",
                      input_, example.step + 1));
    }
    Finding finding =
        Rulebook(load_rulings(panel.rulings), *live.judge, live.members).decide(example);
    finding.id = finding.ruling ? finding.ruling->finding : id_of_input(subject);
    finding.confirmation = inputs.front().confirmation;
    return {std::move(finding), live.members};
  }

  /// So that `outvote report` can show the result without running anything.
  void add_to_latest_run(const StoredFinding& seen, const Panel& panel) {
    store_.reset();
    try {
      Store store(common_.out, Store::Access::update);
      const RunInfo run = load_run(store, latest(store));
      if (run.panel_name != panel.name) return;
      add_ruled_input(store, latest(store), for_members(seen, run.members, panel));
      store.commit();
    } catch (const Error& error) {
      warn(fmt::format("the ruling takes effect with the next run, since {}", error.what()));
    }
  }

  void forget(const Panel& panel) {
    const Case subject = input_.empty() ? subject_of_ruling(panel) : read_subject();
    if (!remove_ruling(panel.rulings, subject)) {
      throw Error(fmt::format("{} has no ruling on that input", panel.rulings.string()));
    }
    print(fmt::format("Removed the ruling from {}.\n", printable(panel.rulings.string())));
  }

  Case subject_of_ruling(const Panel& panel) {
    std::vector<FiledRuling> rulings = load_rulings(panel.rulings);
    std::erase_if(rulings, [&](const Ruling& ruling) { return !ruling.finding.starts_with(id_); });
    if (rulings.size() == 1) return rulings.front().subject;
    if (rulings.size() > 1) {
      throw Error(
          fmt::format("{} has several rulings whose id starts with '{}'; give more of it, "
                      "or --input",
                      panel.rulings.string(), id_));
    }
    if (!store_) throw Error(fmt::format("{} has no ruling on {}", panel.rulings.string(), id_));
    return deciding_part(select_findings(*store_, panel, {id_}).front().finding.vote.example);
  }

  CommonFlags common_;
  std::string id_;
  std::string input_;
  Decision decision_;
  std::optional<Store> store_;
};

}  // namespace

std::unique_ptr<Command> make_rule_command() {
  return std::make_unique<RuleCommand>();
}

}  // namespace outvote
