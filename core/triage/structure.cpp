#include "core/triage/structure.h"

#include "core/model/syntax.h"
#include "core/triage/parts/parts_structure.h"
#include "core/triage/text/text_structure.h"
#include "core/triage/tree/tree_structure.h"

namespace outvote {

std::unique_ptr<Structure> make_structure(const Case& subject, const Generators& generators,
                                          const TriageSettings& settings) {
  if (const PartsLanguage* language = PartsLanguage::among(generators)) {
    std::optional<std::vector<Case>> parts = language->split(subject);
    return parts ? make_parts_structure(subject, std::move(*parts), *language, settings)
                 : make_text_structure(subject);
  }
  const bool generated = subject.generator && *subject.generator < generators.size();
  Generator* maker = generated ? generators[*subject.generator].get() : nullptr;
  for (const std::shared_ptr<Generator>& generator : generators) {
    const auto* source = dynamic_cast<const TreeSource*>(generator.get());
    if (source == nullptr || (generated && generator.get() != maker)) continue;
    if (std::optional<Tree> tree = source->syntax().parse(subject.input)) {
      return make_tree_structure(subject, source->syntax(), std::move(*tree));
    }
  }
  // Without rules to go by, what is left after the choices are smallest is known by its text.
  const bool has_rules = generated && maker->steerable() && !maker->rules().empty();
  const bool as_text = !generated || dynamic_cast<const PartFinder*>(maker) != nullptr ||
                       (!has_rules && settings.text.value_or(settings.validator != nullptr));
  return as_text ? make_text_structure(subject) : make_choice_structure(subject, *maker);
}

}  // namespace outvote
