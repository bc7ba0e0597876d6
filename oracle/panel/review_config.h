#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace outvote {

/// Where test vectors are, and how they are laid out. What is empty is detected.
struct VectorsConfig {
  std::vector<std::filesystem::path> paths;  ///< They need not exist until they are used.
  std::string layout;

  std::string input_suffix;
  std::string output_suffix;

  /// A pick is a JSON Pointer, or a key prefix followed by `*`.
  std::optional<std::string> input;
  std::optional<std::string> expected;
  std::optional<std::vector<std::string>> omit;  ///< Keys that are no part of the input.
  std::string strings;  ///< What a picked string stands for: "text", "hex" or "json".

  std::vector<std::string> accept;  ///< Patterns for file names, as the shell has them.
  std::vector<std::string> refuse;
  std::vector<std::string> either;

  bool partial = false;  ///< Compare only the fields that the expected answer has.
};

/// Each throws an Error that says what is wrong with its argument.
void check_pick(const std::string& pick);
void check_strings(const std::string& word);

/// A panel's own form for the reproducer in each finding's folder.
struct ReproducerConfig {
  std::filesystem::path template_file;  ///< Absolute. Empty for the default.
  std::string file_name;
};

}  // namespace outvote
