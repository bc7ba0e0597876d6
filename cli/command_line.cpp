#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "cli/command.h"
#include "core/model/error.h"
#include "core/model/nearest.h"

namespace outvote {
namespace {

void add_flag(CLI::App& app, const Flags::Flag& flag) {
  if (flag.value_name.empty()) {
    app.add_flag_callback(flag.names, [read = flag.read] { read(""); }, flag.help);
    return;
  }
  const auto read_all = [flag](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) flag.read(value);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", flag.names, error.what()));
    }
    return true;
  };
  CLI::Option* option = app.add_option(flag.names, read_all, flag.help);
  const bool positional = !flag.names.starts_with('-');
  option->type_name(positional ? "" : flag.value_name);
  option->required(flag.count == Flags::Count::required ||
                   flag.count == Flags::Count::at_least_one);
  if (flag.count == Flags::Count::any || flag.count == Flags::Count::at_least_one) {
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (positional) option->expected(1, -1)->allow_extra_args();
  }
}

void check_command_name(std::string_view word) {
  std::vector<std::string> names;
  for (const CommandEntry& entry : all_commands()) {
    if (entry.name == word) return;
    names.emplace_back(entry.name);
  }
  throw Error(fmt::format("there is no command '{}'; the nearest is '{}'. See 'outvote --help'",
                          word, nearest(word, names)));
}

}  // namespace

std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv) {
  CLI::App app("Runs each input on every implementation of a specification and lets them vote.",
               "outvote");
  app.set_version_flag("--version", "outvote " OUTVOTE_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.footer(
      "Exit status: 0 nothing open was found, 1 something was, 2 the call or set-up is wrong.");

  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> commands;
  for (const CommandEntry& entry : all_commands()) {
    CLI::App* parser = app.add_subcommand(std::string(entry.name), std::string(entry.summary));
    parser->group("Commands");
    Flags flags;
    commands.emplace_back(parser, entry.make()).second->declare(flags);
    for (const Flags::Flag& flag : flags.all) add_flag(*parser, flag);
  }

  if (argc < 2) throw Error("a command is needed\n\n" + app.help());
  if (argv[1][0] != '-') check_command_name(argv[1]);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    const std::string command = argv[1][0] == '-' ? "" : std::string(argv[1]) + ' ';
    throw Error(fmt::format("{}; see 'outvote {}--help'", error.what(), command));
  }
  for (auto& [parser, command] : commands) {
    if (parser->parsed()) return std::move(command);
  }
  return nullptr;
}

}  // namespace outvote
