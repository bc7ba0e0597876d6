#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

/// Takes a text piece by piece.
using Sink = std::function<void(BytesView piece)>;
/// Gives one.
using Producer = std::function<void(const Sink&)>;

Bytes gather(const Producer& produce);

// Each of these throws an Error that names the path and the system's reason.

/// The file's bytes, unaltered.
Bytes read_file(const std::filesystem::path& path);

/// A file that a person wrote, as UTF-8 with LF line ends. Takes UTF-8 with or without a
/// byte-order mark and UTF-16 with one, and LF, CRLF or CR.
std::string read_text_file(const std::filesystem::path& path);

/// As `read_text_file`, for bytes that have been read.
std::string decode_text(BytesView bytes, std::string_view origin);

/// Whether `decode_text` of the bytes would start with `mark`, which is ASCII.
bool opens_with(BytesView bytes, std::string_view mark);

/// Replaces the file in one step, so that a reader sees the old content or the new, and a failure
/// leaves the old. Creates missing folders.
void write_file(const std::filesystem::path& path, BytesView content);
/// Likewise, for content that need not fit in memory.
void write_file(const std::filesystem::path& path, const Producer& produce);

/// `hash_bytes` of the file's bytes, which need not fit in memory.
std::uint64_t hash_file(const std::filesystem::path& path);

/// `path` itself if it is no folder; else the files below it, sorted, without hidden ones. Links
/// are followed, and a folder that several paths lead to is read once.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& path);

}  // namespace outvote
