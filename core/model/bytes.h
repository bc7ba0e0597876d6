#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace outvote {

/// Arbitrary bytes, which may hold NULs and need not be UTF-8.
using Bytes = std::string;
using BytesView = std::string_view;

/// The stretches between separators, without the empty ones.
std::vector<BytesView> pieces_of(BytesView text, char separator);

/// Removes from `text` all up to the first `separator`, and that too, and returns what preceded it.
BytesView take_until(BytesView& text, char separator);

/// Without those characters at either end.
BytesView trim(BytesView text, BytesView blanks = " \t\r\n");

/// `from` must not be empty. What is put in is not searched again.
void replace_all(Bytes& text, BytesView from, BytesView to);

/// Lower-case hex, two digits a byte.
std::string to_hex(BytesView bytes);
void append_hex(std::string& out, BytesView bytes);

/// Takes either case. Nothing if the length is odd or a character is no hex digit.
std::optional<Bytes> from_hex(std::string_view hex);

/// As `from_hex`, but appends to `out`, which is left as it was on failure.
bool append_from_hex(Bytes& out, std::string_view hex);

/// RFC 4648, with padding.
void append_base64(std::string& out, BytesView bytes);

/// XXH3: the same on every machine and in every release, so it may be stored.
std::uint64_t hash_bytes(BytesView bytes, std::uint64_t seed = 0);

struct CodePoint {
  char32_t value;
  std::size_t size;  ///< In bytes.
};

/// The character that `text` starts with. Nothing if it is empty or starts with invalid UTF-8,
/// which includes overlong forms and surrogates.
std::optional<CodePoint> decode_utf8(BytesView text);

/// Surrogates are encoded like any other value, which gives invalid UTF-8.
void append_utf8(Bytes& out, char32_t code_point);

bool is_utf8(BytesView text);

}  // namespace outvote
