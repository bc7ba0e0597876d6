#include "core/timing/bench.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "oracle/inputs/input_files.h"
#include "oracle/panel/live_panel.h"
#include "oracle/panel/quantities.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "oracle/spec/spec.h"
#include "reports/timing/timing.h"
#include "transports/socket/socket.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_passes = 1'000'000;
constexpr double default_seconds = 5;

/// Whether a `nop` reaches the implementation. The other transports skip it by themselves.
bool carries_nop(const TransportConfig& config) {
  if (!config.preset.empty()) return false;
  if (const auto* http = std::get_if<HttpConfig>(&config.kind)) return http->batched;
  return std::holds_alternative<PipeConfig>(config.kind) ||
         std::holds_alternative<FfiConfig>(config.kind) || is_framed(config);
}

std::vector<bool> who_has_nop(const PanelConfig& panel, const std::vector<Member>& members) {
  std::vector<bool> has_nop;
  for (const Member& member : members) {
    for (const PanelEntry& entry : panel.implementations) {
      if (entry.member.name == member.name) has_nop.push_back(carries_nop(entry.transport));
    }
  }
  return has_nop;
}

int status_of_bench(const Benchmark& benchmark) {
  bool found = false;
  bool timed = false;
  for (const InputTimings& input : benchmark.inputs) {
    found = found || input.open;
    for (const Timing& timing : input.members) {
      found = found || timing.outcome == Timing::Outcome::disqualified;
      timed = timed || timing.run || timing.compile;
    }
  }
  if (found) return exit_found;
  if (!timed) throw Error("nothing was timed: no implementation answered a `compile` or a `run`");
  return exit_clean;
}

class BenchCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("FILE", "FILE", "Inputs or folders (default: [bench] inputs, or else the corpus)",
              append_to(arguments_), Flags::Count::any);
    common_.declare_panel(flags);
    common_.declare_out(flags);
    common_.declare_only(flags);
    flags.add("--repeats", "N", "Timed passes over each input (default: 100)",
              [this](const std::string& text) {
                settings_.repeats = parse_count(text, fewest_samples, most_passes);
                counts_given_ = true;
              });
    flags.add("--warm-up", "N", "Untimed passes before them (default: 10)",
              [this](const std::string& text) {
                settings_.warm_up = parse_count(text, 0, most_passes);
                counts_given_ = true;
              });
    flags.add(
        "--time", "DURATION",
        "Make fewer passes where one input takes longer (default: 5s, unless passes are given)",
        [this](const std::string& text) {
          settings_.seconds = std::chrono::duration<double>(parse_duration(text)).count();
        });
    flags.add_switch("--json", "Print JSON instead of tables", json_);
  }

  int run() override {
    if (!settings_.seconds && !counts_given_) settings_.seconds = default_seconds;
    settings_.stop = &interrupted();
    const PanelConfig panel = common_.load();
    const std::vector<std::string> names = input_names(panel);
    const Benchmark benchmark = measure(panel, names);

    const std::string json = render_timing_json(benchmark);
    print(json_ ? json : render_timing_summary(benchmark, TerminalStyle::of(STDOUT_FILENO)));
    const fs::path data = common_.out / "bench.json";
    const fs::path chart = common_.out / "bench.svg";
    write_file(data, json);
    write_file(chart, render_timing_chart(benchmark));
    warn(fmt::format("wrote {} and {}", data.string(), chart.string()));
    stop_if_interrupted();
    return status_of_bench(benchmark);
  }

 private:
  std::vector<std::string> input_names(const PanelConfig& panel) const {
    if (!arguments_.empty()) return expand_inputs(arguments_);
    std::vector<std::string> paths;
    for (const fs::path& path : panel.bench.empty() ? panel.inputs.corpus : panel.bench) {
      paths.push_back(fs::proximate(path).string());
    }
    if (paths.empty()) {
      throw Error(fmt::format("there is nothing to time: name files, or give {} [bench] inputs",
                              panel.file.string()));
    }
    return expand_inputs(paths);
  }

  /// If interrupted, gives the inputs that were finished.
  Benchmark measure(const PanelConfig& panel, const std::vector<std::string>& names) const {
    // A malformed file is to be reported now, not after the others have been timed.
    std::vector<Case> cases;
    cases.reserve(names.size());
    for (const std::string& name : names) cases.push_back(read_case(name, panel.inputs));

    const Spec spec(panel);
    const LivePanel live(panel);
    const Rulebook rulebook = spec.rulebook(*live.judge, live.members);
    const Decide decide = [&](const Example& example) {
      const bool plain = spec.rulings().empty() && spec.vectors().empty();
      if (plain) return live.judge->decide(example.signature);
      return rulebook.decide(example).vote.verdict;
    };
    Bench bench(live.roster, who_has_nop(panel, live.members), *live.judge, decide, settings_);
    Benchmark benchmark{panel.name, live.members};
    for (std::size_t index = 0; index < cases.size(); ++index) {
      std::optional<InputTimings> input = bench.time(names[index], cases[index]);
      if (!input) break;
      if (!json_) print(render_timings(*input, live.members, TerminalStyle::of(STDOUT_FILENO)));
      benchmark.inputs.push_back(std::move(*input));
    }
    if (benchmark.inputs.empty()) stop_if_interrupted();
    return benchmark;
  }

  CommonFlags common_;
  std::vector<std::string> arguments_;
  BenchSettings settings_;
  bool counts_given_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() {
  return std::make_unique<BenchCommand>();
}

}  // namespace outvote
