#include <exception>
#include <string>

#include "cli/command.h"
#include "core/model/error.h"

int main(int argc, char** argv) {
  using namespace outvote;
  try {
    set_up_process();
    const std::unique_ptr<Command> command = parse_command_line(argc, argv);
    return command ? command->run() : exit_clean;
  } catch (const Error& error) {
    warn(error.what());
  } catch (const std::exception& error) {
    warn(std::string("unexpected failure: ") + error.what());
  }
  return exit_trouble;
}
