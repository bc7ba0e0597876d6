#include <fmt/core.h>

#include <algorithm>

#include "oracle/panel/case_form.h"
#include "oracle/panel/sections.h"

namespace outvote {
namespace {

constexpr std::int64_t greatest_generator_weight = 1'000'000;
constexpr std::size_t most_generators = 1000;

const TransportReader& choose_generator_transport(const Table& table) {
  const TransportReader* chosen = nullptr;
  for (const TransportReader& reader : transport_readers()) {
    const Setting* setting = table.find(reader.key);
    if (setting == nullptr) continue;
    if (chosen != nullptr) {
      setting->fail(fmt::format("a generator has one transport, but both {} and {} are given",
                                chosen->key, reader.key));
    }
    chosen = &reader;
  }
  if (chosen == nullptr) {
    table.fail(fmt::format("generator \"{}\" has no transport: give one of pipe, ffi, command",
                           table.require("name").text));
  }
  for (const auto& [option, key] : {std::pair{"framing", "pipe"}, {"suffix", "command"}}) {
    if (const Setting* setting = table.find(option); setting != nullptr && chosen->key != key) {
      setting->fail(
          fmt::format("{} applies only to a generator that is attached by {}", option, key));
    }
  }
  return *chosen;
}

GeneratorEntry read_generator(const Table& table, const std::filesystem::path& folder) {
  table.allow_only({"name", "weight", "pipe", "framing", "ffi", "command", "suffix", "folder",
                    "env", "timeout", "start_timeout", "output_limit", "part"},
                   "[[generator]]");
  GeneratorEntry entry{read_process_keys(table, folder)};
  entry.transport.name = table.require("name").label();
  const TransportReader& transport = choose_generator_transport(table);
  entry.transport.origin = table.require(transport.key).origin;
  transport.read(table, entry.transport);
  if (const Setting* weight = table.find("weight")) {
    entry.weight = static_cast<std::uint32_t>(weight->integer(1, greatest_generator_weight));
  }
  return entry;
}

}  // namespace

std::vector<GeneratorEntry> read_generators(const Table& root, const std::vector<PartConfig>& parts,
                                            const std::filesystem::path& folder) {
  std::vector<GeneratorEntry> entries;
  for (const Setting& item : root.items("generator")) {
    if (entries.size() == most_generators) {
      item.fail(fmt::format("a panel holds at most {} generators", most_generators));
    }
    GeneratorEntry entry = read_generator(item.table(), folder);
    if (const Table table = item.table(); table.find("part") != nullptr || !parts.empty()) {
      const Setting& part = table.require("part");
      entry.part = part.check([&] { return part_named(part.label(), parts).name; });
    }
    const std::string& name = entry.transport.name;
    if (std::any_of(entries.begin(), entries.end(),
                    [&](const GeneratorEntry& other) { return other.transport.name == name; })) {
      item.fail(fmt::format("there are two generators named \"{}\"", name));
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace outvote
