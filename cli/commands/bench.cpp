#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "oracle/benchmark.h"
#include "oracle/panel/quantities.h"
#include "reports/output_folder.h"
#include "reports/timing/timing.h"

namespace outvote {
namespace {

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
    const std::string manifest = ".outvote-bench-files";
    const std::vector<std::string> files = {"bench.json", "bench.svg"};
    OutputFolder::check(common_.out, manifest, files);
    const auto show = [&](const InputTimings& input, std::span<const Member> members) {
      if (!json_) print(render_timings(input, members, TerminalStyle::of(STDOUT_FILENO)));
    };
    const Benchmark benchmark = run_benchmark(common_.load(), arguments_, settings_, show);
    const std::string json = render_timing_json(benchmark);
    print(json_ ? json : render_timing_summary(benchmark, TerminalStyle::of(STDOUT_FILENO)));
    OutputFolder out(common_.out, manifest);
    out.write(files[0], json);
    out.write(files[1], render_timing_chart(benchmark));
    out.remove_stale();
    warn(fmt::format("wrote {} and {}", (common_.out / files[0]).string(),
                     (common_.out / files[1]).string()));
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
