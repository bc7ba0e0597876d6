#include "oracle/sources.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/inputs/abnf/abnf.h"
#include "core/inputs/dictionary.h"
#include "core/inputs/limits.h"
#include "core/inputs/shapes/shapes.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/nearest.h"
#include "core/model/regex.h"
#include "oracle/console.h"
#include "oracle/input_files.h"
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

[[noreturn]] void fail_as_unknown(std::string_view where, const std::string& name,
                                  const Names& known) {
  const std::string hint = known.empty()
                               ? "the panel has no grammar, shapes or generator that names any"
                               : fmt::format("the nearest is \"{}\"", nearest(name, known));
  throw Error(fmt::format("{}: there is no rule or shape \"{}\"; {}", where, name, hint));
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
      .max_size = inputs.max_size.value_or(default_max_size)};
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
  const std::size_t most = std::clamp<std::size_t>(config.max_size / 2, 256, 1 << 16);
  return {load_abnf(config), 1, 16, most, hash_bytes(definition + read_text_file(inputs.grammar))};
}

Source attached_source(const GeneratorEntry& entry, const Names& avoid) {
  return {.generator = attach_generator(entry.transport, avoid),
          .weight = entry.weight,
          .digest = hash_bytes(entry.transport.name)};
}

std::vector<Case> read_corpus(const InputsConfig& inputs) {
  Names names;
  std::uintmax_t total = 0;
  for (const std::filesystem::path& path : inputs.corpus) {
    for (std::string& name : inputs_at(path)) {
      std::error_code no_size;
      const std::uintmax_t size = std::filesystem::file_size(name, no_size);
      if (!no_size) total += size;
      if (total > largest_corpus) {
        throw Error(fmt::format("`corpus` may hold at most {} GiB, and passes that at {}",
                                largest_corpus >> 30, name));
      }
      names.push_back(std::move(name));
    }
  }
  std::vector<Case> corpus;
  corpus.reserve(names.size());
  for (const std::string& name : names) corpus.push_back(read_case(name));
  return corpus;
}

std::vector<Bytes> read_dictionary(const InputsConfig& inputs) {
  if (inputs.dictionary.empty()) return {};
  return parse_dictionary(read_text_file(inputs.dictionary), inputs.dictionary.string(), warn);
}

Names rules_of(const std::vector<Source>& sources) {
  Names all;
  for (const Source& source : sources) {
    const Names rules = source.generator->rules();
    all.insert(all.end(), rules.begin(), rules.end());
  }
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
    fail_as_unknown(unclaimed[0].origin + ": weights", unclaimed[0].name, rules_of(sources));
  }
  for (const GeneratorEntry& entry : attached) {
    sources.push_back(attached_source(entry, inputs.avoid));
  }
  return sources;
}

/// Gives each name the spelling of its rule, since case does not matter in ABNF.
Names resolve(const Names& names, std::string_view where, const Names& rules,
              const Names& grammar_rules) {
  Names resolved;
  for (const std::string& name : names) {
    const auto rule = std::find_if(
        grammar_rules.begin(), grammar_rules.end(),
        [&](const std::string& other) { return strcasecmp(name.c_str(), other.c_str()) == 0; });
    const bool as_written = names_any_shape(name, rules);
    if (!as_written && rule == grammar_rules.end()) fail_as_unknown(where, name, rules);
    resolved.push_back(as_written ? name : *rule);
  }
  return resolved;
}

std::vector<std::size_t> lines_named(const Regex& pattern, BytesView message) {
  std::vector<std::size_t> lines;
  for (const BytesView digits : pattern.extract_all(message)) {
    std::size_t line = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), line);
    if (line > 0) lines.push_back(line);
  }
  return lines;
}

}  // namespace

Inputs load_inputs(const Panel& panel, const std::vector<std::string>& avoid) {
  InputsConfig config = panel.inputs;
  config.avoid.insert(config.avoid.end(), avoid.begin(), avoid.end());
  std::vector<Source> sources = load_sources(config, panel.generators);

  const Names rules = rules_of(sources);
  const Names grammar_rules = config.grammar.empty() ? Names() : sources[0].generator->rules();
  config.avoid = resolve(panel.inputs.avoid, config.avoid_origin + ": avoid", rules, grammar_rules);
  for (std::string& name : resolve(avoid, "--avoid", rules, grammar_rules)) {
    config.avoid.push_back(std::move(name));
  }
  std::sort(config.avoid.begin(), config.avoid.end());
  config.avoid.erase(std::unique(config.avoid.begin(), config.avoid.end()), config.avoid.end());
  return {config, read_corpus(config), read_dictionary(config), std::move(sources)};
}

Generators load_languages(const Panel& panel) {
  Generators generators;
  for (Source& source : load_sources(panel.inputs, {}))
    generators.push_back(std::move(source.generator));
  return generators;
}

GrammarCheck load_grammar_check(const Panel& panel) {
  GrammarConfig config = grammar_config(panel.inputs);
  GrammarCheck as_written = load_abnf_check(config);
  if (config.overrides.empty()) return as_written;
  return [as_written, overridden = load_abnf(config)](BytesView input) {
    const std::optional<std::size_t> fault = as_written(input);
    return fault && overridden->accepts(input) == false ? fault : std::nullopt;
  };
}

std::vector<RepairRule> repair_rules(const Panel& panel, const std::vector<Member>& members) {
  std::vector<RepairRule> rules;
  for (const PanelEntry& entry : panel.implementations) {
    const auto member = std::ranges::find(members, entry.member.name, &Member::name);
    if (entry.repair.empty() || member == members.end()) continue;
    rules.push_back({static_cast<std::size_t>(member - members.begin()),
                     [pattern = Regex(entry.repair)](BytesView message) {
                       return lines_named(pattern, message);
                     }});
  }
  return rules;
}

}  // namespace outvote
