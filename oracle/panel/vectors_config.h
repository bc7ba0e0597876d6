#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/inputs/config.h"
#include "oracle/panel/table.h"

namespace outvote {

/// How a value is taken from a test in a JSON file.
struct Pick {
  enum class Kind : std::uint8_t {
    pointer,  ///< `path` is a JSON Pointer.
    prefix,   ///< An object of the keys that start with `path`, without that.
    object,   ///< Of `items`, each under its `key`.
    list,     ///< Of `items`.
  };

  Kind kind = Kind::pointer;
  std::string path;
  std::vector<Pick> items;
  std::string key;
};

/// What a picked string stands for.
enum class StringsAs : std::uint8_t { text, hex, json };

/// Where test vectors are, and how they are laid out. What is empty is detected.
struct VectorsConfig {
  std::vector<std::filesystem::path> paths;  ///< They need not exist until they are used.
  std::filesystem::path listed_in;           ///< A file that names the only ones to read.
  std::vector<std::string> layouts;
  bool partial = false;  ///< Compare only the fields that the expected answer has.
  bool is_corpus = false;

  std::string input_suffix;
  std::string output_suffix;
  std::string refused_suffix;

  std::vector<std::string> accept;  ///< Patterns for file names, as the shell has them.
  std::vector<std::string> refuse;
  std::vector<std::string> either;

  std::optional<std::string> list;  ///< A JSON Pointer, whose steps may be `*` and `**`.
  std::optional<Pick> input;
  std::optional<Pick> expected;
  std::optional<Pick> any_of;
  std::vector<std::string> refused;  ///< Marks: "POINTER" or "POINTER == JSON".
  std::vector<std::string> may_refuse;
  std::vector<std::string> disabled;
  std::optional<std::vector<std::string>> omit;  ///< Keys that are neither input nor answer.
  StringsAs input_strings = StringsAs::text;
  StringsAs expected_strings = StringsAs::text;

  /// What all this was read from, and where its paths start.
  Table settings;
  std::filesystem::path folder;
  std::vector<PartConfig> parts;  ///< The panel's.
  /// Settings, in TOML, for the published suite of a preset that the panel uses. Empty for none.
  std::string_view suite;

  /// Whether any setting says how vectors are laid out.
  bool describes_layout() const;
  /// With `given` laid over its settings. Throws an Error that starts with a setting's origin.
  VectorsConfig with(const Table& given) const;
  /// With nothing said of the layout.
  VectorsConfig undescribed() const;
};

/// A key of `[vectors]` that describes a layout, and is a flag of `outvote test` too.
struct VectorsKey {
  enum class Takes : std::uint8_t { one, several, items, pick };

  std::string name;
  std::string value_name;
  std::string help;
  Takes takes = Takes::one;  ///< `items` may also be written as "a,b".
};
std::span<const VectorsKey> layout_keys();

}  // namespace outvote
