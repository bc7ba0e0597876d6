#include "transports/secret_variables.h"

#include <fmt/core.h>

#include <cstdlib>

#include "core/model/error.h"
#include "core/model/regex.h"
#include "core/secrets/guess.h"
#include "core/secrets/secrets.h"

namespace outvote {
namespace {

std::string inherited(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value != nullptr ? value : "";
}

/// A preset's handshake may log in, as with {"token": "..."}.
void keep_secrets_in_message(std::string_view message) {
  static const Regex member(R"re("[\w-]+"\s*:\s*"[^"{]*")re");
  for (const std::string_view found : member.find_all(message)) {
    const std::size_t start = found.rfind('"', found.size() - 2) + 1;
    keep_if_secret(found.substr(1, found.find('"', 1) - 1),
                   found.substr(start, found.size() - 1 - start));
  }
}

}  // namespace

std::vector<Arguments> commands_of(const TransportConfig& config) {
  if (const auto* pipe = std::get_if<PipeConfig>(&config.kind)) return {pipe->command};
  if (const auto* socket = std::get_if<SocketConfig>(&config.kind)) return {socket->start};
  if (const auto* http = std::get_if<HttpConfig>(&config.kind)) return {http->start, {http->url}};
  const auto* command = std::get_if<CommandConfig>(&config.kind);
  return command == nullptr ? std::vector<Arguments>()
                            : std::vector{command->compile, command->command};
}

void keep_secrets_of(const Environment& env, const std::vector<SecretVariable>& secret_env) {
  for (const SecretVariable& secret : secret_env) {
    keep_secret(secret.variable, inherited(secret.variable));
  }
  for (const auto& [name, value] : env) keep_if_secret(name, value);
}

void keep_secrets_of(const Arguments& command) {
  for (const auto& [name, value] : named_values(command)) keep_if_secret(name, value);
}

void keep_secrets_of(const TransportConfig& config) {
  keep_secrets_of(config.env, config.secret_env);
  for (const Arguments& command : commands_of(config)) keep_secrets_of(command);
  for (const auto& [name, values] : config.options) {
    for (const std::string& value : values) keep_secrets_in_message(value);
  }
  const auto* http = std::get_if<HttpConfig>(&config.kind);
  if (http == nullptr) return;
  for (const HttpHeader& header : http->headers) {
    if (header.variable.empty()) {
      keep_if_secret(header.name, header.prefix);
    } else {
      keep_secret(header.variable, header_secret(config, header));
    }
  }
}

Environment with_secrets(Environment env, const std::vector<SecretVariable>& secret_env) {
  for (const SecretVariable& secret : secret_env) {
    const std::string value = inherited(secret.variable);
    if (value.empty()) {
      throw Error(fmt::format("`env` needs the environment variable {} for {}, which is not set",
                              secret.variable, secret.name));
    }
    env[secret.name] = secret.prefix + value;
  }
  return env;
}

std::string header_secret(const TransportConfig& config, const HttpHeader& header) {
  const auto own = config.env.find(header.variable);
  std::string value = own != config.env.end() ? own->second : inherited(header.variable);
  // A value that came from a file often ends in a newline.
  value.erase(value.find_last_not_of(" \t\r\n") + 1);
  return value;
}

}  // namespace outvote
