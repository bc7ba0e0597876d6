#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/model/bytes.h"

namespace outvote {

// Each of these throws an Error that names the path and the system's reason.

/// The file's bytes, unaltered.
Bytes read_file(const std::filesystem::path& path);

/// A file that a person wrote, as UTF-8 with LF line ends. Takes UTF-8 with or without a
/// byte-order mark and UTF-16 with one, and LF, CRLF or CR.
std::string read_text_file(const std::filesystem::path& path);

/// As `read_text_file`, for bytes that have been read.
std::string decode_text(BytesView bytes);

/// Replaces the file in one step, so that a reader sees the old content or the new, and a failure
/// leaves the old. Creates missing folders.
void write_file(const std::filesystem::path& path, BytesView content);

/// `path` itself if it is no folder; else the files below it, sorted, without hidden ones.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& path);

}  // namespace outvote
