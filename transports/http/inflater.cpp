#include "transports/http/inflater.h"

#include <zlib.h>

#include <array>
#include <new>

namespace outvote::http {

Inflater::Inflater() : stream_(std::make_unique<z_stream>()) {
  constexpr int either_header = 32;
  if (inflateInit2(stream_.get(), either_header + MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() {
  inflateEnd(stream_.get());
}

bool Inflater::feed(BytesView piece, const std::function<bool(BytesView)>& take) {
  stream_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(piece.data()));
  stream_->avail_in = static_cast<uInt>(piece.size());
  std::array<char, 16384> block;
  while (true) {
    stream_->next_out = reinterpret_cast<Bytef*>(block.data());
    stream_->avail_out = block.size();
    const int result = inflate(stream_.get(), Z_NO_FLUSH);
    if (result == Z_BUF_ERROR) return true;  // It has given all that it can.
    if (result != Z_OK && result != Z_STREAM_END) return false;
    if (!take({block.data(), block.size() - stream_->avail_out})) return false;
    if (result == Z_STREAM_END) inflateReset(stream_.get());
  }
}

}  // namespace outvote::http
