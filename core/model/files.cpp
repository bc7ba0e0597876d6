#include "core/model/files.h"

#include <fmt/core.h>
#include <iconv.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <deque>
#include <memory>
#include <set>

#include "core/model/error.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_text_file = std::size_t{256} << 20;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() {
  return {errno, std::generic_category()};
}

[[noreturn]] void fail(std::string_view action, const fs::path& path, std::error_code reason) {
  throw Error(fmt::format("cannot {} {}: {}", action, path.string(), reason.message()));
}

/// By iconv, which takes the byte order from the mark, and drops that.
std::string from_utf16(BytesView bytes, std::string_view origin) {
  iconv_t opened = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(opened) == -1) fail("decode", origin, last_error());
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
  std::string text(2 * bytes.size(), '\0');
  Bytes source(bytes);
  char* in = source.data();
  char* out = text.data();
  std::size_t in_left = source.size();
  std::size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  if (in_left > 0)
    throw Error(fmt::format("{}: its UTF-16 is broken at byte {}", origin, bytes.size() - in_left));
  return text;
}

/// Ends soon after `enough` bytes.
void read_pieces(const fs::path& path, const Sink& sink, std::size_t enough = Bytes::npos) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail("read", path, last_error());
  std::array<char, 65536> block;
  for (std::size_t read = 0; read <= enough;) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
    if (size == 0) break;
    sink({block.data(), size});
    read += size;
  }
  if (std::ferror(file.get()) != 0) fail("read", path, last_error());
}

Bytes read_start(const fs::path& path, std::size_t enough) {
  return gather([&](const Sink& sink) { read_pieces(path, sink, enough); });
}

}  // namespace

Bytes read_file(const fs::path& path) {
  return read_start(path, Bytes::npos);
}

std::string read_text_file(const fs::path& path) {
  const Bytes bytes = read_start(path, largest_text_file);
  if (bytes.size() > largest_text_file) {
    throw Error(fmt::format("{} is too large: a text file may be at most {} MiB", path.string(),
                            largest_text_file >> 20));
  }
  return decode_text(bytes, path.string());
}

std::string decode_text(BytesView bytes, std::string_view origin) {
  std::string text = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")
                         ? from_utf16(bytes, origin)
                         : std::string(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
  replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

bool opens_with(BytesView bytes, std::string_view mark) {
  try {
    return decode_text(bytes.substr(0, 2 + 2 * mark.size()), "").starts_with(mark);
  } catch (const Error&) {
    return false;
  }
}

void write_file(const fs::path& path, BytesView content) {
  write_file(path, [&](const Sink& sink) { sink(content); });
}

void write_file(const fs::path& path, const Producer& produce) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) fail("create", path.parent_path(), error);

  // Renaming over a device or a pipe, such as /dev/stdout, would replace it.
  const bool in_place = fs::is_other(fs::status(path, error));
  const fs::path draft = in_place ? path : path.parent_path() / fmt::format(".draft{}", gettid());
  File file(std::fopen(draft.c_str(), "wbe"));
  if (!file) fail("write", path, last_error());
  const auto require = [&](bool done) {
    if (!done) fail("write", path, last_error());
  };
  try {
    produce([&](BytesView piece) {
      require(piece.empty() || std::fwrite(piece.data(), piece.size(), 1, file.get()) == 1);
    });
    require(std::fclose(file.release()) == 0);
    require(in_place || std::rename(draft.c_str(), path.c_str()) == 0);
  } catch (...) {
    if (!in_place) fs::remove(draft, error);
    throw;
  }
}

std::uint64_t hash_file(const fs::path& path) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_64bits_reset(state.get());
  read_pieces(
      path, [&](BytesView piece) { XXH3_64bits_update(state.get(), piece.data(), piece.size()); });
  return XXH3_64bits_digest(state.get());
}

Bytes gather(const Producer& produce) {
  Bytes text;
  produce([&](BytesView piece) { text += piece; });
  return text;
}

std::vector<fs::path> list_files(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) fail("read", path, error);
  if (!fs::is_directory(status)) return {path};

  // Links wait until all other folders are read, so that a file goes by its own path if it can.
  std::vector<fs::path> files;
  std::deque<fs::path> folders{path};
  std::set<fs::path> seen;
  while (!folders.empty()) {
    const fs::path folder = std::move(folders.front());
    folders.pop_front();
    const fs::path real = fs::canonical(folder, error);
    if (error) fail("list", folder, error);
    if (!seen.insert(real).second) continue;
    const fs::directory_iterator listing(folder, error);
    if (error) fail("list", folder, error);
    for (const fs::directory_entry& entry : std::set(fs::begin(listing), fs::end(listing))) {
      std::error_code ignored;
      if (entry.path().filename().string().starts_with('.')) continue;
      if (entry.is_regular_file(ignored)) files.push_back(entry.path());
      if (!entry.is_directory(ignored)) continue;
      folders.insert(entry.is_symlink(ignored) ? folders.end() : folders.begin(), entry.path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace outvote
