#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "transports/presets/jam/codec.h"

// The messages of the JAM fuzz protocol, version 1. Each decoder takes a message without its tag,
// and gives nothing if it is malformed. Views point into the message.

namespace outvote::jam {

enum class Tag : std::uint8_t {
  peer_info = 0,
  initialize = 1,
  state_root = 2,
  import_block = 3,
  get_state = 4,
  state = 5,
  error = 255,
};

/// Such as "StateRoot".
std::string describe(Tag tag);

Bytes tagged(Tag tag, BytesView body);

inline constexpr std::uint8_t protocol_version = 1;
inline constexpr std::uint32_t feature_ancestry = 1;
inline constexpr std::uint32_t feature_forks = 2;

using Version = std::array<std::uint8_t, 3>;

/// Such as "0.7.2".
std::string describe(Version version);

/// The inverse of `describe`, for three numbers. Nothing for any other text.
std::optional<Version> parse_version(std::string_view text);
/// In the place of a version's last number, where only its layout is known. It is not shown.
inline constexpr std::uint8_t any_patch = 255;

/// From 0.8 on a list of validators starts with its length, in a header and in the state.
constexpr bool counts_validators(Version version) {
  return version >= Version{0, 8, 0};
}

struct PeerInfo {
  std::uint8_t protocol = protocol_version;
  std::uint32_t features = 0;
  Version jam{};
  Version app{};
  std::string name;  ///< Under 128 bytes, if it is to be encoded.
};

Bytes encode(const PeerInfo& peer);
std::optional<PeerInfo> decode_peer_info(BytesView body);

inline constexpr std::size_t state_key_size = 31;
using State = std::map<BytesView, BytesView>;
State read_state(Reader& reader);
std::optional<State> decode_state(BytesView body);
/// 0.7 or 0.8, with `any_patch`, as the state's list of validators is laid out.
Version version_of(const State& state);

/// The constants on which the size of a header depends.
struct Parameters {
  std::size_t validators;
  std::size_t epoch_length;

  bool operator==(const Parameters&) const = default;
};

inline constexpr Parameters tiny{6, 12};
inline constexpr Parameters full{1023, 600};

/// The header that a block starts with.
std::optional<BytesView> header_of(BytesView block, Parameters parameters, Version jam);

/// Its slot and its hash.
Bytes as_ancestor(BytesView header);
inline constexpr std::size_t ancestor_size = 4 + hash_size;

struct Initialize {
  Parameters parameters;  ///< No message states them: they are told from the sizes in this one.
  BytesView header;
  BytesView start;      ///< The header and the state, which is all but the list of ancestors.
  BytesView ancestors;  ///< Each as `as_ancestor` gives it, the latest first.
  Version jam{};
};

std::optional<Initialize> decode_initialize(BytesView body, Version jam);
/// Whether the state has as many active validators as `parameters` call for.
bool fits(const State& state, Parameters parameters, Version jam);

}  // namespace outvote::jam
