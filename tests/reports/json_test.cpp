#include "reports/formats/json.h"

#include <nlohmann/json.hpp>

#include "reports/text/text.h"
#include "tests/reports/samples.h"

namespace outvote {
namespace {

using nlohmann::json;

/// `actual` may have more fields than `expected`.
void expect_fields(const json& actual, std::string_view expected) {
  const json fields = json::parse(expected);
  for (const auto& [name, field] : fields.items()) EXPECT_EQ(actual.at(name), field) << name;
}

TEST(Json, AVoteIsOneLineWithEveryAnswer) {
  const Scorecard scorecard = sample_scorecard();
  const std::string line =
      render_vote_json("a.json", scorecard.findings[1].vote, scorecard.run.members);
  EXPECT_EQ(line.find('\n'), line.size() - 1);
  expect_fields(json::parse(line), R"({
    "input": "a.json", "verdict": "outlier", "confidence": "weak", "outliers": ["dog"],
    "camps": [["ash", "bay"], ["dog"]], "winner": 0, "basis": "majority",
    "answers": {"ash": {"status": "ok", "hex": "7b226b223a31307d"},
                "bay": {"status": "ok", "hex": "7b226b223a31307d"},
                "cob": {"status": "skip", "hex": ""},
                "dog": {"status": "ok", "hex": "7b226b223a317d"},
                "elm": {"status": "absent", "hex": ""}},
    "differences": {"dog": [{"kind": "field", "where": "/k",
                             "expected_hex": "3130", "actual_hex": "31"}]}})");
}

TEST(Json, AFailureHasItsStageReasonLogAndStep) {
  const Scorecard scorecard = sample_scorecard();
  Vote vote = scorecard.findings[2].vote;
  vote.example.subject = Case::sequence({{Verb::compile, "x"}, {Verb::run, ""}});
  vote.example.step = 1;
  const json line = json::parse(render_vote_json("-", vote, scorecard.run.members));
  expect_fields(line, R"({"verdict": "ambiguous", "confidence": null, "step": 1})");
  expect_fields(line["answers"]["elm"], R"({"status": "crash", "stage": "run",
    "reason": "killed by SIGSEGV", "log": "overflow in scan\n"})");
}

TEST(Json, TheReportHoldsTheRunTheRankingAndTheFindings) {
  const json report = json::parse(gather(report_json(sample_scorecard())));
  expect_fields(report, R"({"schema": 1, "cases": 1000, "seconds": 2.5, "seed": 42, "verdicts":
    {"agree": 932, "outlier": 34, "ambiguous": 17, "disputed": 17, "inconclusive": 0}})");
  expect_fields(report["ranking"][3], R"({"rank": 4, "name": "dog", "team": "dog",
    "outliers": 17, "findings": 1, "answered": 983, "report": "teams/dog.md"})");
  expect_fields(report["ranking"][4], R"({"rank": null, "version": "1.7.15"})");
  expect_fields(report["findings"][0], R"({"id": "aaa111", "verdict": "outlier",
    "confidence": "strong", "outliers": ["elm"], "camps": [["ash", "bay", "cob", "dog"], ["elm"]],
    "cases": 17, "flaky": false, "input_hex": "3031"})");
}

TEST(Json, ARunWithoutFindingsHasEmptyListsRatherThanNulls) {
  expect_fields(json::parse(gather(report_json(scorecard_of({"a"})))),
                R"({"findings": [], "notices": []})");
}

TEST(Json, ForeignBytesSurviveAsHexAndCannotActOnATerminal) {
  const std::string text = gather(report_json(hostile_scorecard()));
  EXPECT_EQ(printable_lines(text), text);
  EXPECT_EQ(json::parse(text)["findings"][0]["input_hex"], to_hex(hostile));
}

}  // namespace
}  // namespace outvote
