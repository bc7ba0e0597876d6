#include "oracle/panel/sections.h"

namespace outvote {
namespace {

constexpr std::int64_t most_tries = 100'000'000;
/// A check often compiles and runs the case with sanitizers.
constexpr auto default_validity_timeout = std::chrono::seconds(30);

TransportConfig read_validity(const Table& section, const Setting& command,
                              const std::filesystem::path& folder) {
  TransportConfig config = read_process_keys(section, folder);
  if (section.find("timeout") == nullptr) config.timeout = default_validity_timeout;
  config.name = "validity";
  config.origin = command.origin;
  CommandConfig kind{.command = command.command()};
  if (const Setting* suffix = section.find("suffix")) kind.suffix = suffix->label();
  config.kind = std::move(kind);
  return config;
}

}  // namespace

ReduceConfig read_reduce(const Table& section, const std::filesystem::path& folder) {
  section.allow_only({"tries", "time", "text", "validity", "suffix", "timeout", "env"}, "[reduce]");
  ReduceConfig config;
  if (const Setting* tries = section.find("tries")) {
    config.settings.tries = tries->integer(0, most_tries);
  }
  if (const Setting* time = section.find("time")) {
    config.settings.seconds = std::chrono::duration<double>(time->duration()).count();
  }
  if (const Setting* text = section.find("text")) config.settings.text = text->boolean();
  if (const Setting* command = section.find("validity")) {
    config.validity = read_validity(section, *command, folder);
    return config;
  }
  for (const char* key : {"suffix", "timeout", "env"}) {
    if (const Setting* setting = section.find(key)) {
      setting->fail(setting->key + " in [reduce] is for the validity command, and there is none");
    }
  }
  return config;
}

}  // namespace outvote
