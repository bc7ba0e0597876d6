#include "reports/formats/json.h"

#include <array>
#include <nlohmann/json.hpp>

#include "core/model/case_parts.h"
#include "reports/text/commands.h"
#include "reports/text/layout.h"
#include "reports/wording/observations.h"
#include "reports/wording/run_wording.h"

namespace outvote {
namespace embedded {
extern const std::string_view report_schema_json;
}

namespace {

using Json = nlohmann::ordered_json;

constexpr int schema = 1;
constexpr std::size_t most_keys = 48;

std::string dump(const Json& json, int indent) {
  // Escaping all but ASCII keeps C1 controls and bidi marks off a terminal.
  return json.dump(indent, ' ', true, Json::error_handler_t::replace) + "\n";
}

/// An ordered object copies all that it holds whenever it grows, so room is made first.
Json object(std::size_t keys) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(keys);
  return json;
}

Json names(const MemberList& list, std::span<const Member> members) {
  Json json = Json::array();
  for (const std::size_t member : list) json.push_back(members[member].name);
  return json;
}

Json answer_json(const Answer& answer) {
  Json json = object(5);
  json["status"] = to_string(answer.status);
  json["hex"] = to_hex(answer.value);
  if (failed(answer.status) || answer.stage != Stage::run) json["stage"] = to_string(answer.stage);
  if (answer.status != Status::ok && !answer.value.empty()) json["reason"] = answer.value;
  if (!answer.log.empty()) json["log"] = answer.log;
  return json;
}

Json answers_json(const Example& example, std::span<const Member> members) {
  Json json = object(members.size());
  for (std::size_t member = 0; member < example.answers.size(); ++member) {
    json[members[member].name] = answer_json(example.answers[member]);
  }
  return json;
}

std::string_view kind_name(Difference::Kind kind) {
  switch (kind) {
    case Difference::Kind::status:
      return "status";
    case Difference::Kind::field:
    case Difference::Kind::entry:
      return "field";
    case Difference::Kind::line:
      return "line";
    case Difference::Kind::byte:
      break;
  }
  return "byte";
}

Json differences_json(const Vote& vote, std::span<const Member> members) {
  const auto hex = [](const std::optional<Bytes>& value) {
    return value ? Json(to_hex(*value)) : Json();
  };
  Json json = Json::object();
  for (std::size_t member = 0; member < vote.differences.size(); ++member) {
    for (const Difference& difference : vote.differences[member]) {
      Json entry;
      entry["kind"] = kind_name(difference.kind);
      entry["where"] = difference.where;
      entry["expected_hex"] = hex(difference.expected);
      entry["actual_hex"] = hex(difference.actual);
      json[members[member].name].push_back(std::move(entry));
    }
  }
  return json;
}

void add_vote(Json& json, const Vote& vote, std::span<const Member> members) {
  const Verdict& verdict = vote.verdict;
  json["verdict"] = to_string(verdict.kind);
  json["confidence"] =
      verdict.kind == VerdictKind::outlier ? Json(to_string(verdict.confidence)) : Json();
  json["outliers"] = names(verdict.outliers, members);
  json["camps"] = Json::array();
  json["votes"] = Json::array();
  for (const Camp& camp : verdict.camps) {
    json["camps"].push_back(names(camp.members, members));
    json["votes"].push_back(camp.votes);
  }
  json["winner"] = verdict.winner ? Json(*verdict.winner) : Json();
  json["basis"] = verdict.basis == Basis::none ? Json() : Json(to_string(verdict.basis));
  json["single_team"] = verdict.single_team;
  json["doubts_reference"] = verdict.doubts_reference;
  json["awaits_absent"] = verdict.awaits_absent;
  json["outside_grammar"] = verdict.outside_grammar;
  json["doubts_vector"] = verdict.doubts_vector;
  if (vote.example.subject.is_sequence()) json["step"] = vote.example.step;
  json["answers"] = answers_json(vote.example, members);
  json["differences"] = differences_json(vote, members);
}

Json ruling_json(const Ruling& ruling) {
  static constexpr std::array kinds = {"expect", "allow", "known", "invalid", "unsupported"};
  static constexpr std::array scopes = {"input", "finding", "class"};
  static constexpr std::array sources = {"person", "vector", "grammar"};
  Json json;
  json["kind"] = kinds.at(static_cast<std::size_t>(ruling.kind));
  json["finding"] = ruling.finding;
  json["input_hex"] = to_hex(ruling.subject.input);
  json["answers"] = Json::array();
  for (const Answer& answer : ruling.answers) json["answers"].push_back(answer_json(answer));
  json["reason"] = ruling.reason;
  json["citation"] = ruling.citation;
  json["link"] = ruling.link;
  json["source"] = sources.at(static_cast<std::size_t>(ruling.source));
  json["covers"] = scopes.at(static_cast<std::size_t>(ruling.scope));
  json["matches"] = ruling.inputs.matches;
  json["part"] = ruling.inputs.part;
  json["uses"] = ruling.inputs.uses;
  json["error"] = ruling.inputs.error;
  json["field"] = ruling.inputs.field;
  json["for"] = ruling.only;
  json["right"] = ruling.right;
  json["any_order"] = ruling.unordered;
  return json;
}

Json confirmation_json(const Confirmation& confirmation, std::span<const Member> members) {
  Json json;
  json["stability"] = to_string(confirmation.stability);
  json["tries"] = confirmation.tries;
  json["failures"] = confirmation.failures;
  json["inconsistent"] = names(confirmation.inconsistent, members);
  return json;
}

Json trigger_json(const Trigger& trigger, std::span<const Member> members) {
  Json json;
  json["text"] = trigger.text;
  json["near_miss"] = Json();
  if (trigger.near_miss) {
    json["near_miss"]["input_hex"] = to_hex(trigger.near_miss->subject.input);
    json["near_miss"]["answers"] = answers_json(*trigger.near_miss, members);
  }
  return json;
}

/// What a finding and a variant have alike.
void add_core(Json& json, const Finding& core, std::span<const Member> members) {
  json["reason"] = core.reason;
  json["suspects"] = Json::array();
  for (const Suspect& suspect : core.suspects) {
    json["suspects"].push_back(
        {{"file", suspect.file}, {"line", suspect.line}, {"function", suspect.function}});
  }
  json["input_hex"] = to_hex(core.vote.example.subject.input);
  for (const CasePart& part : split_parts(core.vote.example.subject.input).value_or(CaseParts())) {
    json["parts_hex"][part.name] = to_hex(part.text);
  }
  json["trigger"] = core.trigger ? trigger_json(*core.trigger, members) : Json();
  json["set_aside"] = names(core.set_aside, members);
  json["excused"] = names(core.excused, members);
  json["vector"] = core.vector.empty() ? Json() : Json(core.vector);
  json["baselines"] = Json::object();
  for (const Regression& regression : core.regressions) {
    json["baselines"][members[regression.member].name] = answer_json(regression.baseline);
  }
  add_vote(json, core.vote, members);
}

Json finding_json(const Finding& finding, std::span<const Member> members) {
  static constexpr std::array novelties = {"new", "known", "back"};
  Json json = object(most_keys);
  json["id"] = finding.id;
  json["implementation"] =
      finding.implementation ? Json(members[*finding.implementation].name) : Json();
  json["cases"] = finding.cases;
  json["estimated"] = finding.estimated;
  json["topic"] = to_string(topic_of(finding));
  json["stands"] = finding.stands();
  json["novelty"] = novelties.at(static_cast<std::size_t>(finding.novelty));
  json["regressed"] = names(regressed_members(finding), members);
  json["known_for"] = names(finding.known_for, members);
  json["flaky"] = finding.flaky();
  json["confirmation"] = confirmation_json(finding.confirmation, members);
  json["minimal"] = finding.minimal;
  json["rules"] = finding.description.rules;
  json["key_rules"] = finding.key_rules;
  json["rendering"] = finding.description.rendering;
  json["ruling"] = finding.ruling ? ruling_json(*finding.ruling) : Json();
  json["first_seen"] = finding.first_seen;
  json["folder"] = Layout::finding_folder(finding);
  add_core(json, finding, members);
  json["former_ids"] = finding.former_ids;
  Json variants = Json::array();
  for (const Finding& variant : finding.variants) {
    Json entry = object(most_keys);
    entry["id"] = variant.id;
    entry["joined_by"] = to_string(variant.joined_by);
    entry["former_ids"] = variant.former_ids;
    add_core(entry, variant, members);
    variants.push_back(std::move(entry));
  }
  json["variants"] = std::move(variants);
  return json;
}

Json standing_json(const Standing& standing, const Member& member, const Layout& layout) {
  Json json;
  json["rank"] = standing.rank ? Json(*standing.rank) : Json();
  json["name"] = member.name;
  json["team"] = member.team;
  json["level"] = standing.level;
  json["places"] = standing.rank ? Json{standing.best_place, standing.worst_place} : Json();
  json["share"] = {{"estimate", standing.rate.estimate},
                   {"low", standing.rate.low},
                   {"high", standing.rate.high}};
  json["open"] = standing.open;
  json["vectors_passed"] = standing.vectors_passed;
  json["charged"] = standing.charged;
  json["charged_estimated"] = standing.charged_estimated;
  json["charged_strong"] = standing.charged_strong;
  json["outliers"] = standing.outliers;
  json["findings"] = standing.findings;
  json["answered"] = standing.answered;
  json["strong"] = standing.strong;
  json["accepted"] = standing.accepted;
  json["skipped"] = standing.skipped;
  json["crashes"] = standing.crashes;
  json["timeouts"] = standing.timeouts;
  json["absent"] = standing.absent;
  json["unasked"] = standing.unasked;
  json["family"] = member.family;
  json["votes"] = member.votes;
  json["version"] = member.version;
  json["report"] = layout.team_page(member.team);
  return json;
}

void add_run(Json& json, const RunInfo& run) {
  json["panel"] = run.panel_name;
  json["spec"] = run.spec;
  json["cases"] = run.cases;
  json["seconds"] = run.seconds;
  json["started"] = run.started;
  json["finished"] = run.finished;
  json["seed"] = run.seed;
  json["guided"] = run.guided;
  json["shard"]["index"] = run.shard.index;
  json["shard"]["count"] = run.shard.count;
  json["avoided"] = run.avoided;
  json["command"] = run_command(run);
}

Json previous_json(const PreviousRun& previous) {
  const Layout layout(previous.run.members);
  Json json;
  json["started"] = previous.run.started;
  json["seed"] = previous.run.seed;
  json["cases"] = previous.run.cases;
  json["not_met_now"] = previous.not_met_now;
  json["ranking"] = Json::array();
  for (const Standing& standing : previous.ranking) {
    json["ranking"].push_back(
        standing_json(standing, previous.run.members[standing.member], layout));
  }
  return json;
}

void add_relations(Json& json, const Scorecard& scorecard) {
  const std::vector<Member>& members = scorecard.run.members;
  json["kinships"] = Json::array();
  for (const Kinship& kinship : scorecard.kinships) {
    json["kinships"].push_back({{"names", names({kinship.first, kinship.second}, members)},
                                {"together", kinship.together},
                                {"expected", kinship.expected},
                                {"in_questions", kinship.in_questions},
                                {"family", members[kinship.first].family}});
  }
  json["agreement"] = Json::array();
  for (std::size_t first = 0; first < scorecard.agreement.size(); ++first) {
    for (std::size_t second = first + 1; second < scorecard.agreement.size(); ++second) {
      const Agreement& agreement = scorecard.agreement[first][second];
      json["agreement"].push_back({{"names", names({first, second}, members)},
                                   {"both_answered", agreement.both_answered},
                                   {"alike", agreement.alike}});
    }
  }
}

void add_effort(Json& json, const Effort& effort, const std::vector<Member>& members) {
  json["followers"] = names(effort.followers, members);
  json["skipped_known"] = effort.skipped;
  json["time"] = {{"outvote", effort.own_seconds}, {"members", Json::object()}};
  for (std::size_t member = 0; member < effort.seconds.size(); ++member) {
    json["time"]["members"][members[member].name] = effort.seconds[member];
  }
}

void add_programme(Json& json, const Scorecard& scorecard) {
  add_effort(json, scorecard.effort, scorecard.run.members);
  json["unsteered"] = scorecard.unsteered;
  json["vectors"] = scorecard.vectors;
  json["classes"] = Json::array();
  for (const ClassCoverage& coverage : scorecard.classes) {
    json["classes"].push_back({{"ruling", ruling_json(coverage.ruling)},
                               {"findings", coverage.findings},
                               {"cases", coverage.cases},
                               {"new_variants", coverage.new_cores}});
  }
  json["baselines"] = Json::array();
  for (const Baseline& baseline : scorecard.baselines) {
    json["baselines"].push_back({{"name", scorecard.run.members[baseline.member].name},
                                 {"build", baseline.build},
                                 {"version", baseline.version}});
  }
  json["run"] = scorecard.history ? scorecard.history->runs.back().number : 1;
  json["events"] = Json::array();
  if (!scorecard.history) return;
  for (const RegisterEvent& event : scorecard.history->runs.back().events) {
    json["events"].push_back(
        {{"kind", to_string(event.kind)}, {"finding", event.finding}, {"names", event.names}});
  }
}

void add_inputs(Json& json, const Scorecard& scorecard) {
  json["rule_use"] = Json::object();
  for (const RuleUse& use : scorecard.rule_use) json["rule_use"][use.name] = use.cases;
  json["never_used"] = unused_rules(scorecard);
  json["repairs"] = Json::array();
  for (const RepairRate& rate : scorecard.repairs) {
    json["repairs"].push_back({{"name", scorecard.run.members[rate.member].name},
                               {"cases", rate.cases},
                               {"accepted_before", rate.accepted_before},
                               {"accepted_after", rate.accepted_after}});
  }
}

/// All but the findings.
Json report_head(const Scorecard& scorecard) {
  const std::vector<Member>& members = scorecard.run.members;
  const Layout layout(members);
  Json json = object(most_keys);
  json["schema"] = schema;
  add_run(json, scorecard.run);
  json["notices"] = scorecard.notices;
  for (std::size_t index = 0; index < verdict_kinds; ++index) {
    const auto kind = static_cast<VerdictKind>(index);
    json["verdicts"][std::string(to_string(kind))] = scorecard.count(kind);
  }
  json["unexplained"] = scorecard.unexplained;
  json["skipped_by_all"] = scorecard.skipped_by_all;
  json["ranked_by"] = scorecard.ranked_by == RankBy::findings ? "findings" : "outliers";
  json["ranking"] = Json::array();
  for (const Standing& standing : scorecard.ranking) {
    json["ranking"].push_back(standing_json(standing, members[standing.member], layout));
  }
  json["previous"] = scorecard.previous ? previous_json(*scorecard.previous) : Json();
  json["stale"] = Json::array();
  for (const Ruling& ruling : scorecard.stale) json["stale"].push_back(ruling_json(ruling));
  add_relations(json, scorecard);
  add_programme(json, scorecard);
  add_inputs(json, scorecard);
  return json;
}

}  // namespace

std::string render_vote_json(std::string_view input_name, const Vote& vote,
                             std::span<const Member> members) {
  Json json;
  json["input"] = input_name;
  add_vote(json, vote, members);
  return dump(json, -1);
}

std::string render_evidence_json(const Finding& finding, const RunInfo& run) {
  Json json = object(most_keys);
  json["input"] = Layout::input(finding);
  add_vote(json, finding.vote, run.members);
  Json& versions = json["versions"] = object(run.members.size());
  for (const Member& member : run.members) versions[member.name] = member.version;
  Json& original = json["original"] = object(3);
  original["input"] = Layout::original(finding);
  if (finding.original.subject.is_sequence()) original["step"] = finding.original.step;
  original["answers"] = answers_json(finding.original, run.members);
  return dump(json, -1);
}

Producer report_json(const Scorecard& scorecard) {
  return [&scorecard](const Sink& sink) {
    const std::string head = dump(report_head(scorecard), 2);
    sink(BytesView(head).substr(0, head.rfind("\n}")));
    sink(",\n  \"findings\": [");
    // A line for each finding, made on its own: one tree of them all would be many times the text.
    for (const Finding& finding : scorecard.findings) {
      std::string line = dump(finding_json(finding, scorecard.run.members), -1);
      line.pop_back();
      sink(&finding == scorecard.findings.data() ? "\n    " : ",\n    ");
      sink(line);
    }
    sink(scorecard.findings.empty() ? "]\n}\n" : "\n  ]\n}\n");
  };
}

std::string_view report_schema() {
  return embedded::report_schema_json;
}

}  // namespace outvote
