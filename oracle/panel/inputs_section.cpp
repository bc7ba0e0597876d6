#include <fmt/core.h>

#include <charconv>

#include "core/inputs/limits.h"
#include "oracle/panel/sections.h"

namespace outvote {
namespace {

constexpr std::int64_t most_cases_in_a_round = 1 << 20;
constexpr double greatest_weight = 1'000'000;

double read_weight(const Setting& setting, const std::string& name) {
  double weight = -1;
  if (setting.type == Setting::Type::integer || setting.type == Setting::Type::real) {
    std::from_chars(setting.text.data(), setting.text.data() + setting.text.size(), weight);
  }
  if (weight >= 0 && weight <= greatest_weight) return weight;
  setting.fail(
      fmt::format("the weight of {} must be a number from 0 to {}", name, greatest_weight));
}

/// TOML reads the unquoted name `loop.for` as a table within a table.
void read_weights(const Table& table, const std::string& prefix, InputsConfig& inputs) {
  for (const Setting& setting : table.settings()) {
    const std::string name = prefix + setting.key;
    if (setting.type == Setting::Type::table) {
      read_weights(setting.table(), name + ".", inputs);
    } else {
      inputs.weights.push_back({name, read_weight(setting, name), setting.origin});
    }
  }
}

void read_grammar(const Table& section, const std::filesystem::path& folder, InputsConfig& inputs) {
  const Setting* grammar = section.find("grammar");
  if (grammar == nullptr) {
    for (const char* key : {"start", "encoding", "overrides"}) {
      if (const Setting* setting = section.find(key)) {
        setting->fail(fmt::format("{} needs a grammar in [inputs]", key));
      }
    }
    return;
  }
  inputs.grammar = grammar->existing_file(folder);
  if (const Setting* start = section.find("start")) {
    inputs.start = start->label();
    inputs.start_origin = start->origin;
  }
  if (const Setting* encoding = section.find("encoding")) {
    inputs.grammar_of_bytes = encoding->choice<bool>({{"utf-8", false}, {"bytes", true}});
  }
  const Table overrides = section.section("overrides");
  for (const Setting& rule : overrides.settings()) {
    inputs.overrides.push_back({rule.key, rule.string(), rule.origin});
  }
}

}  // namespace

InputsConfig read_inputs(const Table& section, const std::filesystem::path& folder) {
  section.allow_only({"corpus", "dictionary", "mutate", "guided", "max_size", "round", "grammar",
                      "start", "encoding", "overrides", "shapes", "weights", "avoid"},
                     "[inputs]");
  InputsConfig inputs;
  for (const Setting& path : section.items("corpus")) {
    inputs.corpus.push_back(path.existing_path(folder));
  }
  if (const Setting* file = section.find("dictionary")) {
    inputs.dictionary = file->existing_file(folder);
  }
  if (const Setting* mutate = section.find("mutate")) inputs.mutate = mutate->boolean();
  if (const Setting* guided = section.find("guided")) inputs.guided = guided->boolean();
  if (const Setting* size = section.find("max_size")) {
    inputs.max_size = size->size();
    if (size->size() > largest_input)
      size->fail(fmt::format("max_size is at most {}MiB", largest_input >> 20));
  }
  if (const Setting* round = section.find("round")) {
    inputs.round = static_cast<std::uint32_t>(round->integer(1, most_cases_in_a_round));
  }
  read_grammar(section, folder, inputs);
  for (const Setting& file : section.items("shapes")) {
    inputs.shapes.push_back(file.existing_file(folder));
  }
  read_weights(section.section("weights"), "", inputs);
  for (const Setting& name : section.items("avoid")) {
    inputs.avoid.push_back(name.label());
    inputs.avoid_origin = name.origin;
  }
  return inputs;
}

}  // namespace outvote
