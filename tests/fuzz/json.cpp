// The canonical form of a JSON text is its own canonical form, under every kind of path option.

#include <array>

#include "tests/fuzz/support.h"
#include "voting/compare/json_canonical.h"

namespace outvote::fuzz {
namespace {

void check(BytesView text) {
  static const std::array all_rules{
      json::PathRules(ComparePolicy{}),
      json::PathRules({.ignore = {"/a", "/*/b"}, .unordered = {"", "/*"}}),
      json::PathRules({.round = {{"/**", 3}}}),
      json::PathRules({.doubles = {"/**"}, .nan = {"/**"}}),
      json::PathRules({.toml_tags = true}),
  };
  static json::Canonicaliser canonicaliser;
  for (const json::PathRules& rules : all_rules) {
    std::string form;
    std::string again;
    if (!canonicaliser.write(text, rules, form)) continue;
    require(canonicaliser.write(form, rules, again), "the form is JSON");
    require(again == form, "the form is its own form");
    require(canonicaliser.write(" \r\n" + Bytes(text) + "\t", rules, again) && again == form,
            "white space around a text changes nothing");
  }
}

}  // namespace
}  // namespace outvote::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  outvote::fuzz::check(outvote::fuzz::view_of(data, size));
  return 0;
}
