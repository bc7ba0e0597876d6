#include "reports/terminal/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>

#include "reports/terminal/screen.h"
#include "reports/text/text.h"

namespace outvote {
namespace {

void write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return;
    text.remove_prefix(written);
  }
}

/// By whichever budget will run out first.
std::optional<double> share_done(const Snapshot& snapshot) {
  std::optional<double> share;
  if (snapshot.case_budget > 0U) {
    share = static_cast<double>(snapshot.cases) / static_cast<double>(*snapshot.case_budget);
  }
  if (snapshot.time_budget > 0.0) {
    share = std::max(share.value_or(0), snapshot.seconds / *snapshot.time_budget);
  }
  return share;
}

/// In ASCII, with what matters least at the end, where a narrow terminal cuts it.
std::string status_line(const Snapshot& snapshot, bool running) {
  std::string line = duration_text(snapshot.seconds);
  const std::optional<double> share = share_done(snapshot);
  if (!running) {
    line += ", done";
  } else if (snapshot.triage_left) {
    line += fmt::format(", {} left to triage", grouped(*snapshot.triage_left));
  } else if (share) {
    line += fmt::format(", {}%", static_cast<int>(std::min(*share, 1.0) * 100));
  }
  line += fmt::format(": {}, {} divergent, {}", counted(snapshot.cases, "case"),
                      grouped(snapshot.divergent), counted(snapshot.findings, "ungrouped finding"));
  if (snapshot.seconds <= 0) return line;
  const double rate = static_cast<double>(snapshot.cases) / snapshot.seconds;
  const std::string shown = rate < 10 ? fmt::format("{:.1f}", rate) : grouped(std::llround(rate));
  return fmt::format("{}, {} cases/s", line, shown);
}

std::string notice_line(std::string_view sentence) {
  return fmt::format("note: {}\n", printable_lines(sentence));
}

/// One line that is drawn over and over, and wiped at the end.
class LiveProgress final : public Progress {
 public:
  explicit LiveProgress(int descriptor) : descriptor_(descriptor) {}
  LiveProgress(const LiveProgress&) = delete;
  LiveProgress& operator=(const LiveProgress&) = delete;
  /// An error message that follows must start on a clean line.
  ~LiveProgress() override { wipe(); }

  void advanced(const Snapshot& snapshot) override {
    // A line that wraps cannot be drawn over, and the window may have been resized.
    line_ = status_line(snapshot, true).substr(0, TerminalStyle::of(descriptor_).width - 1);
    write_all(descriptor_, fmt::format("\r{}\x1b[K", line_));
  }

  void notice(std::string_view sentence) override {
    write_all(descriptor_, fmt::format("\r\x1b[K{}{}", notice_line(sentence), line_));
  }

  void ended(const Snapshot& /*snapshot*/) override { wipe(); }

 private:
  void wipe() {
    if (!line_.empty()) write_all(descriptor_, "\r\x1b[K");
    line_.clear();
  }

  int descriptor_;
  std::string line_;
};

class PlainProgress final : public Progress {
 public:
  explicit PlainProgress(int descriptor) : descriptor_(descriptor) {}

  void advanced(const Snapshot& snapshot) override {
    // A resumed run's clock does not start at 0.
    if (!last_line_) last_line_ = snapshot.seconds;
    // Lines thin out, so that a night's run does not flood a log.
    const double pause = std::clamp(snapshot.seconds / 20, 3.0, 60.0);
    if (snapshot.seconds - *last_line_ < pause) return;
    last_line_ = snapshot.seconds;
    write_all(descriptor_, status_line(snapshot, true) + "\n");
  }

  void notice(std::string_view sentence) override { write_all(descriptor_, notice_line(sentence)); }

  void ended(const Snapshot& snapshot) override {
    write_all(descriptor_, status_line(snapshot, false) + "\n");
  }

 private:
  int descriptor_;
  std::optional<double> last_line_;  ///< In seconds into the run.
};

}  // namespace

std::unique_ptr<Progress> make_progress(int descriptor) {
  if (is_capable_terminal(descriptor)) return std::make_unique<LiveProgress>(descriptor);
  return std::make_unique<PlainProgress>(descriptor);
}

}  // namespace outvote
