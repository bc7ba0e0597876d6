#include "transports/presets/jam/messages.h"

#include <fmt/core.h>

#include <charconv>

namespace outvote::jam {
namespace {

constexpr std::size_t slot_size = 4;
constexpr std::size_t author_index_size = 2;
constexpr std::size_t public_key_size = 32;
constexpr std::size_t signature_size = 96;
constexpr std::size_t ticket_size = hash_size + 1;
constexpr std::size_t validator_size = 336;
constexpr char active_validators_chapter = 8;

Version read_version(Reader& reader) {
  Version version{};
  for (std::uint8_t& part : version) part = static_cast<std::uint8_t>(reader.fixed(1));
  return version;
}

BytesView active_validators(const State& state) {
  Bytes key(state_key_size, '\0');
  key[0] = active_validators_chapter;
  const auto found = state.find(key);
  return found == state.end() ? BytesView() : found->second;
}

void skip_epoch_mark(Reader& reader, Parameters parameters, Version jam) {
  constexpr std::size_t keys_size = 2 * public_key_size;
  if (reader.optional(2 * hash_size).empty()) return;
  if (counts_validators(jam)) {
    reader.sequence(keys_size);
  } else {
    reader.take(parameters.validators * keys_size);
  }
}

}  // namespace

State read_state(Reader& reader) {
  State state;
  for (std::uint64_t left = reader.natural(); left > 0 && reader.good(); --left) {
    const BytesView key = reader.take(state_key_size);
    state[key] = reader.sequence();
  }
  return state;
}

Version version_of(const State& state) {
  const bool has_length = active_validators(state).size() % validator_size != 0;
  return has_length ? Version{0, 8, any_patch} : Version{0, 7, any_patch};
}

bool fits(const State& state, Parameters parameters, Version jam) {
  const std::size_t count = active_validators(state).size() / validator_size;
  if (!counts_validators(jam)) return count == parameters.validators;
  // The parameters give only the most.
  return (count <= tiny.validators) == (parameters == tiny);
}

std::string describe(Tag tag) {
  constexpr std::array<const char*, 6> names = {"PeerInfo",    "Initialize", "StateRoot",
                                                "ImportBlock", "GetState",   "State"};
  const auto number = static_cast<std::size_t>(tag);
  if (tag == Tag::error) return "Error";
  return number < names.size() ? names.at(number) : fmt::format("a message with tag {}", number);
}

Bytes tagged(Tag tag, BytesView body) {
  return Bytes(1, static_cast<char>(tag)).append(body);
}

std::string describe(Version version) {
  if (version[2] == any_patch) return fmt::format("{}.{}", version[0], version[1]);
  return fmt::format("{}.{}.{}", version[0], version[1], version[2]);
}

std::optional<Version> parse_version(std::string_view text) {
  Version version{};
  const char* at = text.data();
  const char* end = text.data() + text.size();
  for (std::uint8_t& part : version) {
    at = std::from_chars(at, end, part).ptr;
    if (at != end) ++at;
  }
  return describe(version) == text ? std::optional(version) : std::nullopt;
}

Bytes encode(const PeerInfo& peer) {
  Bytes body(1, static_cast<char>(peer.protocol));
  for (int shift = 0; shift < 32; shift += 8) body += static_cast<char>(peer.features >> shift);
  body.append(peer.jam.begin(), peer.jam.end());
  body.append(peer.app.begin(), peer.app.end());
  body += static_cast<char>(peer.name.size());
  return body + peer.name;
}

std::optional<PeerInfo> decode_peer_info(BytesView body) {
  Reader reader(body);
  PeerInfo peer;
  peer.protocol = static_cast<std::uint8_t>(reader.fixed(1));
  peer.features = static_cast<std::uint32_t>(reader.fixed(4));
  peer.jam = read_version(reader);
  peer.app = read_version(reader);
  peer.name = reader.sequence();
  if (!reader.at_end()) return std::nullopt;
  return peer;
}

std::optional<State> decode_state(BytesView body) {
  Reader reader(body);
  State state = read_state(reader);
  if (!reader.at_end()) return std::nullopt;
  return state;
}

std::optional<BytesView> header_of(BytesView block, Parameters parameters, Version jam) {
  Reader reader(block);
  reader.take(3 * hash_size + slot_size);  // The parent, its state root, the extrinsic's hash.
  skip_epoch_mark(reader, parameters, jam);
  reader.optional(parameters.epoch_length * ticket_size);  // Tickets mark.
  reader.take(author_index_size + signature_size);         // Entropy source.
  reader.sequence(public_key_size);                        // Offenders mark.
  reader.take(signature_size);                             // Seal.
  if (!reader.good()) return std::nullopt;
  return block.substr(0, block.size() - reader.rest().size());
}

Bytes as_ancestor(BytesView header) {
  return Bytes(header.substr(3 * hash_size, slot_size)) + blake2b(header);
}

std::optional<Initialize> decode_initialize(BytesView body, Version jam) {
  std::optional<Initialize> best;
  for (const Parameters parameters : {tiny, full}) {
    const std::optional<BytesView> header = header_of(body, parameters, jam);
    if (!header) continue;
    Reader reader(body.substr(header->size()));
    const State state = read_state(reader);
    const BytesView start = body.substr(0, body.size() - reader.rest().size());
    const BytesView ancestors = reader.sequence(ancestor_size);
    // A header without marks reads alike under both, and then the state decides.
    if (reader.at_end() && (!best || fits(state, parameters, jam))) {
      best = {parameters, *header, start, ancestors, jam};
    }
  }
  return best;
}

}  // namespace outvote::jam
