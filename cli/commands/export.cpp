#include <fmt/core.h>

#include "cli/command.h"
#include "cli/common_flags.h"
#include "core/model/files.h"
#include "core/secrets/answers.h"
#include "oracle/process/messages.h"
#include "oracle/rulings/stored_findings.h"
#include "oracle/vectors/layouts.h"
#include "reports/text/text.h"
#include "voting/rulings/rulebook.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

/// As a pair of files where that can say it all, and else as steps.
void write_vector(const TestVector& vector, const fs::path& folder) {
  const std::vector<Answer>& answers = vector.steps.back().answers;
  const bool looks_like_steps = vector.subject.input.find("#outvote steps") != Bytes::npos;
  const auto file = [&](const std::string& suffix) { return folder / (vector.name + suffix); };
  std::vector<std::string> unused = {".in", ".out", ".refused", ".steps"};
  const auto write = [&](const std::string& suffix, BytesView content) {
    write_file(file(suffix), content);
    std::erase(unused, suffix);
  };
  if (answers.size() == 1 && !looks_like_steps) {
    write(".in", vector.subject.input);
    write(answers[0].status == Status::ok ? ".out" : ".refused", answers[0].value);
  } else {
    write(".steps", write_step_vector(vector));
  }
  // An earlier export, from before a ruling, would contradict this one.
  for (const std::string& suffix : unused) fs::remove(file(suffix));
}

class ExportCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("ID", "ID", "Findings, by the start of their ids (default: all of the latest run)",
              append_to(ids_), Flags::Count::any);
    flags.add("-o,--output", "DIR", "Where to write the vectors (default: vectors, below --out)",
              store_in(folder_));
    common_.declare_panel(flags);
    common_.declare_out(flags);
    flags.add_switch("--strong", "Leave out findings whose verdict is weak", strong_);
  }

  int run() override {
    Store store(common_.out, Store::Access::read);
    const PanelConfig panel = common_.load_or(load_panel_path(store, load_run_ids(store).back()));
    const fs::path folder = folder_.value_or(common_.out / "vectors");
    std::size_t written = 0;
    bool complete = true;
    for (const StoredFinding& stored : select_findings(store, Spec(panel), ids_)) {
      const Finding& finding = stored.finding;
      if (const std::string_view obstacle = obstacle_to(finding); !obstacle.empty()) {
        warn(fmt::format("left out {}: {}", finding.id, obstacle));
        complete = false;
        continue;
      }
      write_vector(vector_of(finding, panel), folder);
      ++written;
    }
    print(fmt::format("Wrote {} to {}.\n", counted(written, "vector"), printable(folder.string())));
    return complete || ids_.empty() ? exit_clean : exit_trouble;
  }

 private:
  std::string_view obstacle_to(const Finding& finding) const {
    if (finding.ruling && finding.ruling->kind == Ruling::Kind::invalid) {
      return "its input is ruled invalid";
    }
    if (right_answers(finding).empty()) return "it has no right answer until there is a ruling";
    if (holds_mask(right_answers(finding))) return "its right answer holds a secret";
    if (finding.vote.verdict.ruled()) return {};
    if (finding.confirmation.stability == Stability::unconfirmed) return "it was not confirmed";
    return strong_ && finding.vote.verdict.confidence == Confidence::weak ? "its verdict is weak"
                                                                          : "";
  }

  static TestVector vector_of(const Finding& finding, const PanelConfig& panel) {
    TestVector vector{finding.id, deciding_part(finding.vote.example)};
    std::vector<Answer> answers = right_answers(finding);
    for (Answer& answer : answers) answer = portable(answer, panel);
    vector.steps.resize(vector.subject.step_count());
    vector.steps.back() = Expectation::one_of(std::move(answers));
    return vector;
  }

  CommonFlags common_;
  std::vector<std::string> ids_;
  std::optional<fs::path> folder_;
  bool strong_ = false;
};

}  // namespace

std::unique_ptr<Command> make_export_command() {
  return std::make_unique<ExportCommand>();
}

}  // namespace outvote
