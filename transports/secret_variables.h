#pragma once

#include <map>
#include <string>
#include <vector>

#include "transports/config.h"

namespace outvote {

using Environment = std::map<std::string, std::string>;

/// The commands that it runs, and its URL as one more.
std::vector<Arguments> commands_of(const TransportConfig& config);

// Each has secrets masked from now on: those passed by name, as far as they are set, and what looks
// like one in `env`, in headers and in arguments.
void keep_secrets_of(const TransportConfig& config);
void keep_secrets_of(const Environment& env, const std::vector<SecretVariable>& secret_env);
void keep_secrets_of(const Arguments& command);

/// `env` with the variables that are passed by name. Throws an Error that gives the cause alone if
/// one is not set.
Environment with_secrets(Environment env, const std::vector<SecretVariable>& secret_env);

/// What a header's variable holds: the implementation's own if it has one, else the oracle's.
/// Empty if it is not set.
std::string header_secret(const TransportConfig& config, const HttpHeader& header);

}  // namespace outvote
