#include "oracle/benchmark.h"

#include <fmt/format.h>

#include "oracle/inputs/input_files.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "oracle/spec/spec.h"
#include "transports/socket/socket.h"

namespace outvote {
namespace {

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

std::vector<std::string> input_names(const PanelConfig& panel,
                                     const std::vector<std::string>& arguments) {
  if (!arguments.empty()) return expand_inputs(arguments);
  std::vector<std::string> paths;
  for (const std::filesystem::path& path :
       panel.bench.empty() ? panel.inputs.corpus : panel.bench) {
    paths.push_back(std::filesystem::proximate(path).string());
  }
  if (paths.empty()) {
    throw Error(fmt::format("there is nothing to time: name files, or give {} [bench] inputs",
                            panel.file.string()));
  }
  return expand_inputs(paths);
}

}  // namespace

Benchmark run_benchmark(const Panel& given, const std::vector<std::string>& arguments,
                        BenchSettings settings, const TimingsHandler& finished) {
  const PanelConfig& panel = given.config();
  settings.stop = &interrupted();
  const std::vector<std::string> names = input_names(panel, arguments);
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
  Bench bench(live.roster, who_has_nop(panel, live.members), *live.judge, decide, settings);
  Benchmark benchmark{panel.name, live.members};
  for (std::size_t index = 0; index < cases.size(); ++index) {
    std::optional<InputTimings> input = bench.time(names[index], cases[index]);
    if (!input) break;
    finished(*input, live.members);
    benchmark.inputs.push_back(std::move(*input));
  }
  if (benchmark.inputs.empty()) stop_if_interrupted();
  return benchmark;
}

Conclusion conclude_benchmark(const Benchmark& benchmark) {
  bool found = false;
  bool timed = false;
  for (const InputTimings& input : benchmark.inputs) {
    found = found || input.open;
    for (const Timing& timing : input.members) {
      found = found || timing.outcome == Timing::Outcome::disqualified;
      timed = timed || timing.run || timing.compile;
    }
  }
  if (found) return Conclusion::failed;
  if (!timed) throw Error("nothing was timed: no implementation answered a `compile` or a `run`");
  return Conclusion::passed;
}

}  // namespace outvote
