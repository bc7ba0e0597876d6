#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transports/config.h"
#include "transports/process/descriptor.h"
#include "transports/process/log.h"
#include "transports/process/memory_watch.h"
#include "transports/process/watchdog.h"

// This folder starts processes and sees that none outlives the oracle. Read this file first.
//
//   Child child({.command = {"sh", "-c", "echo bye; kill -SEGV $$"}});
//   child.wait(1s)->describe();  // "killed by SIGSEGV"
//   child.log().tail();          // "bye\n"
//
// server_process.h adds what a process that listens needs. watchdog.h cleans up if the oracle
// itself is killed, and memory_watch.h enforces `memory_limit`.

namespace outvote {

/// How long a process that is dying may take from closing its pipes or sockets to a visible exit.
constexpr Duration time_to_exit = std::chrono::seconds(1);

struct ChildSpec {
  Arguments command;
  std::filesystem::path folder;            ///< Where it starts. Empty for the current folder.
  std::map<std::string, std::string> env;  ///< Added to the oracle's own environment.
  bool pipe_input = false;                 ///< Else it reads /dev/null.
  bool pipe_output = false;                ///< Else it goes to the log.
  bool pipe_errors = false;                ///< Else it goes to the log.
  std::vector<int> shared;                 ///< Descriptors that it gets as 3, 4 and so on.
  std::size_t memory_limit = 0;            ///< For each process of its group; 0 for none.
  Duration stop_time{};  ///< If set, it gets SIGTERM and so long to end before it is killed.

  /// With the folder, the environment and the memory limit of `config`, and no pipes.
  static ChildSpec of(Arguments command, const TransportConfig& config) {
    return {.command = std::move(command),
            .folder = config.folder,
            .env = config.env,
            .memory_limit = config.memory_limit};
  }

  /// For a `start` command, which may have more to stop than itself, as `docker run` has.
  ChildSpec as_server() && {
    stop_time = std::chrono::seconds(2);
    return std::move(*this);
  }

  /// Replaces `placeholder`, such as "{port}", in the arguments and the environment's values.
  void fill_in(std::string_view placeholder, std::string_view value);

  ChildSpec with_pipes(bool input, bool output, bool errors = false) && {
    pipe_input = input;
    pipe_output = output;
    pipe_errors = errors;
    return std::move(*this);
  }
};

/// How a process ended.
struct Exit {
  int code = 0;
  int signal = 0;                ///< 0 if it exited by itself.
  std::size_t passed_limit = 0;  ///< The memory limit, if it was killed for passing that.

  static Exit of_status(int wait_status);

  /// Whether the code is a shell's 128 + N for a program that signal N has killed.
  bool passes_on_signal() const { return code > 128 && code <= 128 + 64; }

  /// Whether the code is a shell's for a program that it could not find or execute.
  bool tells_of_no_program() const { return code == 126 || code == 127; }

  /// Such as "killed by SIGSEGV" or "exited with status 3".
  std::string describe() const;
};

/// The file that starting `spec` would execute. Throws an Error that says why there is none.
std::filesystem::path find_program(const ChildSpec& spec);

/// A process in a group of its own, started without a shell, with default signal handling and no
/// descriptors but those it is given. The group and all descendants are killed on destruction, or
/// when the oracle dies.
///
/// Used by one thread at a time, though not always the same one.
class Child {
 public:
  /// Throws an Error that gives the cause alone, such as "program 'x' is not on the PATH".
  explicit Child(const ChildSpec& spec);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// If the input is a pipe, closes it and allows a moment to exit first.
  ~Child();

  pid_t id() const { return id_; }

  /// The non-blocking ends of the pipes that were asked for.
  Descriptor& input() { return input_; }
  Descriptor& output() { return output_; }
  Descriptor& errors() { return errors_; }

  /// Turns readable when the process exits. Linux before 5.3 has none.
  const Descriptor& exit_notice() const { return exit_notice_; }

  /// Waits at most `limit`. Nothing while it runs. Its own children do not count.
  std::optional<Exit> wait(Duration limit = {});

  /// Kills the whole group and reaps the process, whose exit `wait` then gives.
  void kill();

  /// Exists unless both the output and the errors are pipes.
  Log& log() { return *log_; }

 private:
  void ask_to_stop();
  void check_exit();
  void note_exit(Exit exit);

  WatchedGroup group_;
  Duration stop_time_;
  pid_t id_ = 0;
  bool reaped_ = false;
  std::optional<Exit> exit_;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  Descriptor exit_notice_;
  std::optional<Log> log_;
  std::size_t memory_limit_;
  std::atomic<bool> passed_limit_ = false;
  std::optional<MemoryWatch> memory_watch_;
};

}  // namespace outvote
