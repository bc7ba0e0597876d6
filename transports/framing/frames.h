#pragma once

#include <boost/endian/conversion.hpp>

#include <cstdint>

#include "core/model/case.h"
#include "core/model/error.h"
#include "transports/config.h"

// The wire format of outvote's own protocol, which pipes, sockets and batched HTTP share. This file
// writes requests, and reply_decoder.h reads replies. Neither does any input or output.
//
// Request 7, `run` with the payload "hi", is the line `7 run 6869` in hex framing. In binary
// framing it is a FrameHeader with the id, the verb and the length 2, followed by the two bytes.

namespace outvote {

/// What precedes the payload of a binary frame: three little-endian u32.
struct FrameHeader {
  static constexpr std::size_t size = 12;

  std::uint32_t id;
  std::uint32_t code;  ///< A verb or a status.
  std::uint32_t length;

  static FrameHeader of(std::uint32_t id, std::uint32_t code, BytesView payload) {
    if (payload.size() > UINT32_MAX)
      throw Error("an input of 4 GiB or more does not fit in a frame");
    return {id, code, static_cast<std::uint32_t>(payload.size())};
  }

  /// `bytes` must hold at least `size`.
  static FrameHeader read(BytesView bytes) {
    using boost::endian::load_little_u32;
    const auto* at = reinterpret_cast<const unsigned char*>(bytes.data());
    return {load_little_u32(at), load_little_u32(at + 4), load_little_u32(at + 8)};
  }

  /// `out` must have room for `size`.
  void write(char* out) const {
    using boost::endian::store_little_u32;
    auto* at = reinterpret_cast<unsigned char*>(out);
    store_little_u32(at, id);
    store_little_u32(at + 4, code);
    store_little_u32(at + 8, length);
  }
};

void append_frame(Bytes& out, std::uint32_t id, std::uint32_t code, BytesView payload);

/// Appends a binary frame or a hex line.
void append_request(Bytes& out, Framing framing, std::uint32_t id, StepView step);

}  // namespace outvote
