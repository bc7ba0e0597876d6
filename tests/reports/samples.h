#pragma once

#include <gtest/gtest.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/model/scorecard.h"
#include "reports/terminal/terminal.h"
#include "voting/scoring/gate.h"

namespace outvote {

inline std::string summary_of(const Scorecard& scorecard, const std::filesystem::path& out,
                              TerminalStyle style) {
  return render_summary(scorecard, apply_gate({}, scorecard), out, style);
}

inline Answer value(Bytes bytes) {
  return {Status::ok, std::move(bytes)};
}

inline Answer refusal(Bytes message) {
  return {Status::error, std::move(message)};
}

inline Answer crash(std::string log = {}) {
  return {Status::crash, "killed by SIGSEGV", std::move(log)};
}

/// Each member gets one vote.
inline Verdict split(VerdictKind kind, const std::vector<MemberList>& camps) {
  Verdict verdict{.kind = kind};
  for (const MemberList& camp : camps) {
    verdict.camps.push_back({camp, static_cast<double>(camp.size())});
  }
  return verdict;
}

inline Verdict outvoted(const MemberList& majority, const MemberList& outliers) {
  Verdict verdict = split(VerdictKind::outlier, {majority, outliers});
  const bool strong = majority.size() >= outliers.size() + 3;
  verdict.confidence = strong ? Confidence::strong : Confidence::weak;
  verdict.basis = Basis::majority;
  verdict.winner = 0;
  verdict.outliers = outliers;
  return verdict;
}

inline Finding finding_of(std::string id, const Bytes& input, std::vector<Answer> answers,
                          Verdict verdict) {
  Finding finding{
      .id = std::move(id), .original = {Case::of(input + " as first met")}, .cases = 17};
  finding.confirmation = {.stability = Stability::repeatable, .tries = 3, .failures = 3};
  finding.minimal = true;
  finding.vote.differences.resize(answers.size());
  finding.vote.example = {.subject = Case::of(input), .answers = std::move(answers)};
  if (verdict.kind == VerdictKind::outlier) finding.implementation = verdict.outliers.front();
  finding.vote.verdict = std::move(verdict);
  return finding;
}

/// Each name is a team of its own. There are no findings yet.
inline Scorecard scorecard_of(const std::vector<std::string>& names) {
  Scorecard scorecard;
  scorecard.run = {.panel_name = "json", .spec = "RFC 8259", .panel_file = "outvote.toml"};
  scorecard.run.seed = 42;
  scorecard.run.cases = 1000;
  scorecard.run.seconds = 2.5;
  scorecard.run.finished = true;
  for (const std::string& name : names) {
    scorecard.ranking.push_back({.member = scorecard.ranking.size(), .rank = 1, .answered = 1000});
    scorecard.run.members.push_back({.name = name, .team = name, .family = name});
  }
  return scorecard;
}

/// One finding of each kind: `elm` accepts 01, `dog` gives a wrong field, the panel splits on 1e999
/// while `elm` crashes, and only `ash` and `bay` answer -0.
inline Scorecard sample_scorecard() {
  Scorecard scorecard = scorecard_of({"ash", "bay", "cob", "dog", "elm"});
  scorecard.verdicts = {932, 34, 17, 17, 0};
  scorecard.run.members[4].version = "1.7.15";
  scorecard.ranking[3] = {
      .member = 3, .rank = 4, .outliers = 17, .findings = 1, .answered = 983, .charged = 17};
  scorecard.ranking[4] = {
      .member = 4, .outliers = 34, .findings = 2, .answered = 400, .charged = 34};

  const Answer no = refusal("leading zero");
  scorecard.findings.push_back(
      finding_of("aaa111", "01", {no, no, no, no, value("1")}, outvoted({0, 1, 2, 3}, {4})));

  const Answer right = value(R"({"k":10})");
  const Answer skip{Status::skip};
  Finding field = finding_of("bbb222", R"({"k":1e1})",
                             {right, right, skip, value(R"({"k":1})"), {}}, outvoted({0, 1}, {3}));
  field.vote.differences[3] = {{Difference::Kind::field, "/k", "10", "1"}};
  scorecard.findings.push_back(field);

  Verdict open = split(VerdictKind::ambiguous, {{0, 1}, {2, 3}});
  open.outliers = {4};
  const Answer huge = refusal("too large");
  scorecard.findings.push_back(
      finding_of("ccc333", "1e999",
                 {huge, huge, value("inf"), value("inf"), crash("overflow in scan\n")}, open));

  Finding crashed = scorecard.findings.back();
  crashed.id = "eee555";
  crashed.implementation = 4;

  scorecard.findings.push_back(finding_of("ddd444", "-0",
                                          {value("0"), value("-0"), skip, skip, skip},
                                          split(VerdictKind::disputed, {{0}, {1}})));
  scorecard.findings.push_back(crashed);
  return scorecard;
}

/// Markup and controls of every format at once.
inline const std::string hostile =
    "``` <script>x</script> [l](http://e.test) www.e.test *b* _i_ \\| &lt; {{id}} $(x) '\n"
    "# h\n```\n\x1b[31m \xc2\x9b \xe2\x80\xae \xff `";

/// `hostile` stands wherever foreign text can.
inline Scorecard hostile_scorecard() {
  Scorecard scorecard = scorecard_of({hostile + "1", hostile + "2", hostile + "3", hostile + "4"});
  scorecard.run.panel_name = scorecard.run.spec = scorecard.run.panel_file = hostile;
  scorecard.run.members[2].version = hostile;
  scorecard.notices = {hostile};
  const std::vector<Answer> answers = {
      value(hostile), value(hostile), value("`" + hostile), {Status::crash, hostile, hostile}};
  Verdict verdict = outvoted({0, 1}, {2});
  verdict.outliers = {2, 3};
  verdict.single_team = true;
  scorecard.findings = {
      finding_of("aaa111", hostile, answers, verdict),
      finding_of("bbb222", "<script>`", answers, split(VerdictKind::ambiguous, {{0, 1}, {2}}))};
  scorecard.findings[0].vote.differences[2] = {{Difference::Kind::field, hostile, hostile, "`"}};
  scorecard.findings[0].reason = "has <" + hostile;
  Finding crashed = scorecard.findings[0];
  crashed.id = "ccc333";
  crashed.implementation = 3;
  scorecard.findings.push_back(crashed);
  return scorecard;
}

/// The standard output of a shell command, which must succeed.
inline std::string output_of(const std::string& command) {
  std::FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start a shell");
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  EXPECT_EQ(pclose(pipe), 0) << command;
  return output;
}

}  // namespace outvote
