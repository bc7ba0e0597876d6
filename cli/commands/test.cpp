#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/error.h"
#include "core/secrets/answers.h"
#include "core/secrets/secrets.h"
#include "oracle/console.h"
#include "oracle/follow_up.h"
#include "oracle/live_panel.h"
#include "oracle/process_setup.h"
#include "oracle/vectors/checker.h"
#include "oracle/vectors/known_failures.h"
#include "oracle/vectors/layouts.h"
#include "reports/text.h"

namespace outvote {
namespace {

constexpr std::size_t files_named = 3;

void warn_of_passed_over(const FileList& files) {
  if (files.empty()) return;
  std::string names;
  for (std::size_t at = 0; at < std::min(files.size(), files_named); ++at) {
    names.append(at == 0 ? "" : ", ").append(files[at].string());
  }
  warn(fmt::format("passed over {} with no expected answer: {}{}", counted(files.size(), "file"),
                   names, files.size() > files_named ? ", ..." : ""));
}

int exit_status(const TestReport& report) {
  using Outcome = VectorResult::Outcome;
  bool any_failed = false;
  bool untested = false;
  for (std::size_t member = 0; member < report.members.size(); ++member) {
    const std::string& name = report.members[member].name;
    any_failed |= report.count(member, Outcome::failed) > report.count_known(member);
    if (const std::size_t absent = report.count(member, Outcome::absent); absent > 0) {
      warn(fmt::format("{} could not be reached for {}", name, counted(absent, "vector")));
      untested = true;
    } else if (report.count(member, Outcome::skipped) == report.vectors.size()) {
      warn(fmt::format("{} skipped every vector", name));
      untested = true;
    }
  }
  if (any_failed) return exit_found;
  return untested ? exit_trouble : exit_clean;
}

void hide_secrets_in_results(std::span<const TestVector> vectors, TestReport& report) {
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    for (VectorResult& result : report.vectors[index].results) {
      hide_secrets_in(result.answer, vectors[index].subject.input);
      hide_secrets_in(result.differences, vectors[index].subject.input);
    }
    if (std::optional<Contradiction>& contradiction = report.vectors[index].contradiction) {
      for (std::string& field : contradiction->fields) {
        field = hide_secrets(field, vectors[index].subject.input);
      }
    }
  }
}

class TestCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("PATH", "PATH", "Files or folders of vectors (default: the panel's [vectors] paths)",
              append_to(paths_), Flags::Count::any);
    common_.declare_panel(flags);
    common_.declare_only(flags);
    flags.add("--out", "DIR", "Has no effect: a test stores nothing", store_in(common_.out));
    flags.add_switch("--json", "Print every result as JSON", json_);
    flags.add_switch("--all", "Show every failure, however many there are", all_);
    flags.add_switch("--partial", "Compare only the fields that a vector has", given_.partial);
    declare_layout(flags);
  }

  int run() override {
    Panel panel = common_.load();
    const VectorsConfig config = with_flags(panel.vectors);
    VectorSet set = find_vectors(config);
    warn_of_passed_over(set.passed_over);
    // It takes a majority to cast doubt on a vector, so here the reference has one vote.
    panel.reference.reset();
    const Spec spec(panel, {std::move(set.vectors), config.partial});
    const LivePanel live(panel);
    Poll poll(live.roster, *live.judge);
    TestReport report{live.members,
                      check_vectors(spec.vectors(), poll, config.partial, interrupted())};
    stop_if_interrupted();
    mark_known_failures(live, spec, report);
    follow_up(panel, live, spec.vectors(), report);
    hide_secrets_in_results(spec.vectors(), report);
    print(json_ ? render_test_json(report)
                : render_test_report(report, all_, TerminalStyle::of(STDOUT_FILENO)));
    return exit_status(report);
  }

 private:
  void declare_layout(Flags& flags) {
    const auto pick_into = [](std::optional<std::string>& target) {
      return [&target](const std::string& pick) {
        check_pick(pick);
        target = pick;
      };
    };
    flags.add("--layout", "NAME", layout_names() + " (default: detected)", store_in(given_.layout));
    flags.add("--input-suffix", "END", "pairs: how an input's name ends",
              store_in(given_.input_suffix));
    flags.add("--output-suffix", "END", "pairs: how an expected answer's name ends",
              store_in(given_.output_suffix));
    flags.add("--input", "PICK", "json: the input, as /pointer or key-prefix*",
              pick_into(given_.input));
    flags.add("--expected", "PICK", "json: the expected answer, as /pointer or key-prefix*",
              pick_into(given_.expected));
    flags.add("--omit", "A,B", "json: keys that are no part of the input (default: name)",
              append_items_to(omit_), Flags::Count::any);
    flags.add("--strings", "AS", "json: a picked string is text (default), hex or json",
              [this](const std::string& word) {
                check_strings(word);
                given_.strings = word;
              });
    flags.add("--accept", "PATTERN", "names: files that must be accepted", append_to(given_.accept),
              Flags::Count::any);
    flags.add("--refuse", "PATTERN", "names: files that must be refused", append_to(given_.refuse),
              Flags::Count::any);
    flags.add("--either", "PATTERN", "names: files that may go either way",
              append_to(given_.either), Flags::Count::any);
  }

  VectorsConfig with_flags(VectorsConfig config) const {
    const auto lay_over = [](auto& target, const auto& given) {
      if (!given.empty()) target = given;
    };
    if (!paths_.empty()) config.paths.assign(paths_.begin(), paths_.end());
    lay_over(config.layout, given_.layout);
    lay_over(config.input_suffix, given_.input_suffix);
    lay_over(config.output_suffix, given_.output_suffix);
    lay_over(config.omit, omit_);
    lay_over(config.strings, given_.strings);
    lay_over(config.accept, given_.accept);
    lay_over(config.refuse, given_.refuse);
    lay_over(config.either, given_.either);
    if (given_.input) config.input = given_.input;
    if (given_.expected) config.expected = given_.expected;
    config.partial |= given_.partial;
    return config;
  }

  VectorSet find_vectors(const VectorsConfig& config) const {
    if (config.paths.empty()) {
      throw Error("name the vectors to run, or give the panel a [vectors] section with paths");
    }
    VectorSet set = load_vectors(config);
    // The panel describes its own vectors, but others, such as exported ones, may be named too.
    if (set.vectors.empty() && !paths_.empty()) set = load_vectors(with_flags({}));
    if (!set.vectors.empty()) return set;
    throw Error(
        fmt::format("found no test vector in {} ({}); 'outvote test --help' lists the "
                    "flags that describe a layout",
                    config.paths.front().string(), counted(set.passed_over.size(), "file")));
  }

  CommonFlags common_;
  std::vector<std::string> paths_;
  std::vector<std::string> omit_;
  VectorsConfig given_;
  bool json_ = false;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_test_command() {
  return std::make_unique<TestCommand>();
}

}  // namespace outvote
