#include <fmt/core.h>

#include "oracle/run/run.h"

namespace outvote {

std::string digest_of(const PanelConfig& panel, const std::vector<Member>& members,
                      const Inputs& inputs) {
  std::uint64_t digest = inputs.digest();
  const auto add = [&](std::string_view label, std::string_view value) {
    digest = hash_bytes(value, hash_bytes(label, digest));
  };
  const auto add_all = [&](std::string_view label, const std::vector<std::string>& values) {
    for (const std::string& value : values) add(label, value);
  };
  for (const Member& member : members) add("member", member.name);
  for (const PanelEntry& entry : panel.implementations) {
    if (!entry.repair.empty()) add("repair " + entry.member.name, entry.repair);
    if (entry.follows) add("follow", entry.member.name);
    const TransportConfig& transport = entry.transport;
    add_all("omits " + entry.member.name, transport.omits);
    // These presets decide what is sent and what counts as the answer. One on a socket does not.
    if (transport.preset.empty() || std::holds_alternative<SocketConfig>(transport.kind)) continue;
    add("preset " + entry.member.name, transport.preset);
    for (const auto& [name, values] : transport.options) {
      add("option", name);
      add_all("value", values);
    }
  }

  const ComparePolicy& compare = panel.compare;
  add("as", std::to_string(static_cast<int>(compare.as)));
  if (compare.toml_tags) add("tags", "toml-test");
  add_all("ignore", compare.ignore);
  add_all("unordered", compare.unordered);
  add_all("doubles", compare.doubles);
  add_all("nan", compare.nan);
  for (const Rounding& rounding : compare.round)
    add(rounding.path, std::to_string(rounding.digits));
  for (const Replacement& replacement : compare.replace) {
    add(replacement.pattern, replacement.with);
    if (replacement.lower_case) add("case", "lower");
    add_all("at", replacement.at);
  }
  add_all("error_fields", compare.error_fields);
  if (compare.http_status) add("http_status", "true");
  if (compare.unordered_if_marked != ComparePolicy().unordered_if_marked) {
    add("unordered_if_marked", "given");
    add_all("path", compare.unordered_if_marked);
  }
  if (compare.error_class) add("error_class", *compare.error_class);
  return fmt::format("{:016x}", digest);
}

}  // namespace outvote
