#include "oracle/replay/reproducer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/model/bytes.h"
#include "core/model/case_parts.h"
#include "core/model/dissent.h"
#include "core/model/example.h"
#include "core/model/files.h"
#include "core/model/marked_value.h"
#include "core/model/topic.h"
#include "core/secrets/answers.h"
#include "core/secrets/guess.h"
#include "core/secrets/secrets.h"
#include "oracle/replay/replayer.h"
#include "oracle/replay/template.h"
#include "transports/command/convention.h"
#include "transports/config.h"
#include "transports/presets/presets.h"
#include "transports/presets/templates/protocol.h"
#include "transports/process/fault_reports.h"
#include "transports/secret_variables.h"
#include "voting/register/fix_evidence.h"
#include "voting/rulings/rulebook.h"

namespace outvote {
namespace embedded {
extern const std::string_view reproduce_py_in;
extern const std::string_view reproduce_presets_py_in;
}  // namespace embedded

namespace {

/// The entries of an implementation's dict in `reproduce.py`, each a name and a Python expression.
using ScriptKeys = std::vector<std::pair<std::string_view, std::string>>;

std::string python_list(const std::vector<std::string>& words) {
  std::string items;
  for (const std::string& word : words) items += (items.empty() ? "" : ", ") + python_literal(word);
  return "[" + items + "]";
}

/// What the script needs to speak a preset of JSON messages: its pointers, and the very requests
/// for `example`. Empty for any other implementation; nothing if the example cannot be sent.
std::optional<ScriptKeys> message_keys(const TransportConfig& config, const Example& example) {
  const auto protocol = protocol_of(config);
  if (!protocol) return ScriptKeys{};
  std::string requests;
  std::uint32_t id = templates::first_id;
  for (std::size_t index = 0; index <= example.step; ++index) {
    const StepView step = example.subject.step(index);
    if (step.verb != Verb::run) continue;
    std::string request;
    if (protocol->write_request(step.payload, ++id, request)) return std::nullopt;
    requests +=
        fmt::format(R"({}("{}", {}))", requests.empty() ? "" : ", ", id, python_literal(request));
  }
  if (requests.empty()) return std::nullopt;

  const templates::Script& script = protocol->script();
  const templates::ReplyRules& rules = script.rules;
  const auto list_of = [](const std::vector<templates::Mark>& marks) {
    std::string items;
    for (const templates::Mark& mark : marks) {
      items += fmt::format(R"({}("{}", {}, {}))", items.empty() ? "" : ", ", to_string(mark.status),
                           python_list(mark.path.steps()), python_literal(mark.value));
    }
    return "[" + items + "]";
  };
  return ScriptKeys{{"handshake", python_list(script.handshake)},
                    {"notify", python_list(script.notify)},
                    {"requests", "[" + requests + "]"},
                    {"id", rules.id ? python_list(rules.id->steps()) : "None"},
                    {"result", python_list(rules.result.steps())},
                    {"result_is_text", rules.result_is_text ? "True" : "False"},
                    {"marks", list_of(rules.marks)},
                    {"unordered", list_of(rules.unordered)},
                    {"part_marks", list_of(rules.part_marks)}};
}

using Values = std::map<std::string, Bytes>;

/// What a template may use. `blamed` is the one whose answer stands for the actual one.
Values template_values(const std::string& id, const Bytes& input, const Answer& expected,
                       const std::string& blamed, const Answer& actual, const PanelConfig& panel) {
  Values values{{"id", id},
                {"input", input},
                {"expected", Bytes(MarkedValue::of(expected.value).body)},
                {"expected_status", Bytes(to_string(expected.status))},
                {"must_accept", expected.status == Status::error ? "" : "true"},
                {"must_refuse", expected.status == Status::ok ? "" : "true"},
                {"implementation", blamed},
                {"actual", Bytes(MarkedValue::of(actual.value).body)},
                {"actual_status", Bytes(to_string(actual.status))}};
  const CaseParts parts = split_parts(input).value_or(CaseParts());
  for (const PartConfig& part : panel.inputs.parts) {
    const Bytes* text = find_part(parts, part.name);
    values.emplace(part.name, text == nullptr ? "" : *text);
  }
  return values;
}

std::string python_pair(std::string_view word, const Bytes& bytes) {
  return fill_template(R"(("{{word}}", {{bytes|python}}))",
                       {{"word", Bytes(word)}, {"bytes", bytes}}, "pair");
}

/// As the implementation gives it, which is without outvote's line on what it omits.
std::string python_answer(Answer answer) {
  if (const BytesView omits = MarkedValue::of(answer.value).omits; !omits.empty()) {
    answer.value.erase(answer.value.find(omits_mark), omits_mark.size() + omits.size() + 1);
  }
  return python_pair(to_string(answer.status), answer.value);
}

std::string python_mapping(const std::map<int, Status>& mapping) {
  std::string items;
  for (const auto& [code, status] : mapping) {
    items += fmt::format(R"({}{}: "{}")", items.empty() ? "" : ", ", code, to_string(status));
  }
  return "{" + items + "}";
}

/// None for a server that takes credentials, which have no place in a folder that is passed on.
ScriptKeys http_keys(const HttpConfig& http) {
  const bool is_private =
      !http.headers.empty() || http.url.find_first_of("@?") != std::string::npos;
  if (is_private || !http.ca_file.empty()) return {};
  return {{"http", python_literal(http.url)},
          {"start", python_list(http.start)},
          {"binary", http.batched ? "True" : "False"},
          {"content_type", python_literal(http.content_type)},
          {"states_status", http.states_status ? "True" : "False"},
          {"statuses", python_mapping(http.statuses)}};
}

/// None if the script cannot reach it.
ScriptKeys transport_keys(const PanelEntry& entry) {
  if (entry.launcher || !entry.needs.empty()) return {};
  auto kind = entry.transport.kind;
  const Preset* preset = find_preset(entry.transport.preset);
  if (preset != nullptr && preset->make_convention != nullptr) {
    kind = preset->make_convention(entry.transport).command;
  }
  if (const auto* pipe = std::get_if<PipeConfig>(&kind)) {
    return {{"pipe", python_list(pipe->command)},
            {"binary", pipe->framing == Framing::binary ? "True" : "False"}};
  }
  if (const auto* ffi = std::get_if<FfiConfig>(&kind)) {
    return {{"ffi", python_literal(ffi->library.string())}};
  }
  if (auto* command = std::get_if<CommandConfig>(&kind)) {
    for (std::string& argument : command->command) {
      if (command->batch) replace_all(argument, "{index}", "0");
    }
    return {{"command", python_list(command->command)},
            {"compile", python_list(command->compile)},
            {"suffix", python_literal(command->suffix)},
            {"exit_codes", python_mapping(command->exit_codes)},
            {"compile_exit_codes", python_mapping(command->compile_exit_codes)},
            {"crash_pattern", python_literal(command->crash_pattern)}};
  }
  const auto* http = std::get_if<HttpConfig>(&kind);
  return http == nullptr ? ScriptKeys{} : http_keys(*http);
}

bool holds_secret(const std::string& text) {
  return hide_secrets(text) != text;
}

/// A value that is too short to be masked counts too.
bool has_secret_argument(const TransportConfig& config) {
  return std::ranges::any_of(commands_of(config), [](const Arguments& command) {
    return std::ranges::any_of(named_values(command), names_a_secret, &NamedValue::name);
  });
}

/// The script takes each secret from its own environment.
void add_environment(const TransportConfig& config, ScriptKeys& keys) {
  std::string env;
  std::string secrets;
  const auto add = [](std::string& items, const std::string& name, const std::string& value) {
    items += (items.empty() ? "" : ", ") + python_literal(name) + ": " + value;
  };
  for (const auto& [name, value] : config.env) {
    if (names_a_secret(name) || holds_secret(value)) {
      add(secrets, name, python_list({"", name}));
    } else {
      add(env, name, python_literal(value));
    }
  }
  for (const SecretVariable& secret : config.secret_env) {
    add(secrets, secret.name, python_list({secret.prefix, secret.variable}));
  }
  keys.emplace_back("env", "{" + env + "}");
  keys.emplace_back("secrets", "{" + secrets + "}");
}

std::string implementation_entry(const PanelEntry& entry, const Example& example,
                                 const Answer& actual) {
  ScriptKeys keys = transport_keys(entry);
  const TransportConfig& config = entry.transport;
  const std::optional<ScriptKeys> messages = message_keys(config, example);
  if (keys.empty() || !messages) return {};
  if (!config.preset.empty()) keys.emplace_back("preset", python_literal(config.preset));
  if (const Preset* preset = find_preset(config.preset);
      preset != nullptr && preset->make_convention != nullptr) {
    keys.emplace_back("valid_input",
                      python_literal(Bytes(preset->make_convention(config).valid_input)));
  }
  keys.insert(keys.end(), messages->begin(), messages->end());
  const auto is_secret = [](const auto& key) { return holds_secret(key.second); };
  if (std::ranges::any_of(keys, is_secret) || has_secret_argument(config)) return {};
  add_environment(config, keys);
  const std::chrono::duration<double> limit = config.start_timeout + 3 * config.timeout;
  keys.emplace_back("seconds", fmt::format("{:.0f}", limit.count() + 1));
  keys.emplace_back("may_reject", config.may_reject ? "True" : "False");
  keys.emplace_back("seen", python_answer(actual));
  std::string text = fmt::format("    {}: {{\n", python_literal(entry.member.name));
  for (const auto& [key, value] : keys) text += fmt::format("        \"{}\": {},\n", key, value);
  return text + "    },\n";
}

/// Whether the script's own comparison is all that the panel's is.
bool compares_plainly(const PanelConfig& panel) {
  const ComparePolicy& compare = panel.compare;
  const auto omits = [](const PanelEntry& entry) { return !entry.transport.omits.empty(); };
  return std::ranges::none_of(panel.implementations, omits) && compare.ignore.empty() &&
         compare.unordered.empty() && compare.round.empty() && compare.doubles.empty() &&
         compare.nan.empty() && compare.replace.empty() && !compare.error_class &&
         compare.error_fields.empty() && !compare.http_status;
}

}  // namespace

Reproducer::Reproducer(const PanelConfig& panel) : panel_(panel) {
  const auto add = [&](const std::filesystem::path& file, std::string name, std::string member) {
    if (file.empty()) return;
    templates_.push_back({file.string(), read_text_file(file), std::move(name), std::move(member)});
    fill_template(templates_.back().text, template_values("", "", {}, "", {}, panel),
                  file.string());
  };
  add(panel.reproducer.template_file, panel.reproducer.file_name, "");
  for (const PanelEntry& entry : panel.implementations) {
    const std::filesystem::path& file = entry.test_template;
    const std::filesystem::path made = file.extension() == ".in" ? file.stem() : file;
    add(file, "test" + made.extension().string(), entry.member.name);
  }
}

std::vector<Attachment> Reproducer::render(const Finding& finding,
                                           const std::vector<Member>& members) const {
  const Vote& vote = finding.vote;
  const std::vector<Answer> right = right_answers(finding);
  MemberList concerned = accused(finding);
  if (topic_of(finding) == Topic::dispute) {
    if (vote.verdict.camps.size() < 2 || holds_mask(vote.example.answers)) return {};
    for (const Camp& camp : vote.verdict.camps) concerned = united(concerned, camp.members);
  } else if (right.empty() || holds_mask(right) || !finding.implementation) {
    return {};
  }
  std::vector<Attachment> files;
  const auto add = [&](Attachment file) {
    // The panel's own template may have the name of another file.
    if (std::ranges::count(files, file.name, &Attachment::name) > 0)
      file.name.insert(0, "outvote-");
    files.push_back(std::move(file));
  };
  // A template has room for one right answer, and would fail those who give another.
  for (const Template& one :
       right.size() == 1 && finding.implementation ? templates_ : std::vector<Template>()) {
    const std::size_t blamed = *finding.implementation;
    if (!one.member.empty() && one.member != members[blamed].name) continue;
    const Values values =
        template_values(finding.id, deciding_part(vote.example).input, right[0],
                        members[blamed].name, vote.example.answers[blamed], panel_);
    add({one.name, fill_template(one.text, values, one.origin), !one.member.empty()});
  }
  if (std::optional<Attachment> script = render_script(finding, concerned, members))
    add(std::move(*script));
  return files;
}

std::optional<Attachment> Reproducer::render_script(const Finding& finding,
                                                    const MemberList& concerned,
                                                    const std::vector<Member>& members) const {
  const Example& example = finding.vote.example;
  Values values{{"expected", ""}, {"sides", ""}};
  bool needs_presets = panel_.compare.toml_tags;
  for (const std::size_t member : concerned) {
    if (!finding.implementation) {
      values["sides"] += fmt::format("    {}: {},\n", python_literal(members[member].name),
                                     python_answer(example.answers[member]));
    }
    for (const PanelEntry& entry : panel_.implementations) {
      if (entry.member.name != members[member].name) continue;
      values["implementations"] += implementation_entry(entry, example, example.answers[member]);
      needs_presets = needs_presets || !entry.transport.preset.empty();
    }
  }
  if (values["implementations"].empty()) return std::nullopt;
  for (std::size_t index = 0; index <= example.step; ++index) {
    const StepView step = example.subject.step(index);
    values["steps"] += "    " + python_pair(to_string(step.verb), Bytes(step.payload)) + ",\n";
  }
  for (const Answer& answer : right_answers(finding)) {
    values["expected"] += "    " + python_answer(answer) + ",\n";
  }
  constexpr std::array comparisons = {"bytes", "text", "json", "status"};
  values["id"] = finding.id;
  values["sanitizer"] = sanitizer_pattern;
  values["panic"] = panic_pattern;
  values["folder"] = python_literal(panel_.folder.string());
  values["compare"] = comparisons.at(static_cast<std::size_t>(panel_.compare.as));
  if (panel_.compare.toml_tags) values["compare"] = "toml-test";
  values["presets"] = needs_presets ? embedded::reproduce_presets_py_in : "";
  values["plain"] = compares_plainly(panel_) ? "True" : "False";
  values["tries"] = std::to_string(finding.flaky() ? tries_for(finding.confirmation) : 1);
  const std::string name = "reproduce.py";
  return Attachment{name, fill_template(embedded::reproduce_py_in, values, name)};
}

}  // namespace outvote
