#pragma once

#include <functional>
#include <memory>

#include "core/model/bytes.h"

struct z_stream_s;

namespace outvote::http {

/// Undoes `gzip` or `deflate`, for a body that arrives in pieces.
///
/// A gzip body may hold several members (RFC 1952, section 2.2). Debian 12's httplib fails on the
/// second, and later releases drop it without a word.
class Inflater {
 public:
  Inflater();
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Gives `take` what `piece` stands for, a block at a time. False if `piece` is not in that
  /// coding, or as soon as `take` returns false.
  bool feed(BytesView piece, const std::function<bool(BytesView)>& take);

 private:
  std::unique_ptr<z_stream_s> stream_;
};

}  // namespace outvote::http
