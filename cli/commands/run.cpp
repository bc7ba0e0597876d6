#include <fmt/core.h>
#include <unistd.h>

#include <ctime>
#include <outvote/run.hpp>
#include <random>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "cli/publish.h"
#include "oracle/panel/quantities.h"
#include "reports/terminal/progress.h"

namespace outvote {
namespace {

constexpr std::uint64_t max_jobs = 1024;
constexpr std::uint64_t max_shards = 1'000'000;

Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw Error(fmt::format("'{}' is not of the form 0/4", text));
  const std::uint64_t count = parse_count(text.substr(slash + 1), 1, max_shards);
  const std::uint64_t index = parse_count(text.substr(0, slash));
  if (index >= count) {
    throw Error(fmt::format("shards count from 0, so the last one is {}/{}", count - 1, count));
  }
  return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(count)};
}

class RunCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    common_.declare_panel(flags);
    common_.declare_out(flags);
    common_.declare_only(flags);
    flags.add("--cases", "N", "Stop after N cases, the corpus and all shards included",
              [this](const std::string& text) { options_.budget.cases = parse_count(text, 1); });
    flags.add("--time", "DURATION", "Stop after this long, such as 30s or 2h",
              [this](const std::string& text) {
                options_.budget.seconds =
                    std::chrono::duration<double>(parse_duration(text)).count();
              });
    flags.add("--seed", "S", "Fixes the cases (default: drawn at random)",
              [this](const std::string& text) { options_.seed = parse_count(text); });
    flags.add("--jobs", "J", "Instances of the panel that work at once (default: one a core)",
              [this](const std::string& text) { options_.jobs = parse_count(text, 1, max_jobs); });
    flags.add("--shard", "I/N", "Run part I of N of the campaign, counting from 0",
              [this](const std::string& text) { options_.shard = parse_shard(text); });
    flags.add("--avoid", "A,B", "Switch off these rules or shapes", append_items_to(options_.avoid),
              Flags::Count::any);
    flags.add_switch("--resume", "Continue the latest run, if there is one", options_.resume);
    report_.declare(flags);
  }

  int run() override {
    const std::unique_ptr<Progress> progress = make_progress(STDERR_FILENO);
    options_.out = common_.out;
    options_.baselines = report_.baselines;
    options_.gate = report_.settings.gate;
    options_.progress = progress.get();
    Results results = run_panel(common_.load(), options_);
    return publish(results, report_.settings);
  }

 private:
  CommonFlags common_;
  ReportFlags report_;
  RunOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() {
  return std::make_unique<RunCommand>();
}

}  // namespace outvote
