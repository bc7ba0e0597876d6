#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/files.h"
#include "oracle/benchmark.h"
#include "oracle/panel/quantities.h"
#include "reports/timing/timing.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_passes = 1'000'000;
constexpr double default_seconds = 5;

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
    const auto show = [&](const InputTimings& input, std::span<const Member> members) {
      if (!json_) print(render_timings(input, members, TerminalStyle::of(STDOUT_FILENO)));
    };
    const Benchmark benchmark = run_benchmark(common_.load(), arguments_, settings_, show);
    const std::string json = render_timing_json(benchmark);
    print(json_ ? json : render_timing_summary(benchmark, TerminalStyle::of(STDOUT_FILENO)));
    const fs::path data = common_.out / "bench.json";
    const fs::path chart = common_.out / "bench.svg";
    write_file(data, json);
    write_file(chart, render_timing_chart(benchmark));
    warn(fmt::format("wrote {} and {}", data.string(), chart.string()));
    stop_if_interrupted();
    return exit_status(conclude_benchmark(benchmark));
  }

 private:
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
