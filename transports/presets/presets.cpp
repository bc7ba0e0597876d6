#include "transports/presets/presets.h"

#include <algorithm>

#include "transports/presets/command_conventions.h"
#include "transports/presets/jam/dialect.h"
#include "transports/presets/jam/states.h"
#include "transports/presets/templates/protocol.h"

namespace outvote {

std::span<const Preset> all_presets() {
  using Values = Preset::Values;
  static constexpr auto presets = std::to_array<Preset>({
      {.name = "jam-fuzz",
       .transports = {"socket"},
       .check_option = jam::check_option,
       .make_dialect = jam::make_dialect,
       .recorded = &jam::recorded_steps},
      {.name = "toml-test",
       .transports = {"command"},
       .values = Values::toml_tags,
       .contract = "It must read TOML from standard input, and either write tagged JSON and exit "
                   "with 0, or refuse by exiting with 1 or by writing anything to standard error."
                   " Map any other code of refusal in `exit_codes`.",
       .suite = R"(layout = ["pairs", "names"]
                   input_suffix = ".toml"
                   output_suffix = ".json"
                   refuse = "invalid/*")",
       .make_convention = toml_test_convention},
      {.name = "json-test-suite",
       .transports = {"command"},
       .values = Values::none,
       .contract = "It must read the file named last, or standard input if `stdin` is true in "
                   "`options`, and exit with 0 or 1. Map any other code in `exit_codes`.",
       .make_convention = json_test_suite_convention},
      {.name = "bowtie",
       .transports = {"pipe"},
       .values = Values::json_parts,
       .contract = "It must answer each `run` with one flushed line that holds its `seq`. If it "
                   "does not know the field `output`, set `send_output = false` in `options`.",
       .suite = R"(layout = "json"
                   list = "/*/tests"
                   input = { schema = "/schema", instance = "/data" }
                   expected = [{ valid = "/valid" }])",
       .make_protocol = templates::make_bowtie},
      {.name = "json-lines",
       .transports = {"pipe"},
       .values = Values::json,
       .contract = "It must answer each request with one flushed line of JSON. See that `request` "
                   "and the pointers in `options` fit what it reads and writes.",
       .make_protocol = templates::make_from_options},
      {.name = "json-http",
       .transports = {"http"},
       .values = Values::json,
       .contract = "It must answer each request with a body of JSON. See that `request` and the "
                   "pointers in `options` fit what it reads and writes.",
       .make_protocol = templates::make_from_options},
      {.name = "json-rpc",
       .transports = {"http", "pipe"},
       .values = Values::json,
       .contract = "It must answer each call with its id and a result or an error; on a pipe, in "
                   "one flushed line. See that `method` and `params` in `options` fit it.",
       .make_protocol = templates::make_json_rpc},
  });
  return presets;
}

const Preset* find_preset(std::string_view name) {
  for (const Preset& preset : all_presets()) {
    if (preset.name == name) return &preset;
  }
  return nullptr;
}

std::unique_ptr<templates::Protocol> protocol_of(const TransportConfig& config) {
  const Preset* preset = find_preset(config.preset);
  if (preset == nullptr || preset->make_protocol == nullptr) return nullptr;
  return preset->make_protocol(config);
}

const Preset* checked_preset(const TransportConfig& config) {
  if (config.preset.empty()) return nullptr;
  constexpr std::array<std::string_view, std::variant_size_v<decltype(config.kind)>> keys = {
      "pipe", "ffi", "http", "command", "socket"};
  const std::string_view transport = keys[config.kind.index()];
  const Preset* preset = find_preset(config.preset);
  if (preset == nullptr || std::ranges::count(preset->transports, transport) == 0) {
    throw OptionError("preset", "there is no preset " + config.preset + " for " + Bytes(transport));
  }
  if (preset->make_convention != nullptr) preset->make_convention(config);
  protocol_of(config);
  return preset;
}

}  // namespace outvote
