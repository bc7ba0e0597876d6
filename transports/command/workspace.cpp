#include "transports/command/workspace.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/model/bytes.h"
#include "core/model/case_parts.h"
#include "core/model/regex.h"

namespace outvote {
namespace {

std::vector<BytesView> parts_named_in(const std::string& argument) {
  static const Regex placeholder(R"(\{input\.(\w+)\})");
  return placeholder.extract_all(argument);
}

void write_plainly(const std::filesystem::path& path, BytesView bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file) throw_system_error("create " + path.native());
  while (!bytes.empty()) {
    const ssize_t count = write(file.get(), bytes.data(), bytes.size());
    if (count < 0) throw_system_error("write " + path.native());
    bytes.remove_prefix(count);
  }
}

}  // namespace

bool mentions(const Arguments& arguments, std::string_view placeholder) {
  return std::ranges::any_of(arguments, [&](const std::string& argument) {
    return argument.find(placeholder) != std::string::npos;
  });
}

bool names_input(const Arguments& arguments) {
  return mentions(arguments, "{input}") || !parts_named_by(arguments).empty();
}

std::vector<std::string> parts_named_by(const Arguments& arguments) {
  std::vector<std::string> names;
  for (const std::string& argument : arguments) {
    for (const BytesView name : parts_named_in(argument)) names.emplace_back(name);
  }
  return names;
}

void Workspace::apply_to(ChildSpec& spec, std::size_t first, std::size_t count) const {
  for (const std::string& given : std::exchange(spec.command, {})) {
    const std::size_t end = first + (names_input({given}) ? count : 1);
    for (std::size_t index = first; index < end; ++index) {
      std::string& argument = spec.command.emplace_back(given);
      for (const std::string& part : parts_named_by({given}))
        replace_all(argument, "{input." + part + "}", file_of(index, part).native());
      replace_all(argument, "{input}", file_of(index).native());
      replace_all(argument, "{output}", output().native());
    }
  }
  // A compiler that is killed cannot remove its own temporary files.
  spec.env.try_emplace("TMPDIR", folder().native());
}

std::filesystem::path Workspace::folder_of(std::size_t index) const {
  return index == 0 ? folder() : folder() / std::to_string(index);
}

std::filesystem::path Workspace::file_of(std::size_t index, const std::string& part) const {
  return folder_of(index) / ((part.empty() ? "input" : "input." + part) + suffix_);
}

void Workspace::write_input(BytesView input, std::size_t index) const {
  std::error_code ignored;  // Writing the file fails too, and says why.
  if (index > 0) std::filesystem::create_directory(folder_of(index), ignored);
  write_plainly(file_of(index), input);
  for (const auto& [name, text] : split_parts(input).value_or(CaseParts())) {
    write_plainly(file_of(index, name), text);
  }
}

void Workspace::hide_paths(Answer& answer, std::size_t index) const {
  for (std::string* text : {&answer.value, &answer.log}) {
    replace_all(*text, folder_of(index).native() + "/", "");
    replace_all(*text, folder().native() + "/", "");
    replace_all(*text, folder().native(), ".");
  }
}

}  // namespace outvote
