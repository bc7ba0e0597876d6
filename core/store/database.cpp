#include "core/store/database.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include <limits>
#include <stdexcept>
#include <system_error>

#include "core/model/error.h"

namespace outvote {
namespace embedded {
extern const std::string_view queries_sql;
}

namespace {

constexpr int busy_timeout_ms = 10'000;

/// SQLite takes a null pointer for NULL, even with a length of 0.
const char* never_null(std::string_view text) {
  return text.empty() ? "" : text.data();
}

/// SQLite says "database is locked" also where no lock can be had at all.
bool lacks_locks(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  struct flock first_byte{.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
  const bool lacks =
      fcntl(descriptor, F_SETLK, &first_byte) != 0 && errno != EAGAIN && errno != EACCES;
  close(descriptor);
  return lacks;
}

}  // namespace

Rows::~Rows() {
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
}

bool Rows::next() {
  column_ = 0;
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_.fail();
  return result == SQLITE_ROW;
}

Rows& Rows::one() {
  if (!next()) database_.fail_as_damaged("a row is missing");
  return *this;
}

Bytes Rows::bytes() {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement_, column_++));
  return size == 0 ? Bytes() : Bytes(data, size);
}

double Rows::real() {
  return sqlite3_column_double(statement_, column_++);
}

std::int64_t Rows::read_integer() {
  return sqlite3_column_int64(statement_, column_++);
}

bool Rows::skip_null() {
  if (sqlite3_column_type(statement_, column_) != SQLITE_NULL) return false;
  ++column_;
  return true;
}

void Database::Close::operator()(sqlite3* connection) const {
  sqlite3_close(connection);
}

void Database::Close::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Database::Database(std::filesystem::path file, bool writable) : file_(std::move(file)) {
  // A reader asks for write access too, which it needs to roll back what a killed run left half
  // done; SQLite does without on a read-only file. An absolute path is never taken for a URI.
  sqlite3* connection = nullptr;
  const int result =
      sqlite3_open_v2(std::filesystem::absolute(file_).c_str(), &connection,
                      SQLITE_OPEN_READWRITE | (writable ? SQLITE_OPEN_CREATE : 0), nullptr);
  connection_.reset(connection);
  if (result != SQLITE_OK) fail();
  sqlite3_busy_timeout(connection, busy_timeout_ms);
  execute_script(sql("configure"));
}

void Database::execute_script(std::string_view sql) {
  if (sqlite3_exec(connection_.get(), std::string(sql).c_str(), nullptr, nullptr, nullptr) != 0) {
    fail();
  }
}

void Database::wait_without_limit() {
  sqlite3_busy_timeout(connection_.get(), std::numeric_limits<int>::max());
}

void Database::detach_from_file() {
  statements_.clear();
  sqlite3* opened = nullptr;
  sqlite3_open(":memory:", &opened);
  std::unique_ptr<sqlite3, Close> copy(opened);
  sqlite3_backup* backup = sqlite3_backup_init(opened, "main", connection_.get(), "main");
  const bool copied = backup != nullptr && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
  sqlite3_backup_finish(backup);
  connection_ = std::move(copy);
  if (!copied) fail();
}

std::string_view Database::sql(std::string_view name) {
  const std::size_t start = embedded::queries_sql.find(fmt::format("-- name: {}\n", name));
  if (start == std::string_view::npos) throw std::logic_error(fmt::format("no query {}", name));
  const std::string_view rest = embedded::queries_sql.substr(start);
  return rest.substr(0, rest.find("\n-- name: "));
}

sqlite3_stmt* Database::prepare(std::string_view name) {
  if (!failure_.empty()) throw Error(failure_);
  if (const auto known = statements_.find(name); known != statements_.end()) {
    return known->second.get();
  }
  const std::string text(sql(name));
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), text.c_str(), -1, &statement, nullptr) != 0) fail();
  statements_[std::string(name)].reset(statement);
  return statement;
}

void Database::bind(sqlite3_stmt* statement, int position, std::string_view text) {
  if (sqlite3_bind_text64(statement, position, never_null(text), text.size(), SQLITE_TRANSIENT,
                          SQLITE_UTF8) != SQLITE_OK) {
    fail();
  }
}

void Database::bind(sqlite3_stmt* statement, int position, Blob blob) {
  if (sqlite3_bind_blob64(statement, position, never_null(blob.bytes), blob.bytes.size(),
                          SQLITE_TRANSIENT) != SQLITE_OK) {
    fail();
  }
}

void Database::bind(sqlite3_stmt* statement, int position, double value) {
  if (sqlite3_bind_double(statement, position, value) != SQLITE_OK) fail();
}

void Database::bind(sqlite3_stmt* statement, int position, std::nullopt_t /*null*/) {
  if (sqlite3_bind_null(statement, position) != SQLITE_OK) fail();
}

void Database::bind_integer(sqlite3_stmt* statement, int position, std::int64_t value) {
  if (sqlite3_bind_int64(statement, position, value) != SQLITE_OK) fail();
}

void Database::fail() const {
  const int code = sqlite3_errcode(connection_.get());
  std::string reason = sqlite3_errmsg(connection_.get());
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) fail_as_damaged(reason);
  const int system_code = sqlite3_system_errno(connection_.get());
  if (system_code != 0 && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN)) {
    reason = std::generic_category().message(system_code);
  }
  if ((code == SQLITE_BUSY || code == SQLITE_IOERR) && lacks_locks(file_)) {
    reason =
        "its file system has no file locks, without which it could be damaged. Give --out a folder "
        "on a local disk and copy that afterwards, or have the file system mounted with locks";
  }
  failure_ = fmt::format("cannot use the store {}: {}", file_.string(), reason);
  // SQLite tells a full disk, but reports a quota or a limit on file sizes as any failed write.
  if (code == SQLITE_FULL || sqlite3_extended_errcode(connection_.get()) == SQLITE_IOERR_WRITE) {
    if (code != SQLITE_FULL) failure_ += ", as at a full disk, a quota or a limit on file sizes";
    failure_ += ". Make room and try again; a run goes on from its last commit with --resume";
  }
  throw Error(failure_);
}

void Database::fail_as_damaged(std::string_view detail) const {
  failure_ = fmt::format(
      "the store {} is damaged ({}). It was left as it is: move it away, or choose another --out",
      file_.string(), detail);
  throw Error(failure_);
}

}  // namespace outvote
