#include <fmt/core.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/error.h"
#include "core/secrets/answers.h"
#include "core/secrets/secrets.h"
#include "oracle/panel/follow_up.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "oracle/suites/known_failures.h"
#include "oracle/vectors/advice.h"
#include "oracle/vectors/checker.h"
#include "oracle/vectors/layouts.h"
#include "reports/text/text.h"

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

int status_of_test(const TestReport& report) {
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
    flags.add_switch("--partial", "Compare only the fields that a vector has", partial_);
    for (const VectorsKey& key : layout_keys()) declare(key, flags);
  }

  int run() override {
    PanelConfig panel = common_.load();
    const VectorsConfig config = with_flags(panel.vectors);
    VectorSet set = find_vectors(config);
    warn_of_passed_over(set.passed_over);
    if (set.disabled > 0)
      warn(fmt::format("left out {} marked as disabled", counted(set.disabled, "test")));
    // It takes a majority to cast doubt on a vector, so here the reference has one vote.
    panel.reference.reset();
    const Spec spec(panel, {std::move(set.vectors), config.partial});
    const LivePanel live(panel);
    PanelRunner runner(live.roster, *live.judge);
    TestReport report{live.members,
                      check_vectors(spec.vectors(), runner, config.partial, interrupted())};
    stop_if_interrupted();
    mark_known_failures(live, spec, report);
    follow_up(panel, live, spec.vectors(), report);
    hide_secrets_in_results(spec.vectors(), report);
    print(json_ ? render_test_json(report)
                : render_test_report(report, all_, TerminalStyle::of(STDOUT_FILENO)));
    return status_of_test(report);
  }

 private:
  void declare(const VectorsKey& key, Flags& flags) {
    using Takes = VectorsKey::Takes;
    std::string flag = "--" + key.name;
    std::ranges::replace(flag, '_', '-');
    const bool is_list = key.takes == Takes::several || key.takes == Takes::items;
    const auto read = [this, &key, flag, is_list](const std::string& text) {
      if (key.takes == Takes::pick && (text.starts_with('{') || text.starts_with('['))) {
        return given_.set(Table::parse(key.name + " = " + text, flag).require(key.name));
      }
      // Unlike the panel's paths, one that is typed starts at the working folder.
      std::vector<std::string> texts{
          key.value_name == "FILE" ? std::filesystem::absolute(text).string() : text};
      if (key.takes == Takes::items) append_items_to(texts = {})(text);
      Setting list{key.name, flag, Setting::Type::list, "", given_.items(key.name)};
      for (const std::string& each : texts)
        list.children.push_back({key.name, flag, Setting::Type::string, each});
      given_.set(is_list ? list : list.children.back());
    };
    flags.add(flag, key.value_name, key.help, read,
              is_list ? Flags::Count::any : Flags::Count::optional);
  }

  VectorsConfig with_flags(const VectorsConfig& own) const {
    VectorsConfig config = own.with(given_);
    if (!paths_.empty()) config.paths.assign(paths_.begin(), paths_.end());
    config.partial |= partial_;
    return config;
  }

  VectorSet find_vectors(const VectorsConfig& config) const {
    if (config.paths.empty()) {
      throw Error("name the vectors to run, or give the panel a [vectors] section with paths");
    }
    VectorSet set = load_vectors(config);
    // The panel describes its own vectors, but others, such as exported ones, may be named too.
    if (set.vectors.empty() && !paths_.empty())
      set = load_vectors(with_flags(config.undescribed()));
    if (!set.vectors.empty()) return set;
    throw Error(fmt::format("found no test vector in {}. {}", config.paths.front().string(),
                            advise_on(set.passed_over, config)));
  }

  CommonFlags common_;
  std::vector<std::string> paths_;
  Table given_;  ///< The flags that are keys of `[vectors]`.
  bool partial_ = false;
  bool json_ = false;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_test_command() {
  return std::make_unique<TestCommand>();
}

}  // namespace outvote
