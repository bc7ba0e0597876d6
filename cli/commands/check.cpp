#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <future>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/error.h"
#include "core/secrets/secrets.h"
#include "oracle/check/probes.h"
#include "oracle/inputs/sources.h"
#include "oracle/process/messages.h"
#include "oracle/process/signals.h"
#include "reports/text/text.h"
#include "transports/service/pool.h"
#include "voting/judge.h"

namespace outvote {
namespace {

using Level = Remark::Level;

constexpr std::uint64_t most_samples = 6;
constexpr std::size_t text_width = 92;

/// The first cases of any campaign: the corpus, as far as it goes.
std::vector<Case> draw_samples(const PanelConfig& panel) {
  const Inputs inputs = load_inputs(panel);
  std::vector<Case> samples(std::min(most_samples, inputs.size().value_or(most_samples)));
  for (std::size_t index = 0; index < samples.size(); ++index) {
    inputs.make(/*seed=*/0, index, samples[index]);
  }
  if (samples.empty()) samples.push_back(Case::of("a"));
  return samples;
}

/// Probes all at once. One that cannot be started again is left out from then on.
void probe_each(std::span<Candidate> panel, const std::function<void(std::size_t)>& probe) {
  const auto guarded = [&](std::size_t member) {
    try {
      probe(member);
    } catch (const LaunchError& error) {
      panel[member].remark({Level::problem, "cannot start again", error.what(),
                            "A run starts it many times, and several at once. Look for a lock, a "
                            "port or a file that the first process leaves behind."});
    }
  };
  std::vector<std::future<void>> work;
  work.reserve(panel.size());
  for (std::size_t member = 0; member < panel.size(); ++member) {
    work.push_back(std::async(std::launch::async, guarded, member));
  }
  for (std::future<void>& each : work) each.get();
  stop_if_interrupted();
}

std::vector<Candidate> examine(const PanelConfig& panel) {
  ServicePool services(warn);
  std::vector<Candidate> candidates;
  std::vector<Member> members;
  for (const PanelEntry& entry : panel.implementations) {
    candidates.push_back({&entry, services.launcher(entry.transport, entry.needs)});
    members.push_back(entry.member);
  }
  const auto judge = make_judge(members, panel.compare, vote_policy(panel, members));
  const std::vector<Case> samples = draw_samples(panel);
  // Nobody has promised to survive a damaged input where none is ever mutated, nor a lone `run`
  // where every case is a sequence.
  const bool expected = panel.inputs.mutate && panel.inputs.valid == TextForm::bytes &&
                        !std::ranges::all_of(samples, &Case::is_sequence);

  probe_each(candidates, [&](std::size_t member) { probe_protocol(candidates[member], samples); });
  const std::vector<Spot> spots = choose_spots(samples, candidates);
  std::vector<std::vector<SpotAnswers>> answers(candidates.size());
  probe_each(candidates, [&](std::size_t member) {
    Candidate& candidate = candidates[member];
    if (!candidate.instance) return;
    probe_steadiness(candidate, samples, *judge);
    // These probes would damage the form that holds a case's parts, as no run does.
    if (panel.inputs.parts.empty()) {
      if (candidate.steady) answers[member] = probe_bytes(candidate, spots, expected);
      probe_sizes(candidate, spots.front().head, expected);
    }
    candidate.instance.reset();
  });
  compare_bytes(candidates, spots, answers, *judge);
  return candidates;
}

/// Wraps the first line, which is prose. Any others are a log, and stay as they are.
std::string paragraph(std::string_view raw) {
  // Before wrapping cuts a secret into pieces.
  const std::string hidden = hide_secrets(raw);
  const std::string_view text = hidden;
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  std::string out;
  for (const std::string& line : wrap(printable(text.substr(0, line_end)), text_width)) {
    out += "\n    " + line;
  }
  for (const char character : printable_lines(text.substr(line_end))) {
    out += character;
    if (character == '\n') out += "  ";
  }
  return out;
}

std::string render(const Candidate& candidate) {
  std::string text = printable(candidate.entry->member.name);
  if (!candidate.version.empty())
    text += fmt::format(" ({})", printable(hide_secrets(candidate.version)));
  if (candidate.has(Level::problem)) {
    text += ": FAILED\n";
  } else {
    text += candidate.replies.empty() ? ": left out\n" : ": ok\n";
  }
  for (const Remark& remark : candidate.remarks) {
    text +=
        fmt::format("  {}: {}{}{}\n", remark.level == Level::problem ? "problem" : "note",
                    remark.title, paragraph(remark.evidence), paragraph("Cure: " + remark.cure));
  }
  return text;
}

class CheckCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    common_.declare_panel(flags);
    common_.declare_only(flags);
  }

  int run() override {
    const PanelConfig panel = common_.load();
    const std::string all = counted(panel.implementations.size(), "implementation");
    warn("checking " + all);
    std::size_t failures = 0;
    std::size_t passes = 0;
    for (const Candidate& candidate : examine(panel)) {
      print(render(candidate));
      if (candidate.has(Level::problem)) {
        ++failures;
      } else if (!candidate.replies.empty()) {
        ++passes;
      }
    }
    print(fmt::format("\n{} of {} passed{}.\n", passes, all,
                      failures == 0 ? "" : fmt::format("; {} failed", failures)));
    return failures == 0 && passes > 0 ? exit_clean : exit_trouble;
  }

 private:
  CommonFlags common_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() {
  return std::make_unique<CheckCommand>();
}

}  // namespace outvote
