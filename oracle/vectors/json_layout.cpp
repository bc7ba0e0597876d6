// Vectors in JSON files.

#include <fmt/core.h>

#include <algorithm>

#include "oracle/vectors/asserted_steps.h"
#include "oracle/vectors/describe_files.h"
#include "oracle/vectors/layouts.h"
#include "oracle/vectors/picker.h"

namespace outvote {
namespace {

/// None if no entry has an expected answer, for then the file is something else.
std::vector<TestVector> read_entries(const std::string& file, const VectorsConfig& config,
                                     std::size_t& disabled) {
  json::Document document;
  read_json_file(file, document);
  std::vector<TestVector> vectors;
  std::optional<std::string> incomplete;
  for (const JsonEntry& entry : find_entries(document.root(), config.list)) {
    // A bare string among tests is a comment. A test may be a list, if picks say what is what.
    const json::Kind kind = entry.own().kind();
    if (kind != json::Kind::object && (kind != json::Kind::array || !config.input)) continue;
    const Picker picker(entry, config);
    std::string name = file + entry.place;
    if (!entry.place.empty() && !picker.title().empty()) name += " " + picker.title();
    try {
      if (picker.is_disabled()) {
        ++disabled;
      } else if (std::optional<Expectation> expectation = picker.expectation()) {
        vectors.push_back({name, picker.input(), {std::move(*expectation)}});
      } else if (auto asserted = read_asserted_steps(entry.own(), name); !asserted.empty()) {
        std::ranges::move(asserted, std::back_inserter(vectors));
      } else if (!incomplete && picker.has_input()) {
        incomplete = name;
      }
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", name, error.what()));
    }
  }
  if (incomplete && !vectors.empty()) {
    throw Error(fmt::format("{}: it has no expected answer, unlike the others. {}", *incomplete,
                            describe_files({file})));
  }
  return vectors;
}

}  // namespace

void read_json_vectors(VectorSet& set, const VectorsConfig& config) {
  // Where names tell inputs apart, the files left over are inputs too, and need not be JSON.
  const bool by_name = !config.accept.empty() || !config.refuse.empty() || !config.either.empty();
  if (by_name && !config.expected && !config.list && config.layouts.empty()) return;
  const auto kept = std::make_shared<const VectorsConfig>(config);
  std::erase_if(set.passed_over, [&](const std::filesystem::path& file) {
    if (!ends_in(file.native(), ".json")) return false;
    const auto disabled = std::make_shared<std::size_t>(0);
    const bool any = set.vectors->add(
        [file, kept, disabled] { return read_entries(file.string(), *kept, *disabled); });
    set.disabled += *disabled;
    return any;
  });
}

}  // namespace outvote
