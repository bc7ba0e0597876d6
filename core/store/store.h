#pragma once

// core/store keeps runs in one SQLite file. It stores facts and no verdicts, so a run can be scored
// again under a new ruling or policy.
//
// Say 900 cases of a batch agree and 100 split the panel in one way. `add_tally` adds to two counts
// (runs.h), and the first case of each symptom is kept with its answers (examples.h). The counts by
// symptom, and the cases that wait for triage, are in queues.h, and the core that triage finds goes
// to cores.h. A commit makes all of it durable at once. Later, `load_record` (examples.h) reads it
// back for scoring.
// - database.h runs the statements of queries.sql by name.
// - schema.sql is format 1, and each upgrade_to_N.sql leads to the next.
// - guidance.h keeps what a resumed run needs to make the same cases.
// - reviews.h keeps replays and the answers to ruled inputs.
// - evidence.h keeps what a gate needs to know of single cases.
// - parts.h reads and writes whole runs, for merging shards.

#include <filesystem>
#include <memory>

#include "core/model/error.h"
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

/// A folder has no store, or one to which no run has been committed yet.
class NoRunError : public Error {
 public:
  using Error::Error;
};

}  // namespace outvote
