// Whatever an adapter writes, the decoder's memory is bounded, and the replies do not depend on how
// the stream is cut. The first byte chooses the size of the pieces.

#include <algorithm>
#include <utility>

#include "tests/fuzz/support.h"
#include "transports/framing/reply_decoder.h"

namespace outvote::fuzz {
namespace {

using Replies = std::vector<std::pair<Status, Bytes>>;

Replies decode(Framing framing, std::size_t limit, BytesView stream, std::size_t piece) {
  constexpr std::size_t line_overhead = 1024;
  ReplyDecoder decoder(framing, limit);
  Replies replies;
  for (; !stream.empty(); stream.remove_prefix(std::min(piece, stream.size()))) {
    decoder.feed(stream.substr(0, piece));
    while (true) {
      const Decoded next = decoder.next(static_cast<std::uint32_t>(replies.size()));
      if (next.kind == Decoded::Kind::violation) return replies;
      if (next.kind == Decoded::Kind::incomplete) break;
      const Bytes text(next.text);
      if (next.kind == Decoded::Kind::log) continue;
      require(text.size() <= limit, "no reply is past the limit");
      require(next.status <= Status::crash, "a reply has a status of the protocol");
      replies.emplace_back(next.status, text);
    }
    require(decoder.pending().size() <= 2 * limit + line_overhead, "at most one reply is held");
  }
  return replies;
}

void check(BytesView data) {
  if (data.empty()) return;
  const std::size_t piece = 1 + static_cast<std::uint8_t>(data.front());
  const BytesView stream = data.substr(1);
  for (const Framing framing : {Framing::hex, Framing::binary}) {
    decode(framing, 16, stream, piece);
    require(
        decode(framing, 1 << 20, stream, piece) == decode(framing, 1 << 20, stream, stream.size()),
        "the cuts change no reply");
  }
}

}  // namespace
}  // namespace outvote::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  outvote::fuzz::check(outvote::fuzz::view_of(data, size));
  return 0;
}
