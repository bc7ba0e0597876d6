#include "oracle/inputs/sources.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/inputs/choice_mutator.h"
#include "core/inputs/inputs.h"
#include "core/inputs/parts/mixer.h"
#include "core/inputs/text_form.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/regex.h"
#include "oracle/inputs/corpus.h"
#include "oracle/inputs/generators.h"
#include "oracle/panel/case_form.h"
#include "oracle/panel/panel_config.h"

namespace outvote {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t corpus_samples = 3;
constexpr std::size_t generated_samples = 5;
constexpr std::size_t choices_per_sample = 48;

std::vector<Bytes> read_texts(const PartConfig& part) {
  const TextForm form = part.inputs.valid;
  std::vector<Bytes> texts;
  for (const std::filesystem::path& path : part.inputs.corpus) {
    for (const std::filesystem::path& file : list_files(path)) {
      texts.push_back(form == TextForm::json ? read_text_file(file) : read_file(file));
      if (has_form(texts.back(), form)) continue;
      throw Error(file.string() + " is in the corpus of the part " + part.name + ", but is not " +
                  (form == TextForm::json ? "portable JSON" : "valid UTF-8"));
    }
  }
  return texts;
}

/// They decide a finding's id, so they come only from what every command loads: no attached
/// generator and no vector.
std::vector<Bytes> samples_of(const PartConfig& part, const std::vector<Bytes>& texts,
                              const Generators& generators) {
  std::vector<Bytes> drawn;
  if (part.default_text) drawn.push_back(*part.default_text);
  const std::size_t own = part.inputs.shapes.size() + (part.inputs.grammar.empty() ? 0 : 1);
  for (std::size_t index = 0; index < own * generated_samples; ++index) {
    Random random(index);
    Case sample;
    append_random_bytes(sample.choices, index / own * choices_per_sample, random);
    generators[index % own]->generate({&sample, 1}, nullptr);
    drawn.push_back(std::move(sample.input));
  }
  if (part.inputs.valid == TextForm::json) drawn.insert(drawn.end(), {"0", "[0]", R"({"a":"b"})"});
  std::copy_n(texts.begin(), std::min(texts.size(), corpus_samples), std::back_inserter(drawn));
  std::vector<Bytes> samples;
  for (Bytes& text : drawn) {
    if (has_form(text, part.inputs.valid) && std::ranges::count(samples, text) == 0) {
      samples.push_back(std::move(text));
    }
  }
  return samples;
}

PartLanguage language_of(const PartConfig& part, const std::vector<Bytes>& texts,
                         const std::vector<Source>& sources) {
  const Generators generators = generators_of(sources);
  return {part.name, part.inputs.valid, generators, samples_of(part, texts, generators)};
}

/// The part's own texts, and those that it has in the panel's whole cases.
std::vector<Case> corpus_of(const PartConfig& part, std::vector<Bytes> texts,
                            const std::vector<Case>& wholes, bool is_generated) {
  for (const Case& whole : wholes) {
    const CaseParts parts = split_parts(whole.input).value_or(CaseParts());
    const Bytes* text = find_part(parts, part.name);
    if (text != nullptr && has_form(*text, part.inputs.valid)) texts.push_back(*text);
  }
  if (texts.empty() && !is_generated) {
    texts.push_back(part.default_text.value_or(part.inputs.valid == TextForm::json ? "null" : ""));
  }
  std::vector<Case> corpus;
  std::set<BytesView> seen;
  for (const Bytes& text : texts) {
    if (seen.insert(text).second) corpus.push_back(Case::of(text));
  }
  return corpus;
}

/// "query:exp" is "exp" to the part query. A name without a part is meant for any that has it.
std::string as_seen_by(const PartConfig& part, const std::string& name) {
  return name.starts_with(part.name + ":") ? name.substr(part.name.size() + 1) : name;
}

/// As `load_inputs`, for a panel whose cases have parts.
Inputs load_part_inputs(const PanelConfig& panel, const Names& avoid) {
  const std::vector<PartConfig>& parts = panel.inputs.parts;
  std::vector<Case> wholes = read_whole_corpus(panel);
  std::vector<PartLanguage> languages;
  std::vector<PartMixer::Ingredient> ingredients;
  std::set<std::string> avoided;
  std::set<std::string> unknown(avoid.begin(), avoid.end());
  for (const PartConfig& part : parts) {
    InputsConfig config = part.inputs;
    for (const std::string& name : avoid) config.avoid.push_back(as_seen_by(part, name));
    std::vector<GeneratorEntry> attached = panel.generators;
    std::erase_if(attached, [&](const GeneratorEntry& entry) { return entry.part != part.name; });
    std::vector<Source> sources = load_sources(config, attached);
    for (const std::string& name : part.inputs.avoid) {
      const std::optional<std::string> rule = spelling_of(name, config, sources);
      if (!rule)
        fail_as_unknown_rule(config.avoid_origin + ": avoid", name,
                             rules_of(generators_of(sources)));
      avoided.insert(part.name + ":" + *rule);
    }
    for (const std::string& name : avoid) {
      const std::optional<std::string> rule = spelling_of(as_seen_by(part, name), config, sources);
      if (!rule) continue;
      avoided.insert(part.name + ":" + *rule);
      unknown.erase(name);
    }
    std::vector<Bytes> texts = read_texts(part);
    languages.push_back(language_of(part, texts, sources));
    std::vector<Case> corpus = corpus_of(part, std::move(texts), wholes, !sources.empty());
    config.avoid.clear();
    ingredients.push_back(
        {{config, std::move(corpus), read_dictionary(config), std::move(sources)}});
    if (part.words_from.empty()) continue;
    ingredients.back().words_from = &part_named(part.words_from, parts) - parts.data();
  }
  auto language = std::make_shared<PartsLanguage>(std::move(languages));
  if (!unknown.empty()) fail_as_unknown_rule("--avoid", *unknown.begin(), language->rules());
  InputsConfig config = panel.inputs;
  config.avoid.assign(avoided.begin(), avoided.end());
  return {config, std::make_shared<PartMixer>(std::move(language), std::move(ingredients)),
          std::move(wholes)};
}

Generators load_part_languages(const PanelConfig& panel) {
  std::vector<PartLanguage> languages;
  languages.reserve(panel.inputs.parts.size());
  for (const PartConfig& part : panel.inputs.parts) {
    languages.push_back(language_of(part, read_texts(part), load_sources(part.inputs, {})));
  }
  return {std::make_shared<PartsLanguage>(std::move(languages))};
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

Inputs load_inputs(const PanelConfig& panel, const std::vector<std::string>& avoid) {
  if (!panel.inputs.parts.empty()) return load_part_inputs(panel, avoid);
  InputsConfig config = panel.inputs;
  config.avoid.insert(config.avoid.end(), avoid.begin(), avoid.end());
  std::vector<Source> sources = load_sources(config, panel.generators);

  std::set<std::string> avoided;
  for (std::size_t index = 0; index < config.avoid.size(); ++index) {
    const std::optional<std::string> rule = spelling_of(config.avoid[index], config, sources);
    if (!rule) {
      fail_as_unknown_rule(
          index < panel.inputs.avoid.size() ? config.avoid_origin + ": avoid" : "--avoid",
          config.avoid[index], rules_of(generators_of(sources)));
    }
    avoided.insert(*rule);
  }
  config.avoid.assign(avoided.begin(), avoided.end());
  return {config, read_whole_corpus(panel), read_dictionary(config), std::move(sources)};
}

Generators load_languages(const PanelConfig& panel) {
  if (!panel.inputs.parts.empty()) return load_part_languages(panel);
  return generators_of(load_sources(panel.inputs, {}));
}

std::vector<RepairRule> repair_rules(const PanelConfig& panel, const std::vector<Member>& members) {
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
