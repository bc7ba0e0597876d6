#pragma once

#include <filesystem>
#include <string>

#include "core/model/answer.h"
#include "transports/process/child.h"

namespace outvote {

/// Whether any argument holds `placeholder`.
bool mentions(const Arguments& arguments, std::string_view placeholder);

/// Each PART of an `{input.PART}`.
std::vector<std::string> parts_named_by(const Arguments& arguments);
/// Whether any argument names the file of the input, or of one of its parts.
bool names_input(const Arguments& arguments);

/// The temporary files of a command: `{input}`, `{input.PART}`, `{output}`, and whatever its
/// programs put in $TMPDIR. Of several inputs that are compiled together, each after the first has
/// a folder that is named by its index, so that their files have the same names.
class Workspace {
 public:
  explicit Workspace(std::string suffix) : suffix_(std::move(suffix)) {}

  /// Fills in the placeholders, and sets TMPDIR unless the user has. An argument that names an
  /// input is given once for each of `count`, from the index `first` on.
  void apply_to(ChildSpec& spec, std::size_t first = 0, std::size_t count = 1) const;

  /// Throws an Error if the disk refuses.
  void write_input(BytesView input, std::size_t index = 0) const;
  const std::filesystem::path& folder() const { return folder_.path(); }
  std::filesystem::path output() const { return folder() / "output"; }
  void clear() const { folder_.clear(); }

  /// The folder differs between instances, so a path in an answer is cut down to the file's name.
  void hide_paths(Answer& answer, std::size_t index = 0) const;

 private:
  std::filesystem::path folder_of(std::size_t index) const;
  /// With no `part`, that of the whole input.
  std::filesystem::path file_of(std::size_t index, const std::string& part = {}) const;

  TemporaryFolder folder_;
  std::string suffix_;
};

}  // namespace outvote
