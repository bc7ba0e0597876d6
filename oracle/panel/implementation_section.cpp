#include <fmt/core.h>

#include <algorithm>

#include "core/model/regex.h"
#include "oracle/panel/sections.h"
#include "voting/judge.h"

namespace outvote {
namespace {

constexpr std::int64_t most_instances = 1024;
/// A length on the wire has 32 bits.
constexpr std::size_t largest_output_limit = std::size_t{2} << 30;
constexpr std::size_t least_memory_limit = std::size_t{1} << 20;

/// The keys that apply whatever the transport is.
std::vector<std::string> common_keys() {
  return {"name",         "team",   "family",   "votes",        "optional",      "instances",
          "may_reject",   "repair", "folder",   "env",          "timeout",       "start_timeout",
          "output_limit", "needs",  "preset",   "memory_limit", "recycle_after", "version",
          "follow",       "omits",  "coverage", "test"};
}

std::vector<std::string> all_keys() {
  std::vector<std::string> keys = common_keys();
  for (const TransportReader& reader : transport_readers()) {
    keys.push_back(reader.key);
    keys.insert(keys.end(), reader.options.begin(), reader.options.end());
  }
  return keys;
}

/// `own` with the settings of `defaults` that it lacks. The two `env` tables merge.
Table with_defaults(Table own, const Table& defaults) {
  for (const Setting& setting : defaults.settings()) {
    const Setting* given = own.find(setting.key);
    if (given == nullptr) {
      own.set(setting);
    } else if (setting.key == "env") {
      Setting merged = *given;
      merged.children = with_defaults(given->table(), setting.table()).settings();
      own.set(std::move(merged));
    }
  }
  return own;
}

/// Null if `table` names none.
const TransportReader* named_transport(const Table& table) {
  const TransportReader* named = nullptr;
  for (const Setting& setting : table.settings()) {
    for (const TransportReader& reader : transport_readers()) {
      if (reader.key != setting.key) continue;
      if (named != nullptr) {
        setting.fail(
            fmt::format("an implementation has one transport, but both {} and {} are given",
                        named->key, reader.key));
      }
      named = &reader;
    }
  }
  return named;
}

const TransportReader& choose_transport(const Table& own, const Table& defaults) {
  const TransportReader* transport = named_transport(own);
  if (transport == nullptr) transport = named_transport(defaults);
  if (transport == nullptr) {
    std::string keys;
    for (const TransportReader& reader : transport_readers()) {
      keys.append(keys.empty() ? "" : ", ").append(reader.key);
    }
    own.fail(fmt::format("implementation \"{}\" has no transport: give one of {}",
                         own.require("name").text, keys));
  }
  for (const Setting& setting : own.settings()) {
    const std::string& key = setting.key;
    if (key != transport->key && std::ranges::count(common_keys(), key) == 0 &&
        std::ranges::count(transport->options, key) == 0) {
      setting.fail(fmt::format("{} does not apply to an implementation that is attached by {}", key,
                               transport->key));
    }
  }
  return *transport;
}

PanelEntry read_common_keys(const Table& table, const std::string& name,
                            const std::filesystem::path& folder) {
  PanelEntry entry{{name, name, name}, read_process_keys(table, folder)};
  entry.transport.name = name;
  if (const Setting* team = table.find("team")) entry.member.team = team->label();
  if (const Setting* family = table.find("family")) entry.member.family = family->label();
  if (const Setting* votes = table.find("votes")) entry.member.votes = votes->boolean();
  if (const Setting* optional = table.find("optional")) entry.optional = optional->boolean();
  if (const Setting* follow = table.find("follow")) entry.follows = follow->boolean();
  if (const Setting* version = table.find("version")) {
    if (version->type == Setting::Type::list) {
      entry.version_command = version->command();
    } else {
      entry.version = version->label();
    }
  }
  for (const Setting& item : table.items("omits")) {
    const std::string& pointer = entry.transport.omits.emplace_back(item.label());
    item.check([&] { check_path(pointer); });
  }
  if (const Setting* count = table.find("instances")) {
    entry.instances = static_cast<std::uint32_t>(count->integer(1, most_instances));
  }
  if (const Setting* limit = table.find("memory_limit")) {
    entry.transport.memory_limit = limit->size();
    if (entry.transport.memory_limit < least_memory_limit) {
      limit->fail(R"(memory_limit is at least 1MiB; give a unit, as in "512MiB")");
    }
  }
  if (const Setting* count = table.find("recycle_after")) {
    entry.transport.recycle_after = static_cast<std::uint64_t>(count->integer(1, INT64_MAX));
  }
  return entry;
}

/// Only a process of our own can be capped or replaced. For any other, a default is passed over.
void check_process_limits(const Table& own, const Table& table, TransportConfig& config) {
  const bool is_server = std::holds_alternative<HttpConfig>(config.kind) ||
                         std::holds_alternative<SocketConfig>(config.kind);
  if (!is_server || table.find("start") != nullptr) return;
  for (const char* key : {"memory_limit", "recycle_after"}) {
    const Setting* limit = own.find(key);
    if (limit != nullptr) limit->fail(fmt::format("{} needs a start command", key));
  }
  config.memory_limit = 0;
  config.recycle_after = 0;
}

/// A default applies only to those that may reject.
std::string read_repair(const Table& own, const Table& table, const TransportConfig& transport) {
  const Setting* repair = table.find("repair");
  if (repair == nullptr) return {};
  if (repair->check([&] { return Regex(repair->string()).group_count(); }) == 0) {
    repair->fail(R"(repair needs a group for the line number, as in ':(\d+): error')");
  }
  if (transport.may_reject) return repair->text;
  if (own.find("repair") != nullptr) repair->fail("repair needs may_reject = true");
  return {};
}

/// By default only a process of our own is asked, since tracing may slow it for good.
void read_coverage(const Table& table, PanelEntry& entry) {
  TransportConfig config = entry.transport;
  entry.gives_coverage =
      config.preset.empty() && (std::holds_alternative<PipeConfig>(config.kind) ||
                                std::holds_alternative<FfiConfig>(config.kind));
  const Setting* given = table.find("coverage");
  if (given == nullptr) return;
  entry.gives_coverage = given->type != Setting::Type::boolean || given->boolean();
  if (given->type == Setting::Type::boolean) return;
  if (given->type == Setting::Type::list) {
    config.kind = PipeConfig{given->command(), Framing::binary};
  } else {
    config.kind = FfiConfig{given->label()};
  }
  config.origin = given->origin;
  config.preset.clear();
  config.options.clear();
  entry.coverage_build = std::move(config);
}

void check_variable_name(const std::string& name, const Setting& place) {
  if (name.empty() || name.find_first_of(std::string_view("=\0", 2)) != std::string::npos) {
    place.fail(fmt::format("\"{}\" cannot be the name of an environment variable", name));
  }
}

std::string read_variable_text(const std::string& name, const Setting& value) {
  if (value.string().find('\0') != std::string::npos) {
    value.fail(fmt::format("the value of {} cannot hold a NUL", name));
  }
  return value.text;
}

}  // namespace

TransportConfig read_process_keys(const Table& table, const std::filesystem::path& folder) {
  TransportConfig config;
  config.folder = folder;
  if (const Setting* own = table.find("folder")) config.folder /= own->label();
  read_env(table.section("env"), config.env, config.secret_env);
  if (const Setting* limit = table.find("timeout")) config.timeout = limit->duration();
  if (const Setting* limit = table.find("start_timeout")) config.start_timeout = limit->duration();
  if (const Setting* limit = table.find("output_limit")) {
    config.output_limit = limit->size();
    if (config.output_limit > largest_output_limit) limit->fail("output_limit is at most 2GiB");
  }
  if (const Setting* flag = table.find("may_reject")) config.may_reject = flag->boolean();
  return config;
}

void read_env(const Table& variables, std::map<std::string, std::string>& env,
              std::vector<SecretVariable>& secret_env) {
  for (const Setting& variable : variables.settings()) {
    const std::string& name = variable.key;
    check_variable_name(name, variable);
    if (variable.type != Setting::Type::table) {
      env[name] = read_variable_text(name, variable);
      continue;
    }
    const Table table = variable.table();
    table.allow_only({"env", "prefix"}, "a variable");
    const Setting& source = table.require("env");
    check_variable_name(source.label(), source);
    const Setting* prefix = table.find("prefix");
    secret_env.push_back(
        {name, prefix != nullptr ? read_variable_text(name, *prefix) : "", source.text});
  }
}

Table read_defaults(const Table& section, const Table& inherited,
                    const std::filesystem::path& folder) {
  section.allow_only(all_keys(), "[defaults]");
  if (const Setting* name = section.find("name")) name->fail("name cannot have a default");
  // A bad default is an error even while every implementation overrides it.
  read_common_keys(section, "", folder);
  return with_defaults(section, inherited);
}

PanelEntry read_implementation(const Table& own, const Table& defaults,
                               const std::filesystem::path& folder) {
  own.allow_only(all_keys(), "[[implementation]]");
  const Setting& name = own.require("name");
  if (name.label().find(',') != std::string::npos) {
    name.fail("name must not hold a comma, which separates names in --only");
  }
  const TransportReader& transport = choose_transport(own, defaults);
  // A transport's reader asks only for its own keys, so other defaults are passed over.
  Table table = with_defaults(own, defaults);
  PanelEntry entry = read_common_keys(table, name.text, folder);
  entry.transport.origin = table.require(transport.key).origin;
  entry.transport.preset = read_preset(own, defaults, transport.key, table);
  transport.read(table, entry.transport);
  read_preset_options(table, entry.transport);
  check_process_limits(own, table, entry.transport);
  entry.repair = read_repair(own, table, entry.transport);
  read_coverage(table, entry);
  if (const Setting* test = table.find("test")) entry.test_template = test->existing_file(folder);
  return entry;
}

}  // namespace outvote
