#include "transports/process/spawn.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "core/model/error.h"
#include "transports/process/system.h"

namespace outvote {
namespace {

namespace fs = std::filesystem;

rlimit prepare_once() {
  // With SIGCHLD ignored, as a parent may leave it, exit statuses would be thrown away.
  struct sigaction action{};
  sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);

  rlimit original{};
  getrlimit(RLIMIT_NOFILE, &original);
  const rlimit raised{original.rlim_max, original.rlim_max};
  setrlimit(RLIMIT_NOFILE, &raised);
  return original;
}

const rlimit& original_descriptor_limit() {
  static const rlimit limit = prepare_once();
  return limit;
}

bool is_program(const fs::path& path) {
  std::error_code ignored;
  return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored);
}

std::string_view search_path(const ChildSpec& spec) {
  if (const auto own = spec.env.find("PATH"); own != spec.env.end()) return own->second;
  const char* inherited = std::getenv("PATH");
  return inherited != nullptr ? inherited : "/usr/local/bin:/usr/bin:/bin";
}

/// All that the child needs, made ready beforehand because it may not allocate.
struct Plan {
  const char* program;
  const char* folder;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::vector<int> descriptors;
  rlimit descriptor_limit;
  volatile int error = 0;  ///< Written by the child, which shares our memory until exec.
};

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<char*> environment_of(const ChildSpec& spec, std::vector<std::string>& storage) {
  for (const auto& [name, value] : spec.env) storage.push_back(fmt::format("{}={}", name, value));
  std::vector<char*> entries = null_terminated(storage);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    const auto overrides = [&](const auto& own) { return own.first == name; };
    if (std::ranges::none_of(spec.env, overrides)) entries.insert(entries.end() - 1, *entry);
  }
  return entries;
}

bool place_descriptors(std::vector<int>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  for (int& source : descriptors) {
    if (source < count) source = fcntl(source, F_DUPFD, count);
  }
  for (int target = 0; target < count; ++target) {
    if (dup2(descriptors[target], target) < 0) return false;
  }
  close_descriptors_from(count);
  return true;
}

void restore_signals() {
  struct sigaction by_default{};
  by_default.sa_handler = SIG_DFL;
  for (int number = 1; number < NSIG; ++number) sigaction(number, &by_default, nullptr);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

[[noreturn]] void become_program(Plan& plan, WatchedGroup& group) {
  setpgid(0, 0);
  group.watch(getpid());
  setrlimit(RLIMIT_NOFILE, &plan.descriptor_limit);
  // Crashes come by the thousand, and their core files would fill the disk.
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (place_descriptors(plan.descriptors) && (*plan.folder == '\0' || chdir(plan.folder) == 0)) {
    restore_signals();
    execve(plan.program, plan.arguments.data(), plan.environment.data());
  }
  plan.error = errno;
  _exit(127);
}

// posix_spawn is just as fast, but tells the id only after exec: a SIGKILL of the oracle in
// between would leave a process that the watchdog has never heard of.
[[gnu::noinline]] pid_t start(Plan& plan, WatchedGroup& group) {
  const pid_t id = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (id == 0) become_program(plan, group);
  return id;
}

std::string explain_exec_error(int error) {
  if (error == ENOENT) return "its interpreter is missing (check the #! line and its line end)";
  if (error == ENOEXEC) return "it is no program for this machine, and has no #! line";
  return std::generic_category().message(error);
}

}  // namespace

void prepare_for_children() {
  original_descriptor_limit();
}

fs::path find_program(const ChildSpec& spec) {
  if (spec.command.empty() || spec.command[0].empty()) throw Error("the command is empty");
  const std::string& name = spec.command[0];
  std::error_code ignored;
  if (!spec.folder.empty() && !fs::is_directory(spec.folder, ignored)) {
    throw Error(fmt::format("folder {} does not exist", spec.folder.string()));
  }
  fs::path local = fs::absolute(spec.folder / name);
  if (name.find('/') != std::string::npos) {
    if (is_program(local)) return local;
    const auto fault = fs::exists(local, ignored) ? "is not executable" : "does not exist";
    throw Error(fmt::format("program '{}' {}", local.lexically_normal().string(), fault));
  }
  for (std::string_view rest = search_path(spec); !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(rest.size(), entry.size() + 1));
    const fs::path candidate = spec.folder / entry / name;
    if (is_program(candidate)) return fs::absolute(candidate);
  }
  const std::string hint = is_program(local) ? fmt::format("; did you mean './{}'?", name) : "";
  throw Error(fmt::format("program '{}' is not on the PATH{}", name, hint));
}

pid_t spawn(const ChildSpec& spec, std::vector<int> descriptors, WatchedGroup& group) {
  const fs::path program = find_program(spec);
  std::vector<std::string> own_variables{group.mark()};
  Plan plan{program.c_str(),
            spec.folder.c_str(),
            null_terminated(spec.command),
            environment_of(spec, own_variables),
            std::move(descriptors),
            original_descriptor_limit()};

  // A handler of ours must not run in the child, on our memory.
  const BlockedSignals blocked;
  const pid_t id = start(plan, group);
  if (id < 0) throw_system_error("start a process");
  if (plan.error != 0) {
    group.forget();
    waitpid(id, nullptr, 0);
    throw Error(fmt::format("program '{}' cannot be executed: {}", spec.command[0],
                            explain_exec_error(plan.error)));
  }
  return id;
}

}  // namespace outvote
