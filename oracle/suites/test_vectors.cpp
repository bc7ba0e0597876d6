#include <fmt/core.h>

#include <algorithm>

#include "core/execution/panel_runner.h"
#include "core/model/dissent.h"
#include "core/model/error.h"
#include "core/secrets/answers.h"
#include "core/secrets/secrets.h"
#include "oracle/panel/live_panel.h"
#include "oracle/process/process.h"
#include "oracle/rulings/by_cause.h"
#include "oracle/spec/spec.h"
#include "oracle/suites/suites.h"
#include "oracle/vectors/checker.h"
#include "oracle/vectors/describe_files.h"
#include "oracle/vectors/layouts.h"
#include "reports/terminal/vectors.h"
#include "reports/text/text.h"
#include "voting/rulings/known_symptoms.h"

namespace outvote {
namespace {

using Outcome = VectorResult::Outcome;
using KnownInputs = std::multimap<std::uint64_t, const FiledRuling*>;

/// Nothing if the ruling is about anybody.
std::optional<std::vector<std::string>> named_by(const FiledRuling& ruling) {
  return ruling.only.empty() ? ruling.blamed : ruling.only;
}

SymptomLines lines_of(const TestVector& vector, const VectorResult& result, std::size_t member,
                      const LivePanel& live) {
  Finding failure{.vector = vector.name, .vector_answers = vector.steps[result.step].answers};
  failure.vote.example = {input_up_to(vector, result.step), result.step, {result.answer}};
  return symptom_lines(live.members[member].name, failure, 0, *live.judge);
}

bool all_passed(const TestedVector& tested) {
  return std::ranges::all_of(
      tested.results, [](const VectorResult& result) { return result.outcome == Outcome::passed; });
}

void mark_by_input(const TestVector& vector, const KnownInputs& known, const LivePanel& live,
                   TestedVector& tested) {
  const std::vector<Member>& members = live.members;
  const bool all_pass = all_passed(tested);
  std::uint64_t key = 0;
  for (std::size_t step = 0; step < vector.steps.size(); ++step) {
    key = input_key(key, vector.subject.step(step));
    for (auto [entry, end] = known.equal_range(key); entry != end; ++entry) {
      const std::optional<std::vector<std::string>> names = named_by(*entry->second);
      for (std::size_t member = 0; member < members.size(); ++member) {
        VectorResult& result = tested.results[member];
        const bool fits = result.outcome == Outcome::failed
                              ? result.step == step &&
                                    has_seen(*entry->second, lines_of(vector, result, member, live))
                              : result.outcome == Outcome::passed && (names || all_pass);
        if (!fits || (names && std::ranges::count(*names, members[member].name) == 0)) continue;
        result.known = true;
        result.ruling = entry->second->finding;
      }
    }
  }
}

/// Null unless a ruling tracks the member's answer, excuses it, or holds it right.
const Ruling* cover_for(const Finding& finding, std::size_t member, const Rulebook& rulebook) {
  const Verdict& verdict = finding.vote.verdict;
  if (!contains(finding.known_for, member) && !contains(finding.excused, member) &&
      (verdict.basis != Basis::ruling || verdict.blames(member))) {
    return nullptr;
  }
  if (!finding.classes.empty()) return rulebook.classes()[finding.classes.front()];
  return finding.ruling ? &*finding.ruling : nullptr;
}

/// Marks the results that rulings expect to fail: those that do, and those that now pass though a
/// ruling on that very input expects them not to. `report` is on the vectors of `spec`.
void mark_known_failures(const LivePanel& live, const Spec& spec, TestReport& report) {
  if (spec.rulings().empty()) return;
  KnownInputs known;
  for (const FiledRuling& ruling : spec.rulings()) {
    if (ruling.kind != Ruling::Kind::known || ruling.scope == Ruling::Scope::inputs) continue;
    known.emplace(input_key(ruling.subject), &ruling);
  }
  const Rulebook rulebook = spec.rulebook(*live.judge, live.members);
  CauseJudge by_cause(live, spec, rulebook);
  const bool any_on_finding =
      std::ranges::count(spec.rulings(), Ruling::Scope::finding, &FiledRuling::scope) > 0;
  PanelRunner runner(live.roster, *live.judge);
  for (std::size_t index = 0; index < report.vectors.size(); ++index) {
    const std::shared_ptr<const TestVector> held = spec.vectors().at(index);
    const TestVector& vector = *held;
    mark_by_input(vector, known, live, report.vectors[index]);
    std::map<std::size_t, std::vector<Finding>> by_step;
    for (std::size_t member = 0; member < live.members.size(); ++member) {
      VectorResult& result = report.vectors[index].results[member];
      if (result.outcome != Outcome::failed || result.known) continue;
      std::vector<Finding>& decisions = by_step[result.step];
      if (decisions.empty()) {
        const Case subject = input_up_to(vector, result.step);
        const std::vector<Example> now = runner.examples({&subject, 1}, {.stop = &interrupted()});
        stop_if_interrupted();
        if (now.front().step != result.step) continue;
        // A vector is about one thing, so a class that holds its input holds its failure.
        decisions.push_back(rulebook.decide_alone(now.front()));
        if (any_on_finding) decisions.push_back(by_cause.decide(now.front()));
      }
      for (const Finding& decision : decisions) {
        const Ruling* ruling = cover_for(decision, member, rulebook);
        if (ruling == nullptr) continue;
        result.known = true;
        result.ruling = ruling->finding;
      }
    }
  }
}

constexpr std::size_t files_named = 3;

void warn_of_passed_over(const FileList& files) {
  if (files.empty()) return;
  std::string names;
  for (std::size_t at = 0; at < std::min(files.size(), files_named); ++at) {
    names.append(at == 0 ? "" : ", ").append(files[at].string());
  }
  warn(fmt::format("passed over {} with no expected answer: {}{}", counted(files.size(), "file"),
                   names, files.size() > files_named ? ", ..." : ""));
}

void hide_secrets_in_results(const TestVector& vector, TestedVector& tested) {
  for (VectorResult& result : tested.results) {
    hide_secrets_in(result.answer, vector.subject.input);
    hide_secrets_in(result.differences, vector.subject.input);
  }
  if (!tested.contradiction) return;
  for (std::string& field : tested.contradiction->fields) {
    field = hide_secrets(field, vector.subject.input);
  }
}

std::optional<Listing> expected_listing(FollowUps& follow_ups, const TestVector& vector,
                                        const TestedVector& tested, std::size_t step) {
  if (vector.listings.contains(step)) return parse_listing(vector.listings.at(step)());
  const std::vector<Answer>& expected = vector.steps[step].answers;
  for (std::size_t member = 0; member < tested.results.size() && !expected.empty(); ++member) {
    const VectorResult& result = tested.results[member];
    if (result.outcome != Outcome::passed && result.step <= step) continue;
    if (auto listing = follow_ups.ask(member, vector.subject, step, expected.front()))
      return listing;
  }
  return std::nullopt;
}

/// Puts the entries that differ in the place of a wrong digest. They are measured from the listing
/// that the vector holds, or else from that of an implementation that passed.
void follow_up(FollowUps& follow_ups, const TestVector& vector, TestedVector& tested) {
  for (std::size_t member = 0; member < tested.results.size(); ++member) {
    VectorResult& result = tested.results[member];
    if (result.outcome != Outcome::failed) continue;
    const auto actual = follow_ups.ask(member, vector.subject, result.step, result.answer);
    if (!actual) continue;
    if (const auto expected = expected_listing(follow_ups, vector, tested, result.step)) {
      result.differences = differences_between(*expected, *actual);
    }
  }
}

VectorsConfig as_requested(const VectorsConfig& own, const TestRequest& request) {
  VectorsConfig config = own.with(request.keys);
  if (!request.paths.empty()) config.paths.assign(request.paths.begin(), request.paths.end());
  config.partial |= request.partial;
  return config;
}

VectorSet find_vectors(const VectorsConfig& config, const TestRequest& request) {
  if (config.paths.empty()) {
    throw Error("name the vectors to run, or give the panel a [vectors] section with paths");
  }
  VectorSet set = load_vectors(config);
  // The panel describes its own vectors, but others, such as exported ones, may be named too.
  if (set.vectors->empty() && !request.paths.empty())
    set = load_vectors(as_requested(config.undescribed(), request));
  if (!set.vectors->empty()) return set;
  throw Error(fmt::format("found no test vector in {}. {}", config.paths.front().string(),
                          describe_files(set.passed_over)));
}

}  // namespace

TestReport test_vectors(const Panel& given, const TestRequest& request) {
  PanelConfig panel = given.config();
  const VectorsConfig config = as_requested(panel.vectors, request);
  VectorSet set = find_vectors(config, request);
  warn_of_passed_over(set.passed_over);
  if (set.disabled > 0)
    warn(fmt::format("left out {} marked as disabled", counted(set.disabled, "test")));
  // It takes a majority to cast doubt on a vector, so here the reference has one vote.
  panel.reference.reset();
  for (PanelEntry& entry : panel.implementations) entry.transport.gets_only_vectors = true;
  set.vectors->check_all();
  const Spec spec(panel, set.vectors, config.partial);
  const LivePanel live(panel);
  PanelRunner runner(live.roster, *live.judge);
  TestReport report{live.members,
                    check_vectors(spec.vectors(), runner, config.partial, interrupted())};
  stop_if_interrupted();
  mark_known_failures(live, spec, report);
  FollowUps follow_ups = follow_ups_of(panel, live);
  for (std::size_t index = 0; index < report.vectors.size(); ++index) {
    TestedVector& tested = report.vectors[index];
    // One that all passed holds no answer, and may be slow to read again.
    if (all_passed(tested)) continue;
    const std::shared_ptr<const TestVector> vector = spec.vectors().at(index);
    follow_up(follow_ups, *vector, tested);
    hide_secrets_in_results(*vector, tested);
  }
  return report;
}

Conclusion conclude_test(const TestReport& report) {
  bool any_failed = false;
  bool untested = false;
  for (std::size_t member = 0; member < report.members.size(); ++member) {
    const std::string& name = report.members[member].name;
    any_failed |= report.count(member, Outcome::failed) > report.count_known(member);
    if (const std::size_t absent = report.count(member, Outcome::absent); absent > 0) {
      warn(fmt::format("{} was absent for {}", name, counted(absent, "vector")));
      untested = true;
    } else if (report.count(member, Outcome::skipped) == report.vectors.size()) {
      warn(fmt::format("{} skipped every vector", name));
      untested = true;
    }
  }
  if (any_failed) return Conclusion::failed;
  return untested ? Conclusion::undecided : Conclusion::passed;
}

}  // namespace outvote
