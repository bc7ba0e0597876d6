#include <fmt/format.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/secrets/secrets.h"
#include "oracle/check/check.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

using Level = Remark::Level;

constexpr std::size_t text_width = 92;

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
  return without_ci_commands(std::move(out));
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
    const Panel panel = common_.load();
    const std::string all = counted(panel.members().size(), "implementation");
    warn("checking " + all);
    std::size_t failures = 0;
    std::size_t passes = 0;
    for (const Candidate& candidate : check_adapters(panel.config())) {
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
