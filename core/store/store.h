#pragma once

#include <filesystem>
#include <memory>

#include "core/store/database.h"

namespace outvote {

/// The file outvote.db in an output folder. The headers beside this one read and write its tables.
///
/// A writer has the folder to itself, and its changes are one transaction until it commits: a
/// kill at any moment leaves the store as it was at the last commit. Used by one thread at a time.
class Store {
 public:
  enum class Access : std::uint8_t {
    read,    ///< The store must exist. May be used beside a writer.
    update,  ///< The store must exist.
    create,  ///< Creates the folder and the store if they are missing.
  };

  /// Throws an Error if the store is missing, damaged, foreign or of a later format, or if another
  /// writer has the folder. It changes nothing in those cases. A writer upgrades a store of an
  /// earlier format, and a reader upgrades a copy in memory.
  Store(const std::filesystem::path& folder, Access access);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  /// Drops what has not been committed.
  ~Store();

  /// For reading.
  Database& read() { return database_; }
  /// For writing; opens a transaction if none is open.
  Database& write();
  void commit();

 private:
  class FolderLock;

  static std::unique_ptr<FolderLock> claim(const std::filesystem::path& folder, Access access);
  void check_format(Access access);
  void upgrade(std::int64_t version);

  std::unique_ptr<FolderLock> lock_;
  Database database_;
  bool in_transaction_ = false;
};

}  // namespace outvote
