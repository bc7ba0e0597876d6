#include "core/store/store.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "core/model/error.h"
#include "core/store/upgrade_to_5.h"

namespace outvote {
namespace fs = std::filesystem;
namespace embedded {
extern const std::string_view schema_sql;
extern const std::string_view upgrade_to_2_sql;
extern const std::string_view upgrade_to_3_sql;
extern const std::string_view upgrade_to_4_sql;
extern const std::string_view upgrade_to_5_sql;
}  // namespace embedded

namespace {

/// It stands in the statement stamp_format too.
constexpr std::int64_t application_id = 0x4f566f74;
constexpr std::int64_t format_version = 5;

constexpr std::string_view file_name = "outvote.db";

[[noreturn]] void fail_as_missing(const fs::path& folder) {
  throw NoRunError(fmt::format(
      "no run is stored in {}; start one with 'outvote run', or give --out", folder.string()));
}

}  // namespace

/// The kernel releases it when the process ends, however that comes about.
class Store::FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : descriptor_(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) {
      throw Error(fmt::format("cannot write in {}: {}", folder.string(),
                              std::generic_category().message(errno)));
    }
    // Some network file systems lack this kind of lock, and yet have those that SQLite needs.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(descriptor_);
      throw Error(fmt::format("{} is in use by another outvote; wait for it, or give another --out",
                              folder.string()));
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

std::unique_ptr<Store::FolderLock> Store::claim(const fs::path& folder, Access access) {
  std::error_code error;
  if (access == Access::create) {
    fs::create_directories(folder, error);
    if (error) throw Error(fmt::format("cannot create {}: {}", folder.string(), error.message()));
  } else if (!fs::exists(folder / file_name, error)) {
    fail_as_missing(folder);
  }
  return access == Access::read ? nullptr : std::make_unique<FolderLock>(folder);
}

Store::Store(const fs::path& folder, Access access)
    : lock_(claim(folder, access)), database_(folder / file_name, access == Access::create) {
  check_format(access);
  if (access != Access::create && !database_.query("run_ids").next()) fail_as_missing(folder);
}

Store::~Store() = default;

void Store::check_format(Access access) {
  std::int64_t application = 0;
  std::int64_t version = 0;
  bool empty = false;
  {
    Rows row = database_.query("format");
    application = row.one().integer();
    version = row.integer();
    empty = row.integer() == 0 && application == 0 && version == 0;
  }
  // That read shows that the file system has locks, so a commit can be kept waiting only by a
  // reader.
  if (access != Access::read) database_.wait_without_limit();
  const std::string file = database_.file().string();
  if (empty) {
    if (access != Access::create) fail_as_missing(database_.file().parent_path());
    write().execute_script(embedded::schema_sql);
    write().execute_script(Database::sql("stamp_format"));
    return upgrade(1);
  }
  if (application != application_id) {
    throw Error(fmt::format("{} is a database, but not a store of outvote's", file));
  }
  if (version > format_version) {
    throw Error(
        fmt::format("the store {} has format version {}, which is newer than this outvote's {}; "
                    "upgrade outvote, or choose another --out",
                    file, version, format_version));
  }
  if (const Bytes result = database_.query("quick_check").one().bytes(); result != "ok") {
    database_.fail_as_damaged(result.substr(result.rfind('\n') + 1));
  }
  if (version == format_version) return;
  if (access == Access::read) database_.detach_from_file();
  upgrade(version);
}

void Store::upgrade(std::int64_t version) {
  if (version < 2) write().execute_script(embedded::upgrade_to_2_sql);
  if (version < 3) write().execute_script(embedded::upgrade_to_3_sql);
  if (version < 4) write().execute_script(embedded::upgrade_to_4_sql);
  write().execute_script(embedded::upgrade_to_5_sql);
  convert_to_symptoms(*this);
  commit();
}

Database& Store::write() {
  if (!in_transaction_) database_.execute("begin");
  in_transaction_ = true;
  return database_;
}

void Store::commit() {
  if (in_transaction_) database_.execute("commit");
  in_transaction_ = false;
}

}  // namespace outvote
