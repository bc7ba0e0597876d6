#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/files.h"
#include "oracle/rulings/rule.h"
#include "reports/terminal/register_list.h"
#include "voting/judge.h"

namespace outvote {
namespace {

void declare_decision(Flags& flags, Decision& decision) {
  flags.add("--right", "NAME", "This implementation's answer is the right one",
            store_in(decision.right));
  flags.add("--allow", "A,B", "The answer of any of these is allowed",
            append_items_to(decision.allow), Flags::Count::any);
  flags.add("--known", "URL", "It is tracked there, and no longer fails a run",
            store_in(decision.known));
  flags.add_switch("--invalid", "The input is outside the spec, so nobody is blamed",
                   decision.invalid);
  flags.add(
      "--expect", "ANSWER", "The right value; give several answers to allow each",
      [&decision](const std::string& value) { decision.expected.push_back({Status::ok, value}); },
      Flags::Count::any);
  flags.add(
      "--expect-file", "FILE", "The right value is this file's content",
      [&decision](const std::string& file) {
        decision.expected.push_back({Status::ok, read_file(file)});
      },
      Flags::Count::any);
  flags.add("--expect-refusal", "", "The input must be refused",
            [&decision](const std::string&) { decision.expected.push_back({Status::error}); });
  flags.add(
      "--any-order", "PATH", "The array at this JSON Pointer may be in any order; '' is the whole",
      [&decision](const std::string& path) {
        check_path(path);
        decision.unordered.push_back(path);
      },
      Flags::Count::any);
  flags.add("--unsupported", "A,B", "These do not claim the feature, and abstain",
            append_items_to(decision.unsupported), Flags::Count::any);
  flags.add_switch("--same", "These findings are one bug", decision.same);
  flags.add_switch("--forget", "Remove the ruling", decision.forget);
  flags.add("--for", "A,B", "It is only about these implementations",
            append_items_to(decision.about), Flags::Count::any);
  flags.add("--reason", "TEXT", "Why; reports show it", store_in(decision.reason));
  flags.add("--cite", "TEXT", "Where the spec says so", store_in(decision.citation));
}

void print_change(const RulingChange& change) {
  const std::string file = printable(change.file.string());
  if (change.kind == RulingChange::Kind::removed) {
    return print(fmt::format("Removed the ruling from {}.\n", file));
  }
  const bool replaced = change.kind == RulingChange::Kind::replaced;
  print(fmt::format("{} the ruling on {} in {}.\n", replaced ? "Replaced" : "Recorded", change.id,
                    file));
  if (!change.effect.empty()) print(change.effect + "\n");
  if (change.coverage == nullptr) return;
  print(render_coverage(*change.coverage, *change.scorecard, TerminalStyle::of(STDOUT_FILENO)));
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
    flags.add("ID", "ID", "Findings, by the start of their ids", append_to(request_.ids),
              Flags::Count::any);
    flags.add("--input", "FILE", "Rule on this input instead; - is standard input",
              store_in(request_.input));
    flags.add("--vector", "NAME", "Rule on the input of this test vector instead",
              store_in(request_.vector));
    flags.add("--matches", "REGEX", "Rule on the class of inputs in which this is found",
              regex_into(request_.inputs.matches));
    flags.add("--uses", "RULE", "Rule on the class of inputs that use this grammar rule or shape",
              store_in(request_.inputs.uses));
    flags.add("--error", "REGEX", "Rule on the class of inputs on which an error's text has this",
              regex_into(request_.inputs.error));
    flags.add("--part", "NAME", "The part of a case that --matches and --uses are about",
              store_in(request_.inputs.part));
    flags.add("--field", "POINTER", "On the class, rule on this field of a JSON answer alone",
              store_in(request_.inputs.field));
    declare_decision(flags, request_.decision);
    common_.declare_panel(flags);
    common_.declare_out(flags);
  }

  int run() override {
    request_.out = common_.out;
    request_.panel = common_.panel_chooser();
    apply_ruling(request_, print_change);
    return exit_clean;
  }

 private:
  CommonFlags common_;
  RulingRequest request_;
};

}  // namespace

std::unique_ptr<Command> make_rule_command() {
  return std::make_unique<RuleCommand>();
}

}  // namespace outvote
