#pragma once

#include <memory>
#include <outvote/results.hpp>
#include <span>
#include <string_view>

#include "cli/flags.h"
#include "oracle/process/process.h"

// The command line. A command parses its flags, calls oracle/, and prints what comes back. For
// `outvote vote a.json`, command_line.cpp picks the entry "vote" from the table in commands.cpp,
// lets the class in commands/vote.cpp declare and read its flags, and calls its `run`, which asks a
// `Voter` and prints the verdict. To add a command, write such a class and add it to the table.

namespace outvote {

inline constexpr int exit_clean = 0;
inline constexpr int exit_found = 1;  ///< An open verdict stands.
inline constexpr int exit_trouble = 2;

int exit_status(Conclusion conclusion);

/// Writes a result to standard output at once. Throws an Error if it cannot.
void print(std::string_view text);

class Command {
 public:
  virtual ~Command() = default;

  /// The readers may refer to this object.
  virtual void declare(Flags& flags) = 0;

  /// Returns the exit status. An Error ends in its message and `exit_trouble`.
  virtual int run() = 0;
};

struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
};

/// In the order in which help lists them.
std::span<const CommandEntry> all_commands();

/// The chosen command, with its flags read; null if help or the version was asked for, and has
/// been printed. Throws an Error for a bad call.
std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv);

}  // namespace outvote
