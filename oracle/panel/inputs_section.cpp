#include <fmt/core.h>

#include <charconv>

#include "core/inputs/limits.h"
#include "core/inputs/text_form.h"
#include "oracle/panel/case_form.h"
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

InputsConfig read_sources(const Table& section, const std::filesystem::path& folder) {
  InputsConfig inputs;
  for (const Setting& path : section.items("corpus")) {
    inputs.corpus.push_back(path.existing_path(folder));
  }
  if (const Setting* file = section.find("dictionary")) {
    inputs.dictionary = file->existing_file(folder);
  }
  if (const Setting* mutate = section.find("mutate")) {
    inputs.mutate = mutate->boolean();
    inputs.mutate_is_given = true;
  }
  if (const Setting* guided = section.find("guided")) inputs.guided = guided->boolean();
  if (const Setting* swarm = section.find("swarm")) inputs.swarm = swarm->boolean();
  if (const Setting* skip = section.find("skip_known")) inputs.skip_known = skip->boolean();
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
  if (const Setting* valid = section.find("valid")) {
    inputs.valid = valid->choice<TextForm>(
        {{"bytes", TextForm::bytes}, {"utf-8", TextForm::utf8}, {"json", TextForm::json}});
  }
  return inputs;
}

/// The keys that say where texts come from, and then `more`.
std::vector<std::string> source_keys(std::vector<std::string> more) {
  more.insert(more.begin(), {"corpus", "dictionary", "mutate", "max_size", "grammar", "start",
                             "encoding", "overrides", "shapes", "weights", "avoid", "valid"});
  return more;
}

PartConfig read_part(const Setting& setting, const InputsConfig& whole,
                     const std::filesystem::path& folder) {
  if (!is_part_name(setting.key)) setting.fail("a part's name is made of letters, digits and _");
  const Table table = setting.table();
  table.allow_only(source_keys({"default", "words_from", "word_rules"}), "a part");
  PartConfig part{setting.key, read_sources(table, folder)};
  if (!part.inputs.mutate_is_given) {
    part.inputs.mutate = whole.mutate;
    part.inputs.mutate_is_given = whole.mutate_is_given;
  }
  if (const Setting* text = table.find("default")) {
    part.default_text = text->string();
    if (!has_form(text->text, part.inputs.valid))
      text->fail("default is not what `valid` asks for");
  }
  if (const Setting* source = table.find("words_from")) part.words_from = source->label();
  if (const Setting* rules = table.find("word_rules")) {
    if (part.words_from.empty() || part.inputs.grammar.empty()) {
      rules->fail("word_rules needs words_from and a grammar");
    }
    part.inputs.word_rules = table.labels("word_rules");
    part.inputs.word_rules_origin = rules->origin;
  }
  return part;
}

void read_parts(const Table& section, const std::filesystem::path& folder, InputsConfig& inputs) {
  const Table parts = section.section("parts");
  if (parts.settings().empty()) return;
  for (const std::string& key : source_keys({})) {
    const Setting* setting = section.find(key);
    if (setting == nullptr || key == "corpus" || key == "mutate") continue;
    setting->fail(
        fmt::format("the cases have parts, so {} belongs under [inputs.parts.NAME]", key));
  }
  for (const Setting& part : parts.settings())
    inputs.parts.push_back(read_part(part, inputs, folder));
  for (const PartConfig& part : inputs.parts) {
    if (part.words_from.empty()) continue;
    const Setting source = parts.section(part.name).require("words_from");
    if (!source.check([&] { return part_named(source.text, inputs.parts).words_from; }).empty()) {
      source.fail("words_from must name a part that takes no words itself");
    }
  }
}

}  // namespace

InputsConfig read_inputs(const Table& section, const std::filesystem::path& folder) {
  section.allow_only(source_keys({"guided", "swarm", "skip_known", "round", "parts"}), "[inputs]");
  InputsConfig inputs = read_sources(section, folder);
  read_parts(section, folder, inputs);
  return inputs;
}

}  // namespace outvote
