#pragma once

#include <cstdint>
#include <span>

#include "transports/framing/frames.h"

namespace outvote {

/// The next thing in a stream of replies.
struct Decoded {
  enum class Kind : std::uint8_t {
    incomplete,  ///< More bytes are needed.
    reply,       ///< `text` is the payload.
    log,         ///< `text` is output that is no reply. Only hex framing has these.
    violation,   ///< `text` is the reason for `status`. The stream is of no further use.
  };

  Kind kind = Kind::incomplete;
  Status status = Status::ok;
  BytesView text;  ///< Valid until the decoder is used again.
};

/// Splits a stream that arrives in pieces of any size into replies. It holds no more than one
/// reply within the output limit and the latest piece, whatever the stream announces.
class ReplyDecoder {
 public:
  ReplyDecoder(Framing framing, std::size_t output_limit)
      : framing_(framing), output_limit_(output_limit) {}

  void feed(BytesView bytes);

  /// Feeds without a copy: read into `room`, then `commit` the count.
  std::span<char> room(std::size_t size);
  void commit(std::size_t count) { end_ += count; }

  /// `id` is that of the oldest request without a reply.
  Decoded next(std::uint32_t id) {
    return framing_ == Framing::binary ? next_frame(id) : next_line(id);
  }

  /// What was fed and not yet decoded.
  BytesView pending() const { return {buffer_.data() + begin_, end_ - begin_}; }

 private:
  Decoded next_frame(std::uint32_t id) {
    const BytesView bytes = pending();
    if (bytes.size() < FrameHeader::size) return {};
    const FrameHeader header = FrameHeader::read(bytes);
    if (header.id != id || header.code > static_cast<std::uint32_t>(Status::crash) ||
        header.length > output_limit_) {
      return bad_frame(header, id);
    }
    if (bytes.size() - FrameHeader::size < header.length) return {};
    begin_ += FrameHeader::size + header.length;
    return {Decoded::Kind::reply,
            static_cast<Status>(header.code),
            {bytes.data() + FrameHeader::size, header.length}};
  }

  Decoded bad_frame(FrameHeader header, std::uint32_t id);
  Decoded next_line(std::uint32_t id);
  Decoded unfinished_line(std::uint32_t id);
  Decoded decode_line(std::string_view line, std::uint32_t id);
  Decoded violation(std::string reason);
  Decoded past_limit();

  Framing framing_;
  std::size_t output_limit_;
  Bytes buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t searched_ = 0;  ///< So many pending bytes are known to hold no line end.
  bool in_log_line_ = false;
  Bytes text_;
};

}  // namespace outvote
