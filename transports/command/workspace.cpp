#include "transports/command/workspace.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "core/model/case_parts.h"
#include "core/model/regex.h"
#include "transports/replace_all.h"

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

Workspace::Workspace(const std::string& suffix)
    : suffix_(suffix),
      input_(folder_.path() / ("input" + suffix)),
      output_(folder_.path() / "output") {}

void Workspace::apply_to(ChildSpec& spec) const {
  const std::vector<std::string> parts = parts_named_by(spec.command);
  for (std::string& argument : spec.command) {
    for (const std::string& part : parts) {
      replace_all(argument, "{input." + part + "}", file_of(part).native());
    }
    replace_all(argument, "{input}", input_.native());
    replace_all(argument, "{output}", output_.native());
  }
  // A compiler that is killed cannot remove its own temporary files.
  spec.env.try_emplace("TMPDIR", folder_.path().native());
}

std::filesystem::path Workspace::file_of(std::string_view part) const {
  return folder_.path() / ("input." + std::string(part) + suffix_);
}

void Workspace::write_input(BytesView input) const {
  write_plainly(input_, input);
  for (const auto& [name, text] : split_parts(input).value_or(CaseParts())) {
    write_plainly(file_of(name), text);
  }
}

void Workspace::hide_paths(std::string& text) const {
  replace_all(text, folder_.path().native() + "/", "");
  replace_all(text, folder_.path().native(), ".");
}

}  // namespace outvote
