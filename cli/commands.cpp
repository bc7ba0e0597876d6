#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "cli/command.h"

namespace outvote {

// Each is defined in its own file under commands/.
std::unique_ptr<Command> make_init_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_sample_command();
std::unique_ptr<Command> make_vote_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_merge_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_reduce_command();
std::unique_ptr<Command> make_replay_command();
std::unique_ptr<Command> make_rule_command();
std::unique_ptr<Command> make_export_command();
std::unique_ptr<Command> make_report_command();
std::unique_ptr<Command> make_list_command();
std::unique_ptr<Command> make_show_command();
std::unique_ptr<Command> make_bench_command();

std::span<const CommandEntry> all_commands() {
  static constexpr auto commands = std::to_array<CommandEntry>({
      {"init", "Write a small panel that runs as it is", make_init_command},
      {"check", "Probe each adapter for the usual mistakes", make_check_command},
      {"sample", "Print some generated cases, and run nobody", make_sample_command},
      {"vote", "Vote on the given inputs", make_vote_command},
      {"run", "Run a campaign of generated inputs, and report", make_run_command},
      {"merge", "Join the shards of a campaign, and report", make_merge_command},
      {"test", "Run test vectors that carry expected answers", make_test_command},
      {"reduce", "Shrink one divergent input", make_reduce_command},
      {"replay", "Run stored findings again: fixed, still there or changed", make_replay_command},
      {"rule", "Record a ruling, which overrides the vote", make_rule_command},
      {"export", "Write findings as test vectors", make_export_command},
      {"report", "Write the reports again from the store", make_report_command},
      {"list", "List the findings of all runs: open, fixed or ruled", make_list_command},
      {"show", "Show one finding in full", make_show_command},
      {"bench", "Time the implementations", make_bench_command},
  });
  return commands;
}

int exit_status(Conclusion conclusion) {
  if (conclusion == Conclusion::undecided) return exit_trouble;
  return conclusion == Conclusion::failed ? exit_found : exit_clean;
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  // A reader such as `head` has seen enough; the work and the exit status still matter.
  if (errno == EPIPE) return;
  throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace outvote
