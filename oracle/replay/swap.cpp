#include "oracle/replay/swap.h"

#include <fmt/core.h>

#include <utility>

#include "core/model/error.h"
#include "core/model/nearest.h"
#include "oracle/panel/sections.h"

namespace outvote {
namespace fs = std::filesystem;
namespace {

PanelEntry& entry_named(PanelConfig& panel, const std::string& name) {
  for (PanelEntry& entry : panel.implementations) {
    if (entry.member.name == name) return entry;
  }
  throw Error(fmt::format(R"({} has no implementation "{}"; the nearest is "{}")",
                          panel.file.string(), name,
                          nearest(name, names_of(panel.implementations))));
}

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// Splits at spaces outside quotes. Nothing else of a shell's syntax applies.
Arguments split_words(const std::string& line) {
  if (is_file(line)) return {line};
  Arguments words;
  bool in_word = false;
  char quote = 0;
  for (const char c : line) {
    if (quote == 0 && c == ' ') {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw Error("a quote is not closed");
  if (words.empty()) throw Error("the build is empty");
  return words;
}

/// Processes start in the panel's folder, but paths on the command line in the current one.
void replace_command(Arguments& command, const std::string& line) {
  Arguments words = split_words(line);
  for (std::string& word : words) {
    const bool is_program = &word == &words.front();
    if (is_file(word) || (is_program && word.find('/') != std::string::npos)) {
      word = fs::absolute(word).lexically_normal().string();
    }
  }
  if (words.size() == 1 && !command.empty()) {
    command.front() = words.front();
  } else {
    command = std::move(words);
  }
}

/// A server is either one that runs at an address already, or one that is started.
void replace_server(std::string& address, Arguments& start, const std::string& build) {
  const bool is_address = build.find("://") < build.find(' ');
  if (start.empty() || is_address) {
    address = is_address ? build : fs::absolute(build).string();
    start.clear();
  } else {
    replace_command(start, build);
  }
}

void replace_build(TransportConfig& config, const std::string& build) {
  if (auto* pipe = std::get_if<PipeConfig>(&config.kind)) {
    replace_command(pipe->command, build);
  } else if (auto* ffi = std::get_if<FfiConfig>(&config.kind)) {
    ffi->library = fs::absolute(build);
  } else if (auto* command = std::get_if<CommandConfig>(&config.kind)) {
    replace_command(command->compile.empty() ? command->command : command->compile, build);
  } else if (auto* http = std::get_if<HttpConfig>(&config.kind)) {
    replace_server(http->url, http->start, build);
  } else if (auto* socket = std::get_if<SocketConfig>(&config.kind)) {
    replace_server(socket->address, socket->start, build);
  }
}

/// Empty unless it is attached by a command or a pipe.
std::string program_of(const TransportConfig& config) {
  if (const auto* pipe = std::get_if<PipeConfig>(&config.kind)) return pipe->command.front();
  const auto* command = std::get_if<CommandConfig>(&config.kind);
  if (command == nullptr) return {};
  return (command->compile.empty() ? command->command : command->compile).front();
}

PanelConfig load_other_panel(const std::string& file) {
  try {
    return load_panel(file);
  } catch (const Error& error) {
    // It belongs to the build: under `git bisect`, an old commit may lack it.
    throw LaunchError(error.what());
  }
}

void swap_in(PanelConfig& panel, const Swap& swap) {
  PanelEntry& entry = entry_named(panel, swap.name);
  if (swap.build.ends_with(".toml") && split_words(swap.build).size() == 1) {
    PanelConfig other = load_other_panel(swap.build);
    const PanelEntry& build = entry_named(other, swap.name);
    entry.transport = build.transport;
    entry.needs = build.needs;
    entry.version = build.version;
    entry.version_command = build.version_command;
    entry.gives_coverage = build.gives_coverage;
    entry.coverage_build = build.coverage_build;
    entry.launcher.reset();
  } else if (entry.launcher) {
    throw Error(swap.name + " runs inside this process, so its other build needs a panel file");
  } else {
    const std::string program = program_of(entry.transport);
    replace_build(entry.transport, swap.build);
    entry.transport.origin = swap.flag;
    // The panel's coverage build has the code of the build that is swapped out.
    if (std::exchange(entry.coverage_build, std::nullopt)) entry.gives_coverage = false;
    // What the panel says of the version is true of its own build, unless it asks the program.
    entry.version.clear();
    if (!entry.version_command.empty() && entry.version_command.front() == program &&
        split_words(swap.build).size() == 1) {
      entry.version_command.front() = program_of(entry.transport);
    } else {
      entry.version_command.clear();
    }
  }
  entry.optional = false;
}

}  // namespace

Swap Swap::parse(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw Error(fmt::format("'{}' is not of the form NAME=BUILD", text));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

PanelConfig with_swap(PanelConfig panel, const Swap& swap) {
  try {
    swap_in(panel, swap);
  } catch (const LaunchError&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", swap.flag, error.what()));
  }
  return panel;
}

}  // namespace outvote
