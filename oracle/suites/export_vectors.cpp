#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "core/model/files.h"
#include "core/secrets/answers.h"
#include "oracle/process/process.h"
#include "oracle/rulings/stored_findings.h"
#include "oracle/spec/open_run.h"
#include "oracle/suites/suites.h"
#include "oracle/vectors/layouts.h"
#include "voting/rulings/rulebook.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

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

std::string_view obstacle_to(const Finding& finding, bool strong_only) {
  if (finding.ruling && finding.ruling->kind == Ruling::Kind::invalid) {
    return "its input is ruled invalid";
  }
  if (right_answers(finding).empty()) return "it has no right answer until there is a ruling";
  if (holds_mask(right_answers(finding))) return "its right answer holds a secret";
  if (finding.vote.verdict.ruled()) return {};
  if (finding.confirmation.stability == Stability::unconfirmed) return "it was not confirmed";
  return strong_only && finding.vote.verdict.confidence == Confidence::weak ? "its verdict is weak"
                                                                            : "";
}

TestVector vector_of(const Finding& finding, const PanelConfig& panel) {
  // A ruling may deal a finding to others under new ids, and its vector must replace the earlier
  // one.
  const bool is_dealt = std::ranges::count(finding.former_ids, finding.group) > 0;
  TestVector vector{is_dealt ? finding.group : finding.id, deciding_part(finding.vote.example)};
  std::vector<Answer> answers = right_answers(finding);
  for (Answer& answer : answers) answer = portable(answer, panel);
  vector.steps.resize(vector.subject.step_count());
  vector.steps.back() = Expectation::one_of(std::move(answers));
  return vector;
}

}  // namespace

ExportResult export_vectors(Results& results, const ExportRequest& request) {
  const OpenRun& open = results.open_run();
  ExportResult result;
  std::set<std::uint64_t> inputs;
  for (const StoredFinding& stored : select_findings(*open.store, open.spec, request.ids)) {
    const Finding& finding = stored.finding;
    if (const std::string_view obstacle = obstacle_to(finding, request.strong); !obstacle.empty()) {
      warn(fmt::format("left out {}: {}", finding.id, obstacle));
      ++result.left_out;
      continue;
    }
    if (!inputs.insert(input_key(finding)).second) continue;
    write_vector(vector_of(finding, open.panel.config()), request.folder);
    ++result.written;
  }
  return result;
}

}  // namespace outvote
