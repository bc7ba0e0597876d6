#include "core/inputs/parts/language.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/inputs/text_form.h"
#include "core/model/case_parts.h"

namespace outvote {
namespace {

void add_rules(const PartLanguage& part, const std::vector<std::string>& rules,
               std::vector<std::string>& out) {
  for (const std::string& rule : rules) out.push_back(part.name + ":" + rule);
}

/// A number and the blank after it.
std::size_t take_number(BytesView& packed) {
  std::size_t number = 0;
  const char* end = std::from_chars(packed.data(), packed.data() + packed.size(), number).ptr;
  packed.remove_prefix(std::min<std::size_t>(packed.size(), end - packed.data() + 1));
  return number;
}

}  // namespace

const PartsLanguage* PartsLanguage::among(const Generators& generators) {
  return generators.empty() ? nullptr : dynamic_cast<const PartsLanguage*>(generators[0].get());
}

std::optional<std::vector<Case>> PartsLanguage::split(const Case& subject) const {
  std::optional<CaseParts> texts = split_parts(subject.input);
  if (!texts || !std::ranges::equal(*texts, parts_, {}, &CasePart::name, &PartLanguage::name)) {
    return std::nullopt;
  }
  std::vector<Case> cases;
  for (CasePart& part : *texts) cases.push_back(Case::of(std::move(part.text)));
  for (BytesView packed = subject.generator ? BytesView() : subject.choices; !packed.empty();) {
    const std::size_t part = take_number(packed);
    const std::size_t generator = take_number(packed);
    const std::size_t size = take_number(packed);
    // The panel may have changed since the case was stored.
    if (part >= cases.size() || generator >= parts_[part].generators.size()) break;
    cases[part].generator = static_cast<std::uint16_t>(generator);
    cases[part].choices = packed.substr(0, size);
    packed.remove_prefix(cases[part].choices.size());
  }
  return cases;
}

Case PartsLanguage::join(std::span<const Case> parts) const {
  CaseParts texts;
  Bytes packed;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const Case& part = parts[index];
    texts.push_back({parts_[index].name, part.input});
    if (!part.generator) continue;
    packed += fmt::format("{} {} {} {}", index, *part.generator, part.choices.size(), part.choices);
  }
  return {.input = join_parts(texts), .choices = std::move(packed)};
}

Description PartsLanguage::describe(const Case& subject) {
  Description whole;
  const std::vector<Case> cases = split(subject).value_or(std::vector<Case>());
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Description own = describe_case(parts_[index].generators, cases[index]);
    add_rules(parts_[index], own.rules, whole.rules);
    if (own.rendering.empty()) continue;
    whole.rendering += fmt::format("{}{}: {}", whole.rendering.empty() ? "" : "\n",
                                   parts_[index].name, own.rendering);
  }
  std::ranges::sort(whole.rules);
  return whole;
}

std::vector<std::string> PartsLanguage::rules() const {
  std::vector<std::string> names;
  for (const PartLanguage& part : parts_) {
    for (const auto& generator : part.generators) add_rules(part, generator->rules(), names);
  }
  return names;
}

std::optional<bool> PartsLanguage::accepts(BytesView input) {
  const std::optional<std::vector<Case>> cases = split(Case::of(Bytes(input)));
  if (!cases) return false;
  std::optional<bool> all;
  for (std::size_t index = 0; index < cases->size(); ++index) {
    std::optional<bool> any;
    for (const auto& generator : parts_[index].generators) {
      if (const auto accepted = any == true ? any : generator->accepts((*cases)[index].input)) {
        any = accepted;
      }
    }
    if (any) all = all.value_or(true) && *any;
  }
  return all;
}

/// As they were drawn: a part that took another's words is not parsed again.
std::vector<std::vector<std::string>> PartsLanguage::rules_of(std::span<const Case* const> cases) {
  std::vector<std::vector<std::string>> lists;
  for (const Case* subject : cases) {
    std::vector<std::string>& names = lists.emplace_back();
    std::vector<Case> parts = split(*subject).value_or(std::vector<Case>());
    for (std::size_t index = 0; index < parts.size(); ++index) {
      Case& part = parts[index];
      if (!part.generator) continue;
      Generator& generator = *parts_[index].generators[*part.generator];
      generator.generate({&part, 1}, nullptr);
      add_rules(parts_[index], generator.describe(part).rules, names);
    }
  }
  return lists;
}

Description describe_case(const Generators& generators, const Case& subject) {
  if (subject.generator && *subject.generator < generators.size()) {
    return generators[*subject.generator]->describe(subject);
  }
  for (const std::shared_ptr<Generator>& generator : generators) {
    Description description = generator->describe(subject);
    if (description != Description{}) return description;
  }
  return {};
}

}  // namespace outvote
