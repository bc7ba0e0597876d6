#include "oracle/replay/script_keys.h"

#include <fmt/core.h>

#include "oracle/replay/template.h"
#include "transports/presets/presets.h"
#include "transports/presets/templates/protocol.h"

namespace outvote {

std::string python_list(const std::vector<std::string>& words) {
  std::string items;
  for (const std::string& word : words) items += (items.empty() ? "" : ", ") + python_literal(word);
  return "[" + items + "]";
}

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

}  // namespace outvote
