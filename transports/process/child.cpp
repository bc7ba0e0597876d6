#include "transports/process/child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "core/model/bytes.h"
#include "transports/failures.h"
#include "transports/process/spawn.h"
#include "transports/process/table.h"
#include "transports/waiting.h"

namespace outvote {
namespace {

constexpr auto grace = std::chrono::milliseconds(20);

/// Opens a pipe, keeps our end in `reader` and returns the child's.
Descriptor pipe_into(Descriptor& reader) {
  Pipe pipe = Pipe::open();
  pipe.reader.set_nonblocking();
  reader = std::move(pipe.reader);
  return std::move(pipe.writer);
}

Descriptor pipe_from(Descriptor& writer) {
  Pipe pipe = Pipe::open();
  pipe.writer.set_nonblocking();
  writer = std::move(pipe.writer);
  return std::move(pipe.reader);
}

Descriptor empty_input() {
  Descriptor null(open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (!null) throw_system_error("open /dev/null");
  return null;
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::multimap<pid_t, pid_t> children;
  ProcessTable table;
  while (const auto process = table.next()) children.emplace(process->parent, process->id);
  std::vector<pid_t> found{ancestor};
  for (std::size_t next = 0; next < found.size(); ++next) {
    while (const auto child = children.extract(found[next])) found.push_back(child.mapped());
  }
  return {found.begin() + 1, found.end()};
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

}  // namespace

void ChildSpec::fill_in(std::string_view placeholder, std::string_view value) {
  for (std::string& argument : command) replace_all(argument, placeholder, value);
  for (auto& [name, text] : env) replace_all(text, placeholder, value);
}

Exit Exit::of_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? Exit{.signal = WTERMSIG(wait_status)}
                                  : Exit{WEXITSTATUS(wait_status)};
}

std::string Exit::describe() const {
  if (passed_limit > 0) return memory_limit_reason(passed_limit);
  if (signal != 0) return "killed by " + signal_name(signal);
  std::string words = fmt::format("exited with status {}", code);
  if (passes_on_signal()) return words + ", which a shell gives for " + signal_name(code - 128);
  return words;
}

Child::Child(const ChildSpec& spec)
    : group_(std::chrono::ceil<std::chrono::milliseconds>(spec.stop_time)),
      stop_time_(spec.stop_time),
      memory_limit_(spec.memory_limit) {
  prepare_for_children();
  Descriptor to_log;
  if (!spec.pipe_output || !spec.pipe_errors) {
    Pipe pipe = Pipe::open();
    log_.emplace(std::move(pipe.reader));
    to_log = std::move(pipe.writer);
  }
  const Descriptor in = spec.pipe_input ? pipe_from(input_) : empty_input();
  const Descriptor out = spec.pipe_output ? pipe_into(output_) : Descriptor();
  const Descriptor err = spec.pipe_errors ? pipe_into(errors_) : Descriptor();

  std::vector<int> given = {in.get(), (out ? out : to_log).get(), (err ? err : to_log).get()};
  given.insert(given.end(), spec.shared.begin(), spec.shared.end());
  id_ = spawn(spec, std::move(given), group_);
  exit_notice_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
  if (memory_limit_ > 0) memory_watch_.emplace(id_, memory_limit_, passed_limit_);
}

Child::~Child() {
  if (input_) {
    input_.close();
    wait(grace);
  }
  kill();
}

std::optional<Exit> Child::wait(Duration limit) {
  const Clock::time_point start = Clock::now();
  for (check_exit(); !exit_; check_exit()) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(limit - (Clock::now() - start));
    if (left.count() <= 0) break;
    const std::int64_t longest_ms = exit_notice_ ? 1000 : 1;
    pollfd notice{.fd = exit_notice_.get(), .events = POLLIN};
    poll(&notice, 1, static_cast<int>(std::min<std::int64_t>(left.count(), longest_ms)));
  }
  return exit_;
}

void Child::kill() {
  if (reaped_) return;
  if (stop_time_ > Duration::zero()) ask_to_stop();
  // The watchdog goes by the environment, which a descendant may have cleared.
  const std::vector<pid_t> descendants = wait() ? std::vector<pid_t>() : descendants_of(id_);
  ::kill(-id_, SIGKILL);
  for (const pid_t descendant : descendants) ::kill(descendant, SIGKILL);
  ::kill(id_, SIGKILL);  // It may have left its group.
  group_.forget();
  memory_watch_.reset();
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  reaped_ = true;
  note_exit(Exit::of_status(status));
}

void Child::ask_to_stop() {
  // To the whole group, and the whole group is awaited: a wrapper script ends before its server.
  ::kill(-id_, SIGTERM);
  const Clock::time_point end = Clock::now() + stop_time_;
  wait(stop_time_);
  while (Clock::now() < end && group_is_running(id_)) std::this_thread::sleep_for(grace);
}

void Child::note_exit(Exit exit) {
  if (exit.signal == SIGKILL && passed_limit_) exit.passed_limit = memory_limit_;
  exit_ = exit;
}

void Child::check_exit() {
  if (exit_) return;
  // It stays a zombie until `kill`, so that no stranger can take the id of its group.
  siginfo_t info{};
  if (waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) return;
  note_exit(info.si_code == CLD_EXITED ? Exit{info.si_status} : Exit{.signal = info.si_status});
}

}  // namespace outvote
