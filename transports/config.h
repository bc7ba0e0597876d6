#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/answer.h"

namespace outvote {

using Duration = std::chrono::nanoseconds;

/// A program and its arguments. Never passed through a shell.
using Arguments = std::vector<std::string>;

enum class Framing : std::uint8_t { hex, binary };

struct PipeConfig {
  Arguments command;
  Framing framing = Framing::hex;
};

struct FfiConfig {
  std::filesystem::path library;  ///< Relative to `TransportConfig::folder`.
  bool fork = false;  ///< After a death, fork a host that has loaded it instead of loading it anew.
};

/// A variable whose value is `prefix`, followed by that of one in the oracle's own environment.
struct SecretVariable {
  std::string name;
  std::string prefix;
  std::string variable;
};

/// A header's value is `prefix`, followed by the variable's value if one is named.
struct HttpHeader {
  std::string name;
  std::string prefix;
  std::string variable;
};

struct HttpConfig {
  std::string url;  ///< `{port}` stands for a free port, which `start` is given too.
  Arguments start;
  bool batched = false;  ///< A body holds a batch of binary frames.
  std::vector<HttpHeader> headers;
  std::string content_type = "application/octet-stream";
  std::filesystem::path ca_file;   ///< Empty for the system's authorities.
  std::map<int, Status> statuses;  ///< Exceptions to the default mapping.
  bool states_status =
      false;  ///< A value or an error's text starts with a line such as "HTTP 201".
};

struct CommandConfig {
  Arguments command;  ///< `{input}` and `{output}` stand for temporary files.
  Arguments compile;
  std::string suffix;  ///< Of the `{input}` file, such as ".c".
  Duration compile_timeout = std::chrono::seconds(30);
  std::map<int, Status> exit_codes;  ///< Exceptions to the default mapping, for `command`.
  std::map<int, Status> compile_exit_codes;
  /// In RE2's syntax. A match on standard error makes the answer a crash, whatever the exit code.
  std::string crash_pattern;
  /// How many inputs one `compile` may take. `command` is told which to run by `{index}`.
  std::optional<std::size_t> batch;
};

struct SocketConfig {
  /// A Unix socket's path, or `tcp://HOST:PORT`. `{socket}` stands for a private path and `{port}`
  /// for a free port, which `start` is given too.
  std::string address;
  Arguments start;
  std::map<std::string, std::string> options;  ///< Those of the preset.
};

/// How to start and reach one implementation.
struct TransportConfig {
  std::string name;
  /// Where it is declared, as "FILE:LINE". Every LaunchError starts with this and the name.
  std::string origin;
  std::variant<PipeConfig, FfiConfig, HttpConfig, CommandConfig, SocketConfig> kind;
  std::string preset;  ///< Another tool's protocol, such as "jam-fuzz". Empty for outvote's own.
  std::map<std::string, std::vector<std::string>>
      options;                   ///< Of a preset that is not on a socket.
  std::filesystem::path folder;  ///< Absolute. Processes start here, and so do relative paths.
  std::map<std::string, std::string> env;  ///< Added to the oracle's own environment.
  Duration timeout = std::chrono::seconds(2);
  Duration start_timeout = std::chrono::seconds(30);
  std::size_t output_limit = std::size_t{16} << 20;  ///< Bytes in one answer.
  /// Its errors become skips, with their text kept; with a compile stage, only the compiler's.
  bool may_reject = false;
  std::size_t memory_limit = 0;     ///< Bytes that one of its processes may hold; 0 for any number.
  std::uint64_t recycle_after = 0;  ///< Its process is replaced after so many cases; 0 for never.
  std::vector<SecretVariable> secret_env;
  bool gets_only_vectors = false;       ///< So no input is outside the spec by chance.
  std::vector<std::string> omits = {};  ///< JSON Pointers to the fields that it cannot report.
};

}  // namespace outvote
