// Times the reports of a made-up scorecard with 31 implementations and 5,000 findings, beside
// copying the same files, which is what the file system alone costs.
//
// usage: reports_bench [FOLDER], which must not exist, and is then kept to be looked at.

#include <fmt/core.h>
#include <unistd.h>

#include <ctime>
#include <functional>
#include <random>

#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/stopwatch.h"
#include "reports/write.h"
#include "voting/scoring/gate.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t members = 31;
constexpr std::size_t findings = 5000;

/// One in fifty is a question, one in twenty a crash, and the rest outvote one or two members.
Finding made_up_finding(std::size_t index, std::mt19937& random) {
  const bool is_question = index % 50 == 49;
  const bool is_crash = index % 20 == 0;
  const std::size_t first = random() % members;
  const std::size_t dissenters = is_question ? 14 : 1 + index % 2;
  Finding finding{.id = fmt::format("{:010x}", hash_bytes(std::to_string(index)) >> 24),
                  .cases = 1 + random() % 500,
                  .confirmation = {Stability::repeatable, 3, 3},
                  .minimal = index % 10 != 0,
                  .first_seen = static_cast<double>(index * index) / findings / findings * 500};
  Vote& vote = finding.vote;
  vote.example.subject = Case::of(fmt::format(R"({{"op":{},"arg":{}}})", index, random()));
  vote.differences.resize(members);
  Verdict& verdict = vote.verdict;
  verdict.camps.resize(2);
  for (std::size_t member = 0; member < members; ++member) {
    const bool dissents = (member + members - first) % members < dissenters;
    vote.example.answers.push_back(
        {Status::ok, fmt::format(R"({{"pc":{},"gas":{}}})", index, dissents ? 98 : 99)});
    if (dissents && !is_question) verdict.outliers.push_back(member);
    if (dissents && is_crash) {
      vote.example.answers.back() = {Status::crash, "killed by SIGSEGV", "in step()\n"};
      continue;
    }
    if (dissents) vote.differences[member] = {{Difference::Kind::field, "/gas", "99", "98"}};
    verdict.camps[dissents ? 1 : 0].members.push_back(member);
    verdict.camps[dissents ? 1 : 0].votes += 1;
  }
  if (is_crash) verdict.camps.pop_back();
  verdict.kind = is_question ? VerdictKind::ambiguous : VerdictKind::outlier;
  if (!is_question) {
    finding.implementation = first;
    verdict.confidence = Confidence::strong;
    verdict.basis = is_crash ? Basis::failures : Basis::majority;
    verdict.winner = 0;
  }
  finding.original = vote.example;
  return finding;
}

Scorecard made_up_scorecard() {
  constexpr std::uint64_t cases = 10'000'000;
  Scorecard card{.run = {.panel_name = "made-up", .panel_file = "outvote.toml", .cases = cases}};
  card.run.seconds = 600;
  card.run.finished = true;
  for (std::size_t member = 0; member < members; ++member) {
    const std::string name = fmt::format("machine-{:02}", member);
    card.run.members.push_back({name, name, name, true, "1.0"});
    card.ranking.push_back({.member = member, .rank = member + 1, .answered = cases});
    card.agreement.emplace_back();
    for (std::size_t other = 0; other < members; ++other) {
      card.agreement.back().push_back({cases, cases - 1000 * member * other});
    }
  }
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  card.verdicts[0] = cases;
  for (std::size_t index = 0; index < findings; ++index) {
    const Finding& finding = card.findings.emplace_back(made_up_finding(index, random));
    card.verdicts[0] -= finding.cases;
    card.verdicts.at(static_cast<std::size_t>(finding.vote.verdict.kind)) += finding.cases;
    for (const std::size_t member : finding.vote.verdict.outliers) {
      card.ranking[member].findings += 1;
      card.ranking[member].outliers += finding.cases;
      card.ranking[member].strong += finding.cases;
    }
  }
  return card;
}

double timed(std::string_view what, const std::function<void()>& work) {
  const Stopwatch watch;
  const std::clock_t start = std::clock();
  work();
  const double seconds = watch.seconds();
  fmt::print("{:<28}{:6.2f} s, {:6.2f} s of processor time\n", what, seconds,
             static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  return seconds;
}

void measure(const fs::path& out) {
  const fs::path copy = out.string() + ".copy";
  if (fs::exists(out) || fs::exists(copy)) throw Error(out.string() + " or its .copy exists");
  Scorecard card = made_up_scorecard();
  const double fresh =
      timed("into an empty folder", [&] { write_reports(card, apply_gate({}, card), out); });
  timed("again, unchanged", [&] { write_reports(card, apply_gate({}, card), out); });
  card.run.seconds += 1;
  timed("again, every page changed", [&] { write_reports(card, apply_gate({}, card), out); });
  const double floor =
      timed("copying the files", [&] { fs::copy(out, copy, fs::copy_options::recursive); });
  fmt::print("{} files; writing them takes {:.2f} times as long as copying them\n",
             list_files(out).size(), fresh / floor);
  fs::remove_all(copy);
}

}  // namespace
}  // namespace outvote

int main(int argc, char** argv) try {
  namespace fs = std::filesystem;
  const fs::path scratch = fs::temp_directory_path() / fmt::format("outvote-bench-{}", getpid());
  outvote::measure(argc > 1 ? fs::path(argv[1]) : scratch);
  if (argc == 1) fs::remove_all(scratch);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
