#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/model/error.h"

namespace outvote {

class Table;

/// One value of a TOML file, which knows its key and where it stands. A plain value: it may be
/// copied and outlives the file's parse. Every getter throws "FILE:LINE: cause" for another type.
struct Setting {
  enum class Type : std::uint8_t { string, integer, real, boolean, date, list, table };

  std::string key;     ///< An item of a list has the list's.
  std::string origin;  ///< "FILE:LINE".
  Type type = Type::table;
  std::string text;               ///< A scalar's value, spelled out.
  std::vector<Setting> children;  ///< In the order of the file.

  const std::string& string() const;
  /// A string that is not empty and holds no control character.
  const std::string& label() const;
  bool boolean() const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  std::chrono::nanoseconds duration() const;
  /// A count of bytes, or a string such as "16MiB".
  std::size_t size() const;
  /// A program and its arguments.
  std::vector<std::string> command() const;
  /// Of a file or folder that exists; if relative, it starts at `folder`.
  std::filesystem::path existing_path(const std::filesystem::path& folder) const;
  /// As `existing_path`, but no folder.
  std::filesystem::path existing_file(const std::filesystem::path& folder) const;
  Table table() const;
  /// A list's items. Any other value counts as a list of one.
  std::vector<Setting> items() const;

  /// The value that goes with the word given.
  template <typename Value>
  Value choice(const std::vector<std::pair<std::string, Value>>& options) const {
    std::vector<std::string> words;
    for (const auto& [word, value] : options) {
      if (word == string()) return value;
      words.push_back(word);
    }
    fail_choice(words);
  }

  /// Runs `action`, and puts this setting's place and key before any Error that it throws.
  template <typename Action>
  auto check(Action action) const {
    try {
      return action();
    } catch (const Error& error) {
      fail(key + ": " + error.what());
    }
  }

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void expect(Type wanted, std::string_view description) const;
  [[noreturn]] void fail_choice(const std::vector<std::string>& words) const;
};

/// The settings of one TOML table. Pointers to them last until the table changes or goes.
class Table {
 public:
  Table() = default;
  explicit Table(Setting table) : self_(std::move(table)) {}

  /// A whole file, however it was saved. Throws an Error if it cannot be read or is not TOML.
  static Table read(const std::filesystem::path& file);

  /// As `read`, for a text that is said to come from `origin`.
  static Table parse(std::string_view text, const std::string& origin);

  /// Throws for the first other key, and names the nearest. `where` ends the sentence "unknown key
  /// ... in", as "[inputs]" does. Call it before the getters: a typo explains a missing key.
  void allow_only(const std::vector<std::string>& keys, std::string_view where) const;

  /// Null if it is not given.
  const Setting* find(std::string_view key) const;
  const Setting& require(std::string_view key) const;
  /// An empty table if it is not given.
  Table section(std::string_view key) const;
  /// No items if it is not given.
  std::vector<Setting> items(std::string_view key) const;
  /// Those items, each as a label.
  std::vector<std::string> labels(std::string_view key) const;
  const std::vector<Setting>& settings() const { return self_.children; }

  /// Adds `setting`, in place of one with the same key.
  void set(Setting setting);

  const std::string& origin() const { return self_.origin; }
  [[noreturn]] void fail(std::string_view cause) const { self_.fail(cause); }

 private:
  Setting self_;
};

}  // namespace outvote
