#include "transports/presets/jam/states.h"

#include <fmt/core.h>

#include <algorithm>

#include "transports/presets/jam/steps.h"

namespace outvote::jam {
namespace {

/// The fuzz protocol lets an Initialize list no more.
constexpr std::size_t most_ancestors = 24;

/// By the first byte of its key, from 1 (Gray Paper, appendix D).
constexpr std::array components = {"authorizer pool",
                                   "authorizer queue",
                                   "recent history",
                                   "safrole",
                                   "disputes",
                                   "entropy",
                                   "staging validators",
                                   "active validators",
                                   "previous validators",
                                   "pending reports",
                                   "timeslot",
                                   "privileges",
                                   "statistics",
                                   "accumulation queue",
                                   "accumulation history",
                                   "accumulation outputs"};
constexpr unsigned char account_chapter = 255;

/// A service's number is spread over every second byte of a key.
std::uint64_t service_at(BytesView key, std::size_t first) {
  const Bytes bytes{key[first], key[first + 2], key[first + 4], key[first + 6]};
  return Reader(bytes).fixed(bytes.size());
}

std::string component_of(BytesView key) {
  const auto chapter = static_cast<unsigned char>(key[0]);
  const std::size_t used = key.find_last_not_of('\0') + 1;
  if (used == 1 && chapter <= components.size()) return components.at(chapter - 1);
  if (chapter == account_chapter && used <= 8)
    return fmt::format("service account, service {}", service_at(key, 1));
  // The rest of such a key is a hash, which does not tell storage from preimages.
  return fmt::format("service data, service {}", service_at(key, 0));
}

/// The steps of one session, from its Initialize up to some step. Its views point into the case.
struct Chain {
  std::size_t first = 0;  ///< The index of the Initialize.
  Request request{};
  Initialize start{};
  std::vector<BytesView> headers;  ///< By step, from `first` on.

  static std::optional<Chain> up_to(const Case& subject, std::size_t last) {
    std::optional<Chain> chain;
    for (std::size_t index = 0; index <= last; ++index) {
      const std::optional<Request> request = request_of(subject.step(index));
      if (request && request->tag == Tag::initialize) {
        const std::optional<Initialize> start = decode_initialize(request->body, request->jam);
        chain = start ? std::optional(Chain{index, *request, *start}) : std::nullopt;
      }
      if (!chain) continue;
      const bool has_header = request && request->tag != Tag::get_state;
      const auto header = header_of(has_header ? request->body : BytesView(),
                                    chain->start.parameters, chain->start.jam);
      chain->headers.push_back(header.value_or(BytesView()));
    }
    return chain && !chain->headers.back().empty() ? chain : std::nullopt;
  }

  /// Both are indices into `headers`.
  std::optional<std::size_t> parent_of(std::size_t child) const {
    for (std::size_t at = 0; at < child; ++at) {
      if (headers[child].starts_with(blake2b(headers[at]))) return at;
    }
    return std::nullopt;
  }

  /// Those of its last header, which is the first of them. None if it began with none.
  Bytes ancestors() const {
    Bytes all;
    for (auto at = std::optional(headers.size() - 1); at > 0 && !start.ancestors.empty();
         at = parent_of(*at)) {
      all += as_ancestor(headers[*at]);
    }
    return all.append(start.ancestors).substr(0, most_ancestors * ancestor_size);
  }
};

std::optional<Step> ask_for_state(const Case& subject, std::size_t step) {
  const std::optional<Chain> chain = Chain::up_to(subject, step);
  return chain ? std::optional(get_state_step(chain->headers.back())) : std::nullopt;
}

std::optional<std::size_t> base_of(const Case& subject, std::size_t step) {
  const std::optional<Chain> chain = Chain::up_to(subject, step);
  const auto parent = chain ? chain->parent_of(step - chain->first) : std::nullopt;
  return parent ? std::optional(chain->first + *parent) : std::nullopt;
}

std::optional<Step> set_state(const Case& subject, std::size_t base, const Listing& listing) {
  const std::optional<Chain> chain = Chain::up_to(subject, base);
  if (!chain) return std::nullopt;
  std::map<Bytes, BytesView> state;
  for (const auto& [name, value] : listing)
    state[from_hex(name.substr(name.size() - 2 * state_key_size)).value_or("")] = value;
  Bytes body = Bytes(chain->headers.back()) + encode_natural(state.size());
  for (const auto& [key, value] : state)
    body.append(key).append(encode_natural(value.size())).append(value);
  const Bytes ancestors = chain->ancestors();
  body.append(encode_natural(ancestors.size() / ancestor_size)).append(ancestors);
  Step step = initialize_step(chain->start.jam, body, chain->request.offers_ancestry);
  step.origin = subject.steps[base].origin;
  return step;
}

}  // namespace

Listing list_state(const State& state) {
  Listing listing;
  for (const auto& [key, value] : state)
    listing[fmt::format("{}, state key 0x{}", component_of(key), to_hex(key))] = value;
  return listing;
}

const RecordedSteps recorded_steps{ask_for_state, base_of, set_state};

}  // namespace outvote::jam
