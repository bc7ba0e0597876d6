#include "transports/presets/jam/steps.h"

#include <algorithm>

#include "transports/presets/jam/codec.h"
#include "transports/presets/jam/states.h"

namespace outvote::jam {
namespace {

constexpr std::size_t checksum_size = 4;
constexpr std::string_view initialize_call = "initialize ";
constexpr std::string_view start_call = "start ";
constexpr std::string_view get_state_call = "get_state ";

Bytes seal(BytesView content) {
  return blake2b(content).substr(0, checksum_size).append(content);
}

std::optional<BytesView> unseal(BytesView sealed) {
  if (sealed.size() < checksum_size) return std::nullopt;
  const BytesView content = sealed.substr(checksum_size);
  if (!blake2b(content).starts_with(sealed.substr(0, checksum_size))) return std::nullopt;
  return content;
}

std::optional<Request> initialize_request(BytesView argument, bool offers_ancestry) {
  const std::optional<BytesView> content = unseal(argument);
  Version jam{};
  if (!content || content->size() < jam.size()) return std::nullopt;
  std::copy_n(content->begin(), jam.size(), jam.begin());
  return Request{Tag::initialize, content->substr(jam.size()), jam, offers_ancestry};
}

/// The text is only for people, so one that is badly encoded is still a refusal.
Answer refusal_of(BytesView body) {
  Reader reader(body);
  const BytesView text = reader.sequence();
  return {Status::error, Bytes(reader.at_end() ? text : body)};
}

std::optional<Answer> listing_of(BytesView body) {
  const std::optional<State> state = decode_state(body);
  if (!state) return std::nullopt;
  return Answer{Status::ok, format_listing(list_state(*state))};
}

}  // namespace

Step initialize_step(Version jam, BytesView body, bool offers_ancestry) {
  return {Verb::call, Bytes(offers_ancestry ? start_call : initialize_call) +
                          seal(Bytes(jam.begin(), jam.end()).append(body))};
}

Step import_step(BytesView block) {
  return {Verb::run, seal(block)};
}

std::optional<Request> request_of(StepView step) {
  if (step.verb == Verb::run) {
    const std::optional<BytesView> block = unseal(step.payload);
    if (!block) return std::nullopt;
    return Request{Tag::import_block, *block};
  }
  if (step.verb != Verb::call) return std::nullopt;
  for (const std::string_view call : {initialize_call, start_call}) {
    if (step.payload.starts_with(call))
      return initialize_request(step.payload.substr(call.size()), call == start_call);
  }
  if (step.payload.starts_with(get_state_call) &&
      step.payload.size() == get_state_call.size() + hash_size) {
    return Request{Tag::get_state, step.payload.substr(get_state_call.size())};
  }
  return std::nullopt;
}

std::optional<Answer> answer_of(Tag request, BytesView reply) {
  if (reply.empty()) return std::nullopt;
  const auto tag = static_cast<Tag>(reply.front());
  const BytesView body = reply.substr(1);
  if (request == Tag::get_state) return tag == Tag::state ? listing_of(body) : std::nullopt;
  if (request == Tag::import_block && tag == Tag::error) return refusal_of(body);
  if (tag != Tag::state_root || body.size() != hash_size) return std::nullopt;
  return Answer{Status::ok, "0x" + to_hex(body)};
}

Step get_state_step(BytesView header) {
  return {Verb::call, Bytes(get_state_call) + blake2b(header)};
}

}  // namespace outvote::jam
