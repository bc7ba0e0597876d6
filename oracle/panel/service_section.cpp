#include <fmt/core.h>

#include <algorithm>

#include "core/model/nearest.h"
#include "oracle/panel/sections.h"
#include "transports/service/placeholders.h"

namespace outvote {
namespace {

constexpr std::string_view name_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
constexpr std::int64_t highest_port = 65535;

bool is_name(std::string_view text) {
  return !text.empty() && text.find_first_not_of(name_characters) == std::string_view::npos;
}

const ServiceConfig* find_service(const std::vector<ServiceConfig>& services,
                                  std::string_view name) {
  const auto found = std::ranges::find(services, name, &ServiceConfig::name);
  return found == services.end() ? nullptr : &*found;
}

std::string no_such_service(const std::string& name, const std::vector<ServiceConfig>& services) {
  if (services.empty()) return fmt::format("the panel has no [[service]] named \"{}\"", name);
  std::vector<std::string> names;
  names.reserve(services.size());
  for (const ServiceConfig& service : services) names.push_back(service.name);
  return fmt::format(R"(there is no service "{}"; the nearest is "{}")", name,
                     nearest(name, names));
}

void read_ready(const Setting& ready, ServiceConfig& service) {
  if (ready.type == Setting::Type::list) {
    service.ready = Readiness::command;
    service.ready_command = ready.command();
  } else if (ready.text == "socket" || ready.text == "port") {
    service.ready = ready.text == "socket" ? Readiness::socket : Readiness::port;
  } else {
    ready.fail(R"(ready must be "socket", "port" or a command such as ["./ping", "{port}"])");
  }
}

void read_address(const Table& table, ServiceConfig& service) {
  if (const Setting* port = table.find("port")) {
    service.port = static_cast<int>(port->integer(1, highest_port));
  }
  if (const Setting* socket = table.find("socket")) {
    service.socket = socket->label();
    if (service.socket.find('/') != std::string::npos || service.socket == "." ||
        service.socket == "..") {
      socket->fail("socket must be a file name: it lies in the service's private folder");
    }
  }
}

/// A `{SERVICE.PART}` in an implementation's text.
struct Placeholder {
  std::string service;
  std::string part;
};

std::vector<Placeholder> placeholders_in(std::string_view text) {
  std::vector<Placeholder> found;
  for (auto open = text.find('{'); open != std::string_view::npos;
       open = text.find('{', open + 1)) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const std::string_view inside = text.substr(open + 1, close - open - 1);
    const std::size_t dot = inside.find('.');
    if (dot == std::string_view::npos) continue;
    Placeholder placeholder{std::string(inside.substr(0, dot)),
                            std::string(inside.substr(dot + 1))};
    if (is_name(placeholder.service) && is_name(placeholder.part)) {
      found.push_back(std::move(placeholder));
    }
  }
  return found;
}

/// Empty if it is sound, or is no placeholder at all: a script may well hold "{server.port}".
std::string fault_of(const Placeholder& placeholder, const PanelEntry& entry,
                     const std::vector<ServiceConfig>& services) {
  const auto& [name, part] = placeholder;
  const bool known_part = part == "folder" || part == "socket" || part == "port";
  if (find_service(services, name) == nullptr) {
    return known_part && !entry.needs.empty() ? no_such_service(name, services) : "";
  }
  if (!known_part) return "a service has a folder, a socket and a port";
  if (find_service(entry.needs, name) == nullptr) {
    return fmt::format(R"(add needs = ["{}"] to the implementation)", name);
  }
  return "";
}

}  // namespace

void add_service(const Table& table, const std::filesystem::path& folder,
                 std::vector<ServiceConfig>& services) {
  table.allow_only({"name", "setup", "start", "ready", "socket", "port", "folder", "env",
                    "setup_timeout", "start_timeout", "stop_timeout"},
                   "[[service]]");
  const Setting& name = table.require("name");
  if (!is_name(name.label())) name.fail("a service's name is made of letters, digits, _ and -");
  if (const ServiceConfig* first = find_service(services, name.text)) {
    name.fail(
        fmt::format("duplicate service \"{}\", first declared at {}", name.text, first->origin));
  }
  ServiceConfig service{.name = name.text, .origin = table.origin(), .folder = folder};
  if (const Setting* setup = table.find("setup")) service.setup = setup->command();
  service.start = table.require("start").command();
  read_ready(table.require("ready"), service);
  read_address(table, service);
  if (const Setting* own = table.find("folder")) service.folder /= own->label();
  read_env(table.section("env"), service.env, service.secret_env);
  if (const Setting* limit = table.find("setup_timeout")) service.setup_timeout = limit->duration();
  if (const Setting* limit = table.find("start_timeout")) service.start_timeout = limit->duration();
  if (const Setting* limit = table.find("stop_timeout")) service.stop_timeout = limit->duration();
  services.push_back(std::move(service));
}

void read_needs(const std::vector<Setting>& names, const std::vector<ServiceConfig>& services,
                PanelEntry& entry) {
  for (const Setting& name : names) {
    const ServiceConfig* service = find_service(services, name.label());
    if (service == nullptr) name.fail("needs: " + no_such_service(name.text, services));
    if (find_service(entry.needs, name.text) == nullptr) entry.needs.push_back(*service);
  }
  for (const std::string* text : texts_with_placeholders(entry.transport)) {
    for (const Placeholder& placeholder : placeholders_in(*text)) {
      const std::string fault = fault_of(placeholder, entry, services);
      if (fault.empty()) continue;
      throw Error(fmt::format("{}: implementation \"{}\" uses {{{}.{}}}: {}",
                              entry.transport.origin, entry.member.name, placeholder.service,
                              placeholder.part, fault));
    }
  }
}

}  // namespace outvote
