#include "transports/presets/jam/steps.h"

#include <algorithm>

#include "core/model/listing.h"
#include "transports/presets/jam/codec.h"

namespace outvote::jam {
namespace {

constexpr std::size_t checksum_size = 4;
constexpr std::string_view initialize_call = "initialize ";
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

std::optional<Request> initialize_request(BytesView argument) {
  const std::optional<BytesView> content = unseal(argument);
  Version jam{};
  if (!content || content->size() < jam.size()) return std::nullopt;
  std::copy_n(content->begin(), jam.size(), jam.begin());
  return Request{Tag::initialize, content->substr(jam.size()), jam};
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
  Listing listing;
  for (const auto& [key, value] : *state) listing["state key 0x" + to_hex(key)] = value;
  return Answer{Status::ok, format_listing(listing)};
}

}  // namespace

Step initialize_step(Version jam, BytesView body) {
  return {Verb::call, Bytes(initialize_call) + seal(Bytes(jam.begin(), jam.end()).append(body))};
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
  if (step.payload.starts_with(initialize_call)) {
    return initialize_request(step.payload.substr(initialize_call.size()));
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

std::optional<Step> ask_for_state(const Case& subject, std::size_t step) {
  std::optional<Initialize> start;
  std::optional<Request> request;
  for (std::size_t index = 0; index <= step; ++index) {
    request = request_of(subject.step(index));
    if (request && request->tag == Tag::initialize) {
      start = decode_initialize(request->body, request->jam);
    }
  }
  if (!start || !request || request->tag == Tag::get_state) return std::nullopt;
  const std::optional<BytesView> header = header_of(request->body, start->parameters, start->jam);
  if (!header) return std::nullopt;
  return Step{Verb::call, Bytes(get_state_call) + blake2b(*header)};
}

}  // namespace outvote::jam
