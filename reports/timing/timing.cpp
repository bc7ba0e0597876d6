#include "reports/timing/timing.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "reports/terminal/screen.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

using Row = std::vector<Cell>;

Row heading(std::initializer_list<const char*> titles) {
  Row row;
  for (const char* title : titles) row.push_back({title, Tone::faint});
  return row;
}

std::string ratio_text(double seconds, double best) {
  return best > 0 ? fmt::format("{:.2f}x", seconds / best) : "";
}

/// `fallback` unless another has a lower median.
const Estimate& fastest(const InputTimings& input, std::optional<Estimate> Timing::* verb,
                        const Estimate& fallback) {
  const Estimate* best = &fallback;
  for (const Timing& timing : input.members) {
    const std::optional<Estimate>& time = timing.*verb;
    if (time && time->median < best->median) best = &*time;
  }
  return *best;
}

/// A ratio is given only where it is more than noise.
std::string comparison(const Estimate& time, const Estimate& best) {
  if (&time == &best) return "fastest";
  if (time.low <= best.high) return "tied";
  return best.below_noise() ? "slower" : ratio_text(time.median, best.median);
}

Row estimate_row(const std::string& name, const char* verb, const Estimate& time,
                 const Estimate& best) {
  Row row{{name}, {verb}};
  if (time.below_noise()) {
    const std::string bound = time.high > 0 ? "under " + time_text(time.high) : "";
    row.insert(row.end(), {{"below the noise", Tone::faint}, {}, {bound}, {}, {}});
  } else {
    row.insert(row.end(), {{time_text(time.median), Tone::strong},
                           {comparison(time, best)},
                           {time_text(time.low) + " to " + time_text(time.high)},
                           {time_text(time.p5)},
                           {time_text(time.p95)}});
  }
  row.push_back(time.overhead ? Cell{time_text(*time.overhead)} : Cell{"none", Tone::open});
  return row;
}

void add_rows(std::vector<Row>& rows, const InputTimings& input, std::span<const Member> members,
              const char* verb, std::optional<Estimate> Timing::* field) {
  for (const std::size_t member : fastest_first(input)) {
    if (const std::optional<Estimate>& time = input.members[member].*field) {
      rows.push_back(
          estimate_row(printable(members[member].name), verb, *time, fastest(input, field, *time)));
    }
  }
}

void add_outcomes(Screen& screen, const InputTimings& input, std::span<const Member> members) {
  for (std::size_t member = 0; member < members.size(); ++member) {
    const Timing& timing = input.members[member];
    if (timing.outcome == Timing::Outcome::timed) continue;
    const bool is_wrong = timing.outcome == Timing::Outcome::disqualified;
    screen.paragraph(Phrase(fmt::format("{} {}: {:.300}", members[member].name,
                                        to_string(timing.outcome), printable(timing.reason))),
                     is_wrong ? Tone::bad : Tone::open, {"  "});
  }
}

Row total_row(const TimingTotal& total, const Benchmark& benchmark, double best) {
  Row row{{printable(benchmark.members[total.member].name)}};
  if (total.run) {
    row.insert(row.end(), {{time_text(*total.run), Tone::strong}, {ratio_text(*total.run, best)}});
  } else {
    row.insert(row.end(), {{"not ranked", Tone::faint}, {}});
  }
  row.push_back({total.compile ? time_text(*total.compile) : ""});
  row.push_back({grouped(total.timed)});
  row.push_back({grouped(total.disqualified), total.disqualified > 0 ? Tone::bad : Tone::plain});
  row.push_back({total.gross ? "includes its transport" : "", Tone::open});
  return row;
}

void add_ranking(Screen& screen, const Benchmark& benchmark) {
  const TimingRanking ranking = rank_timings(benchmark);
  screen.line({{"Sum of medians", Tone::strong},
               {fmt::format(" over the {} that every ranked implementation ran",
                            counted(ranking.common_inputs, "input"))}});
  std::vector<Row> rows{
      heading({"implementation", "run", "", "compile", "timed", "disqualified", ""})};
  for (const TimingTotal& total : ranking.totals) {
    rows.push_back(total_row(total, benchmark, ranking.totals.front().run.value_or(0)));
  }
  screen.table(rows, "<>>>>><", 2);
  screen.line();
}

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

std::string time_text(double seconds) {
  constexpr std::array<const char*, 4> units = {"ns", "µs", "ms", "s"};
  double value = seconds * 1e9;
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  int decimals = 0;
  if (unit > 0 && value < 99.95) decimals = value < 9.995 ? 2 : 1;
  return fmt::format("{:.{}f} {}", value, decimals, units.at(unit));
}

std::vector<std::size_t> fastest_first(const InputTimings& input) {
  std::vector<std::size_t> order(input.members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t member) {
    const std::optional<Estimate>& run = input.members[member].run;
    return run ? run->median : HUGE_VAL;
  });
  return order;
}

std::string render_timings(const InputTimings& input, std::span<const Member> members,
                           TerminalStyle style) {
  Screen screen(style);
  screen.line({{printable(input.name), Tone::strong}});
  std::vector<Row> rows{
      heading({"implementation", "verb", "median", "", "95% interval", "p5", "p95", "nop"})};
  add_rows(rows, input, members, "run", &Timing::run);
  add_rows(rows, input, members, "compile", &Timing::compile);
  if (rows.size() > 1) screen.table(rows, "<<>>>>>>", 2);
  add_outcomes(screen, input, members);
  screen.line();
  return screen.text();
}

std::string render_timing_summary(const Benchmark& benchmark, TerminalStyle style) {
  Screen screen(style);
  if (benchmark.inputs.size() > 1) add_ranking(screen, benchmark);
  screen.paragraph(
      Phrase("Each time is net of the nop beside it. Where the nop is \"none\", nothing "
             "was subtracted and the time includes the transport."),
      Tone::faint);
  return screen.text();
}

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
