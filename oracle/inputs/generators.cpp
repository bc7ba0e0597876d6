#include "oracle/inputs/generators.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <cmath>

#include "core/inputs/shapes/shapes.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/nearest.h"
#include "transports/generator/generator.h"

namespace outvote {
namespace {

using Names = std::vector<std::string>;
using Weights = std::vector<RuleSetting<double>>;

constexpr std::size_t default_max_size = 4096;

bool names_any_shape(const std::string& name, const Names& shapes) {
  return std::any_of(shapes.begin(), shapes.end(),
                     [&](const std::string& shape) { return names_shape(name, shape); });
}

/// Takes the weights that concern this file out of `unclaimed`.
Source shapes_source(const InputsConfig& inputs, const std::filesystem::path& file,
                     Weights& unclaimed) {
  ShapesConfig config{.file = file, .max_size = inputs.max_size.value_or(default_max_size)};
  std::uint64_t digest = hash_bytes(read_text_file(file));
  const Names shapes = inputs.weights.empty() ? Names() : load_shapes(config)->rules();
  for (const RuleSetting<double>& weight : inputs.weights) {
    if (!names_any_shape(weight.name, shapes)) continue;
    if (weight.value != std::floor(weight.value)) {
      throw Error(fmt::format("{}: the weight of the shape {} must be a whole number",
                              weight.origin, weight.name));
    }
    config.weights[weight.name] = static_cast<std::uint32_t>(weight.value);
    digest = hash_bytes(fmt::format("{} {}", weight.name, weight.value), digest);
    std::erase_if(unclaimed, [&](const auto& other) { return other.name == weight.name; });
  }
  config.avoid = inputs.avoid;
  // A program ends early once its choices run out, and a trivial one is a wasted compilation.
  const std::size_t most = std::clamp<std::size_t>(config.max_size, 256, 1 << 20);
  return {load_shapes(config), 1, most / 4, most, digest};
}

GrammarConfig grammar_config(const InputsConfig& inputs) {
  GrammarConfig config{
      .file = inputs.grammar,
      .start = inputs.start,
      .start_origin = inputs.start_origin,
      .encoding = inputs.grammar_of_bytes ? GrammarEncoding::bytes : GrammarEncoding::utf8,
      .avoid = inputs.avoid,
      .max_size = inputs.max_size.value_or(default_max_size),
      .word_rules = inputs.word_rules,
      .word_rules_origin = inputs.word_rules_origin,
      .has_say = inputs.grammar_has_say};
  for (const RuleSetting<std::string>& rule : inputs.overrides) {
    config.overrides.push_back({rule.name, rule.value, rule.origin});
  }
  return config;
}

Source grammar_source(const InputsConfig& inputs, const Weights& weights) {
  GrammarConfig config = grammar_config(inputs);
  std::string definition = fmt::format("{} {}\n", inputs.start, inputs.grammar_of_bytes);
  for (const RuleSetting<double>& weight : weights) {
    config.weights.push_back({weight.name, weight.value, weight.origin});
    definition += fmt::format("{} {}\n", weight.name, weight.value);
  }
  for (const RuleSetting<std::string>& rule : inputs.overrides) {
    definition += fmt::format("{} = {}\n", rule.name, rule.value);
  }
  for (const std::string& rule : inputs.word_rules) definition += rule + " takes words\n";
  const std::size_t most = std::clamp<std::size_t>(config.max_size / 2, 256, 1 << 16);
  return {load_abnf(config), 1, 16, most, hash_bytes(definition + read_text_file(inputs.grammar))};
}

Source attached_source(const GeneratorEntry& entry, const Names& avoid) {
  return {.generator = attach_generator(entry.transport, avoid),
          .weight = entry.weight,
          .digest = hash_bytes(entry.transport.name)};
}

}  // namespace

void fail_as_unknown_rule(std::string_view where, const std::string& name, const Names& known) {
  const std::string hint = known.empty()
                               ? "the panel has no grammar, shapes or generator that names any"
                               : fmt::format("the nearest is \"{}\"", nearest(name, known));
  throw Error(fmt::format("{}: there is no rule or shape \"{}\"; {}", where, name, hint));
}

Generators generators_of(const std::vector<Source>& sources) {
  Generators generators;
  for (const Source& source : sources) generators.push_back(source.generator);
  return generators;
}

Names rules_of(const Generators& generators) {
  Names all;
  for (const auto& generator : generators)
    std::ranges::move(generator->rules(), std::back_inserter(all));
  return all;
}

std::vector<Source> load_sources(const InputsConfig& inputs,
                                 const std::vector<GeneratorEntry>& attached) {
  std::vector<Source> sources;
  Weights unclaimed = inputs.weights;
  sources.reserve(1 + inputs.shapes.size() + attached.size());
  for (const std::filesystem::path& file : inputs.shapes) {
    sources.push_back(shapes_source(inputs, file, unclaimed));
  }
  if (!inputs.grammar.empty()) {
    sources.insert(sources.begin(), grammar_source(inputs, unclaimed));
  } else if (!unclaimed.empty()) {
    fail_as_unknown_rule(unclaimed[0].origin + ": weights", unclaimed[0].name,
                         rules_of(generators_of(sources)));
  }
  for (const GeneratorEntry& entry : attached) {
    sources.push_back(attached_source(entry, inputs.avoid));
  }
  return sources;
}

std::optional<std::string> spelling_of(const std::string& name, const InputsConfig& inputs,
                                       const std::vector<Source>& sources) {
  if (names_any_shape(name, rules_of(generators_of(sources)))) return name;
  // Case does not matter in ABNF.
  for (const std::string& rule : inputs.grammar.empty() ? Names() : sources[0].generator->rules()) {
    if (strcasecmp(name.c_str(), rule.c_str()) == 0) return rule;
  }
  return std::nullopt;
}

GrammarCheck load_grammar_check(const InputsConfig& inputs) {
  GrammarConfig config = grammar_config(inputs);
  GrammarCheck as_written = load_abnf_check(config);
  if (config.overrides.empty()) return as_written;
  return [as_written, overridden = load_abnf(config)](BytesView input) {
    const std::optional<std::size_t> fault = as_written(input);
    return fault && overridden->accepts(input) == false ? fault : std::nullopt;
  };
}

}  // namespace outvote
