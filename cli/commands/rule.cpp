#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "cli/decision.h"
#include "core/model/error.h"
#include "core/model/nearest.h"
#include "core/store/reviews.h"
#include "oracle/inputs/input_files.h"
#include "oracle/panel/case_form.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "oracle/register/carry.h"
#include "oracle/rulings/ruled_inputs.h"
#include "oracle/spec/rulings_file.h"
#include "oracle/spec/scoring.h"
#include "reports/terminal/register_list.h"
#include "reports/text/lists.h"
#include "voting/judge.h"

namespace outvote {
namespace {

using Scope = Ruling::Scope;

constexpr std::uint32_t tries_for_an_input = 3;

std::string effect_of(const FiledRuling& ruling, const StoredFinding& seen, const Spec& spec) {
  const std::unique_ptr<Judge> judge = spec.judge_for(seen.members);
  const Finding ruled = spec.rulebook(*judge, seen.members).decide_alone(seen.finding.vote.example);
  const Verdict& verdict = ruled.vote.verdict;
  if (!same_input(deciding_part(ruled.vote.example), ruling.subject)) {
    return "The implementations part at an earlier step, which it does not cover.";
  }
  if (ruling.kind == Ruling::Kind::known && !ruled.stands()) return "It no longer fails a run.";
  if (verdict.outliers.empty()) return "It blames nobody.";
  return fmt::format("It blames {}{}.", name_list(verdict.outliers, seen.members).plain(),
                     verdict.winner ? "" : "; nobody gives that answer");
}

/// A variant, a signature and an input that was never reduced stand only for themselves.
bool stands_for_a_cause(const Finding& finding) {
  return !finding.core.empty() && finding.id == finding.group && finding.trigger;
}

void check_class(const InputClass& inputs, const Spec& spec) {
  if (!inputs.part.empty()) {
    part_named(inputs.part, spec.panel().inputs.parts);
    if (inputs.matches.empty() && inputs.uses.empty())
      throw Error("--part needs --matches or --uses");
  }
  const std::string& name = inputs.uses;
  // An attached generator names its rules only when it runs.
  if (name.empty() || !spec.panel().generators.empty()) return;
  std::vector<std::string> rules;
  for (const std::shared_ptr<Generator>& language : spec.languages()) {
    std::ranges::move(language->rules(), std::back_inserter(rules));
  }
  if (std::ranges::any_of(rules, [&](const auto& rule) { return names_rule(name, rule); })) return;
  throw Error(fmt::format(R"(--uses: there is no rule or shape "{}"; {})", name,
                          rules.empty()
                              ? "the panel has no grammar or shapes"
                              : fmt::format(R"(the nearest is "{}")", nearest(name, rules))));
}

class RuleCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const auto regex_into = [](std::string& target) {
      return [&target](const std::string& pattern) {
        check_regex(pattern);
        target = pattern;
      };
    };
    flags.add("ID", "ID", "Findings, by the start of their ids", append_to(ids_),
              Flags::Count::any);
    flags.add("--input", "FILE", "Rule on this input instead; - is standard input",
              store_in(input_));
    flags.add("--vector", "NAME", "Rule on the input of this test vector instead",
              store_in(vector_));
    flags.add("--matches", "REGEX", "Rule on the class of inputs in which this is found",
              regex_into(class_.matches));
    flags.add("--uses", "RULE", "Rule on the class of inputs that use this grammar rule or shape",
              store_in(class_.uses));
    flags.add("--error", "REGEX", "Rule on the class of inputs on which an error's text has this",
              regex_into(class_.error));
    flags.add("--part", "NAME", "The part of a case that --matches and --uses are about",
              store_in(class_.part));
    decision_.declare(flags);
    common_.declare_panel(flags);
    common_.declare_out(flags);
  }

  int run() override {
    const std::vector<bool> given = {!ids_.empty(), !input_.empty(), !vector_.empty(),
                                     is_on_class()};
    if (std::count(given.begin(), given.end(), true) != 1) {
      throw Error(
          "give either a finding's id, --input FILE, --vector NAME, or a class by --matches, "
          "--uses or --error");
    }
    decision_.check();
    std::error_code ignored;
    const bool needs_store = !ids_.empty() && !decision_.forgets();
    if (needs_store || std::filesystem::exists(common_.out / "outvote.db", ignored)) {
      store_.emplace(common_.out, Store::Access::read);
    }
    const PanelConfig panel =
        store_ ? common_.load_or(load_panel_path(*store_, latest(*store_))) : common_.load();
    Spec spec(panel);
    const bool has_reports = store_.has_value();
    if (decision_.forgets()) {
      for (const Ruling& ruling : rulings_to_forget(spec)) forget(ruling, panel);
    } else if (is_on_class()) {
      check_class(class_, spec);
      record(decision_.ruling_on(class_, panel), nullptr, spec);
    } else if (store_ && !ids_.empty()) {
      rule_on_findings(select_findings(*store_, spec, ids_), spec);
    } else {
      rule_on_input(spec);
    }
    if (has_reports) warn("'outvote report' brings the reports up to date");
    return exit_clean;
  }

 private:
  static RunId latest(Store& store) { return load_run_ids(store).back(); }

  bool is_on_class() const { return class_ != InputClass{}; }

  Case read_subject(const Spec& spec) const {
    const Case subject =
        vector_.empty() ? read_case(input_, spec.panel().inputs) : input_of_vector(spec);
    return subject.is_sequence() ? Case::sequence(subject.steps) : Case::of(subject.input);
  }

  Case input_of_vector(const Spec& spec) const {
    std::vector<std::string> names;
    for (const TestVector& vector : spec.vectors()) {
      if (vector.name == vector_) return vector.subject;
      names.push_back(vector.name);
    }
    if (!spec.vector_trouble().empty()) throw Error(spec.vector_trouble());
    if (names.empty()) throw Error("--vector needs a panel with [vectors] paths");
    throw Error(fmt::format(R"(--vector: the panel has no vector "{}"; the nearest is "{}")",
                            vector_, nearest(vector_, names)));
  }

  /// Nothing is written unless the decision fits every finding.
  void rule_on_findings(const std::vector<StoredFinding>& findings, Spec& spec) {
    std::vector<FiledRuling> rulings;
    for (const StoredFinding& seen : findings) {
      const Finding& finding = seen.finding;
      FiledRuling& ruling = rulings.emplace_back(
          decision_.ruling_on(deciding_part(finding.vote.example), &seen, spec.panel()));
      if (!stands_for_a_cause(finding) || !finding.trigger) continue;
      ruling.scope = Scope::finding;
      ruling.trigger = finding.trigger->text;
    }
    for (std::size_t at = 0; at < rulings.size(); ++at) record(rulings[at], &findings[at], spec);
  }

  void record(FiledRuling ruling, const StoredFinding* seen, Spec& spec) {
    spec.add(ruling);
    std::string covered;
    if (store_ && ruling.scope != Scope::input) {
      const Scorecard card = score_run(*store_, latest(*store_), spec);
      for (const ClassCoverage& coverage : card.classes) {
        if (!same_scope(coverage.ruling, ruling)) continue;
        ruling.seen = coverage.new_cores;
        covered = render_coverage(coverage, card, TerminalStyle::of(STDOUT_FILENO));
      }
    }
    const std::filesystem::path& file = spec.panel().rulings;
    const bool replaced = save_ruling(file, ruling);
    print(fmt::format("{} the ruling on {} in {}.\n", replaced ? "Replaced" : "Recorded",
                      ruling.finding, printable(file.string())));
    if (seen != nullptr) print(effect_of(ruling, *seen, spec) + "\n");
    print(covered);
  }

  void rule_on_input(Spec& spec) {
    Case subject = read_subject(spec);
    std::optional<StoredFinding> seen;
    try {
      seen = ask(subject, spec);
    } catch (const LaunchError& error) {
      if (!decision_.stands_alone() || interrupted()) throw;
      warn(fmt::format("the ruling takes effect with the next run, since {}", error.what()));
    }
    // A vector of several steps is ruled on where it goes wrong.
    if (seen && !vector_.empty()) {
      subject = seen->finding.vote.example.subject = deciding_part(seen->finding.vote.example);
    }
    record(decision_.ruling_on(subject, seen ? &*seen : nullptr, spec.panel()),
           seen ? &*seen : nullptr, spec);
    if (seen && store_) add_to_latest_run(*seen, spec);
  }

  StoredFinding ask(const Case& subject, const Spec& spec) const {
    const LivePanel live(spec.panel());
    const Rulebook rulebook = spec.rulebook(*live.judge, live.members);
    StepTimer time("asking the input", 1, std::nullopt);
    const std::vector<RuledInput> inputs =
        ask_inputs(live, rulebook, {{subject, tries_for_an_input}}, time);
    stop_if_interrupted();
    const Example& example = inputs.front().example;
    if (!decision_.stands_alone() && vector_.empty() && example.step + 1 < subject.step_count()) {
      throw Error(
          fmt::format("{} is decided at step {}, but a ruling is about the last step; "
                      "cut off the later ones",
                      input_, example.step + 1));
    }
    Finding finding = rulebook.decide(example);
    const bool has_id = finding.ruling && finding.ruling->scope != Scope::inputs &&
                        !finding.ruling->finding.empty();
    finding.id = has_id ? finding.ruling->finding : id_of_input(subject);
    finding.confirmation = inputs.front().confirmation;
    return {std::move(finding), live.members};
  }

  /// So that `outvote report` can show the result without running anything.
  void add_to_latest_run(const StoredFinding& seen, const Spec& spec) {
    store_.reset();
    try {
      Store store(common_.out, Store::Access::update);
      const RunInfo run = load_run(store, latest(store));
      if (run.panel_name != spec.panel().name) return;
      RuledInput input{for_members(seen.finding.vote.example, seen.members, run.members,
                                   *spec.judge_for(run.members)),
                       seen.finding.confirmation};
      MemberList& inconsistent = input.confirmation.inconsistent;
      inconsistent = for_members(inconsistent, seen.members, run.members);
      add_ruled_input(store, latest(store), input);
      store.commit();
    } catch (const Error& error) {
      warn(fmt::format("the ruling takes effect with the next run, since {}", error.what()));
    }
  }

  static void forget(const Ruling& ruling, const PanelConfig& panel) {
    if (!remove_ruling(panel.rulings, ruling)) {
      throw Error(fmt::format("{} has no ruling on that {}", panel.rulings.string(),
                              ruling.scope == Scope::inputs ? "class" : "input"));
    }
    print(fmt::format("Removed the ruling from {}.\n", printable(panel.rulings.string())));
  }

  std::vector<Ruling> rulings_to_forget(const Spec& spec) {
    const std::vector<std::string> only = decision_.only();
    if (is_on_class()) return {{.scope = Scope::inputs, .inputs = class_, .only = only}};
    if (ids_.empty()) return {{.subject = read_subject(spec), .only = only}};
    std::vector<Ruling> all;
    const std::string file = spec.panel().rulings.string();
    for (const std::string& id : ids_) {
      std::vector<FiledRuling> named = spec.rulings();
      std::erase_if(named, [&](const Ruling& ruling) {
        return !ruling.finding.starts_with(id) || (!only.empty() && ruling.only != only);
      });
      const auto is_other = [&](const Ruling& ruling) {
        return ruling.finding != named[0].finding || !same_input(ruling.subject, named[0].subject);
      };
      if (std::ranges::any_of(named, is_other)) {
        throw Error(fmt::format(
            "{} has several rulings whose id starts with '{}'; give more of it, or --input", file,
            id));
      }
      all.insert(all.end(), named.begin(), named.end());
      if (!named.empty()) continue;
      if (!store_) throw Error(fmt::format("{} has no ruling on {}", file, id));
      const Finding finding = select_findings(*store_, spec, {id}).front().finding;
      all.push_back({.subject = deciding_part(finding.vote.example), .only = only});
    }
    return all;
  }

  CommonFlags common_;
  std::vector<std::string> ids_;
  std::string input_;
  std::string vector_;
  InputClass class_;
  Decision decision_;
  std::optional<Store> store_;
};

}  // namespace

std::unique_ptr<Command> make_rule_command() {
  return std::make_unique<RuleCommand>();
}

}  // namespace outvote
