#include "oracle/inputs/input_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "core/inputs/limits.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "oracle/panel/case_form.h"
#include "oracle/process/process.h"
#include "transports/presets/jam/recording.h"
#include "transports/process/descriptor.h"

namespace outvote {
namespace {

[[noreturn]] void fail_to_read(std::string_view name) {
  throw Error(fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

[[noreturn]] void fail_as_too_large(std::string_view name) {
  throw Error(
      fmt::format("{} is too large: an input may be at most {} MiB", name, largest_input >> 20));
}

Bytes read_input(int descriptor, std::string_view name) {
  Bytes bytes;
  std::array<char, 65536> block;
  while (const ssize_t size = read(descriptor, block.data(), block.size())) {
    stop_if_interrupted();
    if (size > 0) {
      bytes.append(block.data(), size);
      if (bytes.size() > largest_input) fail_as_too_large(name);
    } else if (errno != EINTR) {
      fail_to_read(name);
    }
  }
  return bytes;
}

/// It may be a device or a pipe, whose size shows only as it is read.
Bytes read_input_file(const std::string& name) {
  std::error_code no_size;
  if (std::filesystem::file_size(name, no_size) > largest_input && !no_size)
    fail_as_too_large(name);
  const Descriptor file(open(name.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_to_read(name);
  return read_input(file.get(), name);
}

}  // namespace

std::vector<std::string> inputs_at(const std::filesystem::path& path) {
  std::vector<std::filesystem::path> files = list_files(path);
  std::vector<std::string> names;
  if (!files.empty() && files.front() != path) {
    for (const std::filesystem::path& folder : jam::take_recordings(files)) names.push_back(folder);
  }
  names.insert(names.end(), files.begin(), files.end());
  return names;
}

std::vector<std::string> expand_inputs(const std::vector<std::string>& arguments) {
  std::vector<std::string> names;
  for (const std::string& argument : arguments) {
    if (argument == "-") {
      names.push_back(argument);
      continue;
    }
    for (std::string& name : inputs_at(argument)) names.push_back(std::move(name));
  }
  if (names.empty() && !arguments.empty()) {
    throw Error(fmt::format("there is no file in {}", arguments.front()));
  }
  return names;
}

Case read_case(const std::string& name, const InputsConfig& inputs) {
  if (std::error_code ignored; name != "-" && std::filesystem::is_directory(name, ignored)) {
    return jam::read_recording(name).subject;
  }
  Bytes content = name == "-" ? read_input(STDIN_FILENO, "standard input") : read_input_file(name);
  return with_parts_of(inputs.parts, Case::parse(std::move(content), name), name);
}

}  // namespace outvote
