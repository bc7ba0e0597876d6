#include "oracle/panel/case_form.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/inputs/text_form.h"
#include "core/json/document.h"
#include "core/model/error.h"
#include "core/model/files.h"

namespace outvote {
namespace {

bool has_form(BytesView input, const InputsConfig& inputs) {
  if (inputs.parts.empty()) return outvote::has_form(input, inputs.valid);
  const auto fits = [](const CasePart& part, const PartConfig& config) {
    return part.name == config.name && outvote::has_form(part.text, config.inputs.valid);
  };
  const std::optional<CaseParts> parts = split_parts(input);
  return parts && std::ranges::equal(*parts, inputs.parts, fits);
}

}  // namespace

const PartConfig& part_named(std::string_view name, const std::vector<PartConfig>& parts) {
  std::vector<std::string> names;
  for (const PartConfig& part : parts) {
    if (part.name == name) return part;
    names.push_back(part.name);
  }
  throw Error(fmt::format(R"(the panel has no part "{}"; {}{})", name,
                          names.empty() ? "it has no [inputs.parts]" : "it has ",
                          fmt::join(names, ", ")));
}

Case case_from_parts(const CaseParts& given, const std::vector<PartConfig>& parts) {
  for (const CasePart& part : given) part_named(part.name, parts);
  CaseParts all;
  for (const PartConfig& part : parts) {
    const Bytes* text = find_part(given, part.name);
    if (text == nullptr && part.default_text) text = &*part.default_text;
    if (text == nullptr) {
      throw Error(
          fmt::format("the case lacks the part {}, for which the panel has no default", part.name));
    }
    if (json::Document document; part.inputs.valid == TextForm::json && !document.parse(*text)) {
      throw Error(fmt::format("the part {} is not JSON: {}", part.name, document.problem().cause));
    }
    all.push_back({part.name, *text});
  }
  return Case::of(join_parts(all));
}

Case with_parts_of(const std::vector<PartConfig>& parts, Case subject, std::string_view origin) {
  if (parts.empty() || subject.is_sequence()) return subject;
  const CaseParts given = parse_parts(decode_text(subject.input, origin), origin);
  try {
    return case_from_parts(given, parts);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", origin, error.what()));
  }
}

bool add_default_parts(Case& subject, const std::vector<PartConfig>& parts) {
  if (parts.empty() || subject.is_sequence()) return false;
  const std::optional<CaseParts> given = split_parts(subject.input);
  if (!given || given->size() >= parts.size()) return false;
  try {
    subject = case_from_parts(*given, parts);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool add_default_parts(CoreRecord& core, const std::vector<PartConfig>& parts) {
  add_default_parts(core.original.subject, parts);
  if (core.trigger && core.trigger->near_miss)
    add_default_parts(core.trigger->near_miss->subject, parts);
  return add_default_parts(core.smallest.subject, parts);
}

bool has_form(const Case& subject, const InputsConfig& inputs) {
  for (std::size_t index = 0; index < subject.step_count(); ++index) {
    const StepView step = subject.step(index);
    if (step.verb == Verb::run && !has_form(step.payload, inputs)) return false;
  }
  return true;
}

}  // namespace outvote
