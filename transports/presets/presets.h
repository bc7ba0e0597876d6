#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/model/recorded_steps.h"
#include "transports/config.h"
#include "transports/presets/options.h"

// A preset speaks the protocol of another tool, on top of one of the transports. Read the table in
// presets.cpp first, which lists them all. command_conventions.h has those for commands, templates/
// those made of JSON messages, and jam/ the JAM fuzz protocol.
//
// With the preset "toml-test", a decoder that exits with 0 but writes to standard error has refused
// its input, as that tool has it. Without the preset the answer would be `ok`.

namespace outvote {
namespace sockets {
class Dialect;
}
namespace templates {
class Protocol;
}
struct CommandConvention;

/// Another tool's wire protocol, spoken so that the targets written for that tool attach unchanged.
struct Preset {
  /// What its `ok` answers hold, and so how they can be compared.
  enum class Values : std::uint8_t {
    bytes,
    json,
    json_parts,  ///< A list, in which {"skipped":true} stands for no answer.
    toml_tags,
    none
  };

  std::string_view name;
  /// The panel keys of the transports that it runs on. The second may be empty.
  std::array<std::string_view, 2> transports;
  Values values = Values::bytes;
  /// What a target must do, as a sentence for one that fails on every input.
  std::string_view contract;

  /// The keys of `[vectors]` that read the tool's own published suite, as TOML. May be empty.
  std::string_view suite;
  /// For a preset on a socket. Throws an Error that gives the cause alone, unless the preset takes
  /// this option and value.
  void (*check_option)(const std::string& name, const std::string& value) = nullptr;

  /// For a preset on a socket. `config` outlives the dialect.
  std::unique_ptr<sockets::Dialect> (*make_dialect)(const TransportConfig& config) = nullptr;

  const RecordedSteps* recorded = nullptr;  ///< May be null.

  /// For a preset on a command. Throws an OptionError.
  CommandConvention (*make_convention)(const TransportConfig& config) = nullptr;

  /// For a preset of JSON messages, on a pipe or over HTTP. Throws an OptionError.
  std::unique_ptr<templates::Protocol> (*make_protocol)(const TransportConfig& config) = nullptr;
};

std::span<const Preset> all_presets();

/// Null if there is none of that name.
const Preset* find_preset(std::string_view name);

/// Null unless `config` has a preset of JSON messages. Throws an OptionError.
std::unique_ptr<templates::Protocol> protocol_of(const TransportConfig& config);

/// The preset of `config`, or null if it has none. Throws an OptionError unless there is such a
/// preset for its transport, and that takes its `options`.
const Preset* checked_preset(const TransportConfig& config);

}  // namespace outvote
