#include "oracle/vectors/asserted_steps.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/json/edit.h"
#include "core/json/escape.h"

namespace outvote {
namespace {

/// An earlier form of these vectors has {"kind":"map","is_writable":true} for
/// {"map":{"is-writable":true}}. Gives the kind, and the object of the later form.
std::pair<Bytes, Bytes> kind_and_fields(json::Value step) {
  const std::optional<json::Value> kind = step.find("/kind");
  if (kind ? kind->kind() != json::Kind::string : step.begin() == step.end()) return {};
  if (!kind) return {Bytes((*step.begin()).escaped_key()), json::write(*step.begin())};
  std::string members;
  for (const json::Value member : step) {
    std::string key(member.escaped_key());
    std::ranges::replace(key, '_', '-');
    if (key != "kind") json::add_member(members, key, json::write(member));
  }
  return {json::escape(kind->string()), "{" + members + "}"};
}

}  // namespace

std::vector<TestVector> read_asserted_steps(json::Value test, const std::string& name) {
  const std::optional<json::Value> steps = test.find("/steps");
  if (!steps || steps->kind() != json::Kind::array) return {};
  std::string start;
  for (const json::Value member : test) {
    // The costs of blocks are expected values too, but of no run.
    const Bytes key = member.key();
    if (key != "name" && key != "steps" && key != "block-gas-costs")
      json::add_member(start, member.escaped_key(), json::write(member));
  }
  std::vector<TestVector> vectors;
  std::string taken;
  for (const json::Value step : *steps) {
    if (step.kind() != json::Kind::object) return {};
    const auto [kind, fields] = kind_and_fields(step);
    if (kind != "assert") {
      taken += fmt::format(R"({}{{"{}":{}}})", taken.empty() ? "" : ",", kind,
                           fields.empty() ? "{}" : fields);
      continue;
    }
    std::string members = start;
    json::add_member(members, "steps", "[" + taken + "]");
    vectors.push_back(
        {vectors.empty() ? name : fmt::format("{} assertion {}", name, vectors.size() + 1),
         Case::of("{" + members + "}"),
         {Expectation::value(fields)}});
  }
  return vectors;
}

}  // namespace outvote
