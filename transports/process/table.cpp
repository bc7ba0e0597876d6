#include "transports/process/table.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <string_view>

namespace outvote {
namespace {

constexpr unsigned pf_exiting = 4;

template <typename Number>
Number number_in(std::string_view text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace

std::size_t read_process_file(pid_t id, const char* name, char* buffer, std::size_t size) {
  std::array<char, 64> path{};
  fmt::format_to_n(path.data(), path.size() - 1, "/proc/{}/{}", id, name);
  const int file = open(path.data(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  std::size_t filled = 0;
  for (ssize_t count = 0; (count = read(file, buffer + filled, size - filled)) > 0;)
    filled += count;
  close(file);
  return filled;
}

std::optional<ProcessEntry> find_process(pid_t id) {
  std::array<char, 1024> buffer{};
  std::string_view rest(buffer.data(), read_process_file(id, "stat", buffer.data(), buffer.size()));
  // The program's name, in brackets, may hold anything. Fields are counted from after it.
  const std::size_t name_end = rest.rfind(") ");
  if (name_end == std::string_view::npos) return std::nullopt;
  rest.remove_prefix(name_end + 2);
  std::array<std::string_view, 20> fields;
  for (std::string_view& field : fields) {
    field = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), field.size() + 1));
  }
  return ProcessEntry{.id = id,
                      .parent = number_in<pid_t>(fields[1]),
                      .group = number_in<pid_t>(fields[2]),
                      .running = fields[0] != "Z" && fields[0] != "X",
                      .exiting = (number_in<unsigned>(fields[6]) & pf_exiting) != 0,
                      .started = number_in<std::uint64_t>(fields[19])};
}

ProcessTable::ProcessTable() : folder_(open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

ProcessTable::~ProcessTable() {
  if (folder_ >= 0) close(folder_);
}

std::optional<ProcessEntry> ProcessTable::next() {
  while (const std::optional<pid_t> id = next_id()) {
    if (const auto process = find_process(*id)) return process;
  }
  return std::nullopt;
}

std::optional<pid_t> ProcessTable::next_id() {
  while (true) {
    if (at_ == end_) {
      const ssize_t count = getdents64(folder_, entries_.data(), entries_.size());
      if (count <= 0) return std::nullopt;
      at_ = 0;
      end_ = count;
    }
    const auto* entry = reinterpret_cast<const dirent64*>(entries_.data() + at_);
    at_ += entry->d_reclen;
    if (const auto id = number_in<pid_t>(entry->d_name); id > 0) return id;
  }
}

bool group_is_running(pid_t group) {
  ProcessTable table;
  while (const std::optional<ProcessEntry> process = table.next()) {
    if (process->group == group && process->running) return true;
  }
  return false;
}

}  // namespace outvote
