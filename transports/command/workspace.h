#pragma once

#include <filesystem>
#include <string>

#include "transports/process/child.h"

namespace outvote {

/// Whether any argument holds `placeholder`.
bool mentions(const Arguments& arguments, std::string_view placeholder);

/// Each PART of an `{input.PART}`.
std::vector<std::string> parts_named_by(const Arguments& arguments);
/// Whether any argument names the file of the input, or of one of its parts.
bool names_input(const Arguments& arguments);

/// The temporary files of one instance of a command: `{input}`, `{input.PART}`, `{output}`, and
/// whatever its programs put in $TMPDIR.
class Workspace {
 public:
  explicit Workspace(const std::string& suffix);

  /// Fills in the placeholders, and sets TMPDIR unless the user has.
  void apply_to(ChildSpec& spec) const;

  /// Throws an Error if the disk refuses.
  void write_input(BytesView input) const;
  const std::filesystem::path& output() const { return output_; }
  void clear() const { folder_.clear(); }

  /// The folder differs between instances, so a path in an answer is cut down to the file's name.
  void hide_paths(std::string& text) const;

 private:
  std::filesystem::path file_of(std::string_view part) const;

  TemporaryFolder folder_;
  std::string suffix_;
  std::filesystem::path input_;
  std::filesystem::path output_;
};

}  // namespace outvote
