#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>

#include "core/model/bytes.h"

struct sqlite3;
struct sqlite3_stmt;

namespace outvote {

/// Marks a parameter as bytes; a plain string is bound as text.
struct Blob {
  BytesView bytes;
};

class Database;

/// A statement that is being run. Columns are read in order, left to right.
class Rows {
 public:
  Rows(const Database& database, sqlite3_stmt* statement)
      : database_(database), statement_(statement) {}
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  /// Moves to the next row; false if there is none.
  bool next();
  /// Moves to a row that a sound store must have.
  Rows& one();

  Bytes bytes();
  double real();
  template <typename Integer = std::int64_t>
  Integer integer() {
    return static_cast<Integer>(read_integer());
  }
  /// Passes over the column if it is null.
  bool skip_null();

 private:
  std::int64_t read_integer();

  const Database& database_;
  sqlite3_stmt* statement_;
  int column_ = 0;
};

/// A connection to SQLite that runs the statements of queries.sql by name. Every failure is an
/// Error that names the file. Used by one thread at a time.
class Database {
 public:
  Database(std::filesystem::path file, bool writable);

  /// A statement cannot be run again while its Rows live.
  template <typename... Parameters>
  Rows query(std::string_view name, const Parameters&... parameters) {
    sqlite3_stmt* statement = prepare(name);
    [[maybe_unused]] int position = 0;
    (bind(statement, ++position, parameters), ...);
    return {*this, statement};
  }

  template <typename... Parameters>
  void execute(std::string_view name, const Parameters&... parameters) {
    query(name, parameters...).next();
  }

  /// Runs any number of statements that take no parameters.
  void execute_script(std::string_view sql);
  /// The text under `name` in queries.sql.
  static std::string_view sql(std::string_view name);

  /// From here on it waits for another connection's lock however long that is held.
  void wait_without_limit();

  /// From here on it works on a copy in memory, and leaves the file alone.
  void detach_from_file();

  const std::filesystem::path& file() const { return file_; }

  /// Throws for SQLite's latest failure. SQLite may have undone part of a transaction by then, so
  /// every later statement, a commit above all, is refused with the same message.
  [[noreturn]] void fail() const;
  [[noreturn]] void fail_as_damaged(std::string_view detail) const;

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepare(std::string_view name);

  void bind(sqlite3_stmt* statement, int position, std::string_view text);
  void bind(sqlite3_stmt* statement, int position, Blob blob);
  void bind(sqlite3_stmt* statement, int position, double value);
  void bind(sqlite3_stmt* statement, int position, std::nullopt_t null);
  void bind_integer(sqlite3_stmt* statement, int position, std::int64_t value);

  template <typename Integer>
    requires std::integral<Integer> || std::is_enum_v<Integer>
  void bind(sqlite3_stmt* statement, int position, Integer value) {
    bind_integer(statement, position, static_cast<std::int64_t>(value));
  }

  template <typename Value>
  void bind(sqlite3_stmt* statement, int position, const std::optional<Value>& value) {
    value ? bind(statement, position, *value) : bind(statement, position, std::nullopt);
  }

  std::filesystem::path file_;
  mutable std::string failure_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, Close>, std::less<>> statements_;
};

}  // namespace outvote
