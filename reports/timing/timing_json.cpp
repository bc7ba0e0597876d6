#include <nlohmann/json.hpp>

#include "reports/timing/timing.h"

namespace outvote {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::optional<double>& value) {
  return value ? Json(*value) : Json();
}

Json estimate_json(const std::optional<Estimate>& time) {
  if (!time) return nullptr;
  const auto measured = [&](double value) { return time->below_noise() ? Json() : Json(value); };
  return {{"below_noise", time->below_noise()},
          {"median", measured(time->median)},
          {"interval", Json::array({time->low, time->high})},
          {"p5", measured(time->p5)},
          {"p25", measured(time->p25)},
          {"p75", measured(time->p75)},
          {"p95", measured(time->p95)},
          {"gross", time->gross},
          {"nop", or_null(time->overhead)},
          {"repeats", time->samples}};
}

Json input_json(const InputTimings& input, std::span<const Member> members) {
  Json timings = Json::object();
  for (std::size_t member = 0; member < members.size(); ++member) {
    const Timing& timing = input.members[member];
    timings[members[member].name] = {
        {"outcome", to_string(timing.outcome)},
        {"reason", timing.reason.empty() ? Json() : Json(timing.reason)},
        {"compile", estimate_json(timing.compile)},
        {"run", estimate_json(timing.run)}};
  }
  return {{"input", input.name}, {"timings", std::move(timings)}};
}

Json total_json(const TimingTotal& total, const Member& member) {
  return {{"name", member.name},
          {"version", member.version},
          {"run", or_null(total.run)},
          {"compile", or_null(total.compile)},
          {"includes_transport", total.gross},
          {"timed", total.timed},
          {"disqualified", total.disqualified}};
}

}  // namespace

std::string render_timing_json(const Benchmark& benchmark) {
  const TimingRanking ranking = rank_timings(benchmark);
  Json json = {{"schema", 1},
               {"panel", benchmark.panel_name},
               {"common_inputs", ranking.common_inputs},
               {"ranking", Json::array()},
               {"inputs", Json::array()}};
  for (const TimingTotal& total : ranking.totals) {
    json["ranking"].push_back(total_json(total, benchmark.members[total.member]));
  }
  for (const InputTimings& input : benchmark.inputs) {
    json["inputs"].push_back(input_json(input, benchmark.members));
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace outvote
