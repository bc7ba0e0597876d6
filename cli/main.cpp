#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <system_error>

#include "cli/command.h"
#include "core/model/error.h"

namespace {

/// Unwinding would need memory too, and may be on any thread. The store stays as it was at its last
/// commit, and the watchdog ends the children.
[[noreturn]] void end_without_memory() {
  std::fputs(
      "outvote: out of memory. Lower --jobs or `output_limit`, or give it a smaller corpus; a run "
      "goes on with --resume\n",
      stderr);
  std::_Exit(outvote::exit_trouble);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace outvote;
  std::set_new_handler(end_without_memory);
  try {
    set_up_process();
    const std::unique_ptr<Command> command = parse_command_line(argc, argv);
    return command ? command->run() : exit_clean;
  } catch (const Error& error) {
    warn(error.what());
  } catch (const std::bad_alloc&) {
    end_without_memory();
  } catch (const std::system_error& error) {
    warn(error.code() == std::errc::resource_unavailable_try_again
             ? "out of memory or processes, so a thread cannot start; lower --jobs"
             : std::string("unexpected failure: ") + error.what());
  } catch (const std::exception& error) {
    warn(std::string("unexpected failure: ") + error.what());
  }
  return exit_trouble;
}
