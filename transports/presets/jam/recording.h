#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "core/model/answer.h"
#include "core/model/case.h"

namespace outvote::jam {

/// A session with a target, from a folder. That holds either a file per message of the fuzz
/// protocol, such as `00000002_fuzzer_import_block.bin`, or a trace (see trace.h).
struct Recording {
  Case subject;                                ///< Its Initialize and ImportBlock requests.
  std::vector<std::optional<Answer>> replies;  ///< By step; nothing where none was saved.
  /// By step, where the state is known: reads its listing, which may take megabytes.
  std::map<std::size_t, std::function<Bytes()>> states;
  std::vector<std::string> caveats;  ///< For whoever takes the replies to be right.
};

/// What reports call the step in that file: "1766241814/00000177.bin".
std::string origin_of(const std::filesystem::path& file);

/// The folders that hold recordings or traces. Removes the files of those folders from `files`.
std::vector<std::filesystem::path> take_recordings(std::vector<std::filesystem::path>& files);

/// Throws an Error that names the file at fault.
Recording read_recording(const std::filesystem::path& folder);

}  // namespace outvote::jam
