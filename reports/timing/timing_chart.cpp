#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <kainjow/mustache.hpp>

#include "reports/text/text.h"
#include "reports/timing/timing.h"

namespace outvote {
namespace embedded {
extern const std::string_view timing_svg_mustache;
}  // namespace embedded

namespace {

using kainjow::mustache::data;

// In pixels. The template places the rest.
constexpr double plot_width = 440;
constexpr int top_margin = 84;
constexpr int heading_height = 24;
constexpr int row_height = 22;
constexpr int axis_height = 40;

/// A viewer refuses an image that is tall beyond reason.
constexpr std::size_t most_inputs = 100;

/// XML has no way to write U+FFFE and U+FFFF.
std::string label(std::string_view foreign, std::size_t most_glyphs) {
  std::string text;
  for (std::size_t count = 0; !foreign.empty() && count < most_glyphs; ++count) {
    const Glyph glyph = first_glyph(foreign, Fidelity::prose);
    text += glyph.text == "\xef\xbf\xbe" || glyph.text == "\xef\xbf\xbf" ? "?" : glyph.text;
    foreign.remove_prefix(glyph.size);
  }
  return foreign.empty() ? text : text + "…";
}

/// A linear axis from zero, with ticks at round times.
class Axis {
 public:
  explicit Axis(double longest) {
    constexpr double most_ticks = 5;
    const double least_step = std::max(longest, 1e-7) / most_ticks;
    const double power = std::pow(10, std::floor(std::log10(least_step)));
    for (const double factor : {10, 5, 2, 1}) {
      if (factor * power >= least_step) step_ = factor * power;
    }
    ticks_ = std::max(1, static_cast<int>(std::ceil(longest / step_)));
  }

  std::string x(double seconds) const {
    return fmt::format("{:.1f}", plot_width * std::min(1.0, seconds / (step_ * ticks_)));
  }

  data ticks() const {
    data list(data::type::list);
    for (int tick = 0; tick <= ticks_; ++tick) {
      data item("x", x(tick * step_));
      item.set("time", tick == 0 ? "0" : time_text(tick * step_));
      list.push_back(item);
    }
    return list;
  }

 private:
  double step_ = 1;
  int ticks_ = 1;
};

data row_data(const Timing& timing, const std::optional<Estimate>& time, const Axis& axis) {
  data row;
  row.set("wrong", data(timing.outcome == Timing::Outcome::disqualified));
  if (!time) {
    const bool is_timed = timing.reason.empty();
    row.set("note",
            is_timed ? "no such step"
                     : fmt::format("{}: {}", to_string(timing.outcome), label(timing.reason, 60)));
    return row;
  }
  if (time->below_noise()) {
    row.set("note", "below the noise");
    return row;
  }
  data bar("median", axis.x(time->median));
  bar.set("low", axis.x(time->low));
  bar.set("high", axis.x(time->high));
  bar.set("time", time_text(time->median));
  bar.set("gross", data(!time->overhead));
  bar.set("unconfirmed", data(timing.outcome == Timing::Outcome::unconfirmed));
  row.set("bar", bar);
  return row;
}

/// The charts, one below the other.
class Sheet {
 public:
  explicit Sheet(std::span<const Member> members) : members_(members) {}

  void add(const InputTimings& input, const char* verb, std::optional<Estimate> Timing::* field) {
    double longest = 0;
    for (const Timing& timing : input.members) {
      if (const std::optional<Estimate>& time = timing.*field)
        longest = std::max(longest, time->high);
    }
    const Axis axis(longest);
    data rows(data::type::list);
    int depth = 0;
    for (const std::size_t member : fastest_first(input)) {
      const Timing& timing = input.members[member];
      data row = row_data(timing, timing.*field, axis);
      row.set("name", label(members_[member].name, 22));
      row.set("y", std::to_string(depth));
      rows.push_back(row);
      depth += row_height;
    }
    data chart("input", label(input.name, 90));
    chart.set("verb", verb);
    chart.set("top", std::to_string(height_));
    chart.set("depth", std::to_string(depth));
    chart.set("rows", rows);
    chart.set("ticks", axis.ticks());
    charts_.push_back(chart);
    height_ += heading_height + depth + axis_height;
  }

  const data& charts() const { return charts_; }
  int height() const { return height_; }

 private:
  std::span<const Member> members_;
  data charts_{data::type::list};
  int height_ = top_margin;
};

}  // namespace

std::string render_timing_chart(const Benchmark& benchmark) {
  const std::size_t shown = std::min(benchmark.inputs.size(), most_inputs);
  Sheet sheet(benchmark.members);
  for (const InputTimings& input : std::span(benchmark.inputs).first(shown)) {
    sheet.add(input, "run", &Timing::run);
    const auto compiles = [](const Timing& timing) { return timing.compile.has_value(); };
    if (std::ranges::any_of(input.members, compiles)) sheet.add(input, "compile", &Timing::compile);
  }
  data page("panel", label(benchmark.panel_name, 50));
  page.set("charts", sheet.charts());
  page.set("height", std::to_string(sheet.height()));
  if (shown < benchmark.inputs.size()) {
    page.set("cut", fmt::format("the first {} of {} inputs", shown, benchmark.inputs.size()));
  }
  return kainjow::mustache::mustache(std::string(embedded::timing_svg_mustache)).render(page);
}

}  // namespace outvote
