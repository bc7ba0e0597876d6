#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/model/regex.h"
#include "oracle/panel/sections.h"
#include "transports/command/workspace.h"
#include "transports/presets/presets.h"
#include "transports/socket/address.h"
#include "voting/judge.h"

namespace outvote {
namespace {

constexpr std::int64_t most_in_batch = 1024;

/// A table such as {404 = "error"}.
std::map<int, Status> read_mapping(const Table& table, std::string_view key, int least, int most) {
  std::map<int, Status> mapping;
  const Table entries = table.section(key);
  for (const Setting& entry : entries.settings()) {
    int code = -1;
    const char* end = entry.key.data() + entry.key.size();
    if (std::from_chars(entry.key.data(), end, code).ptr != end || code < least || code > most) {
      entry.fail(
          fmt::format(R"({} maps numbers from {} to {}, not "{}")", key, least, most, entry.key));
    }
    mapping[code] = entry.choice<Status>({{"ok", Status::ok},
                                          {"error", Status::error},
                                          {"skip", Status::skip},
                                          {"crash", Status::crash},
                                          {"timeout", Status::timeout}});
  }
  return mapping;
}

void read_pipe(const Table& table, TransportConfig& config) {
  PipeConfig pipe{table.require("pipe").command()};
  if (const Setting* framing = table.find("framing")) {
    pipe.framing = framing->choice<Framing>({{"hex", Framing::hex}, {"binary", Framing::binary}});
  }
  config.kind = std::move(pipe);
}

void read_ffi(const Table& table, TransportConfig& config) {
  const Setting* fork = table.find("fork");
  config.kind = FfiConfig{table.require("ffi").label(), fork != nullptr && fork->boolean()};
}

bool is_header_name(std::string_view name) {
  constexpr std::string_view marks = "!#$%&'*+-.^_`|~";
  return !name.empty() && std::all_of(name.begin(), name.end(), [&](unsigned char c) {
    return std::isalnum(c) != 0 || marks.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

std::string read_header_text(const Setting& setting) {
  return setting.string().empty() ? "" : setting.label();
}

HttpHeader read_header(const Setting& setting) {
  if (!is_header_name(setting.key)) {
    setting.fail(fmt::format("\"{}\" cannot be the name of a header", setting.key));
  }
  if (setting.type != Setting::Type::table) return {setting.key, read_header_text(setting), ""};
  const Table table = setting.table();
  table.allow_only({"env", "prefix"}, "a header");
  const Setting* prefix = table.find("prefix");
  return {setting.key, prefix != nullptr ? read_header_text(*prefix) : "",
          table.require("env").label()};
}

void read_http(const Table& table, TransportConfig& config) {
  const Setting& url = table.require("http");
  HttpConfig http{url.label()};
  if (!http.url.starts_with("http://") && !http.url.starts_with("https://")) {
    url.fail("http must be a URL that starts with http:// or https://");
  }
  if (const Setting* start = table.find("start")) http.start = start->command();
  if (http.start.empty() && mentions({http.url}, "{port}")) {
    url.fail("the URL holds {port}, but there is no start command to listen on it");
  }
  if (const Setting* framing = table.find("framing")) {
    // Hex is the default for pipes, so here it leaves the default too.
    http.batched = framing->choice<bool>({{"plain", false}, {"binary", true}, {"hex", false}});
  }
  const Table headers = table.section("headers");
  for (const Setting& header : headers.settings()) http.headers.push_back(read_header(header));
  if (const Setting* type = table.find("content_type")) http.content_type = type->label();
  // It need not exist yet: `start` may write it.
  if (const Setting* file = table.find("ca_file")) http.ca_file = config.folder / file->label();
  http.statuses = read_mapping(table, "statuses", 100, 599);
  config.kind = std::move(http);
}

void read_command(const Table& table, TransportConfig& config) {
  const Setting& program = table.require("command");
  CommandConfig command{program.command()};
  if (const Setting* compile = table.find("compile")) command.compile = compile->command();
  if (command.compile.empty() && command.command.front() == "{output}") {
    program.fail("command runs {output}, but there is no compile command to make it");
  }
  if (const Setting* suffix = table.find("suffix")) {
    command.suffix = suffix->string().empty() ? "" : suffix->label();
    if (mentions({command.suffix}, "/")) suffix->fail("suffix must not hold a slash");
  }
  if (const Setting* limit = table.find("compile_timeout")) {
    command.compile_timeout = limit->duration();
  }
  command.exit_codes = read_mapping(table, "exit_codes", 0, 255);
  command.compile_exit_codes = read_mapping(table, "compile_exit_codes", 0, 255);
  if (const Setting* pattern = table.find("crash_pattern")) {
    command.crash_pattern = pattern->label();
    pattern->check([&] { check_regex(pattern->text); });
  }
  if (const Setting* batch = table.find("batch")) {
    command.batch = static_cast<std::size_t>(batch->integer(1, most_in_batch));
    if (!names_input(command.compile) || !mentions(command.command, "{index}") ||
        !mentions(command.command, "{output}")) {
      batch->fail(
          "batch needs a compile that names {input}, and a command that names {output} and "
          "{index}");
    }
  }
  config.kind = std::move(command);
}

std::map<std::string, std::string> read_socket_options(const Table& table, const Preset* preset) {
  std::map<std::string, std::string> options;
  const Table given = table.section("options");
  for (const Setting& option : given.settings()) {
    if (preset == nullptr) option.fail("options are those of a preset, and there is no preset");
    option.check([&] { preset->check_option(option.key, option.text); });
    options[option.key] = option.text;
  }
  if (preset != nullptr) return options;
  if (const Setting* framing = table.find("framing")) {
    options["framing"] =
        framing->choice<std::string>({{"plain", "plain"}, {"binary", "binary"}, {"hex", "plain"}});
  }
  if (const Setting* length = table.find("length")) {
    options["length"] = length->choice<std::string>({{"u32le", "u32le"}, {"u32be", "u32be"}});
  }
  return options;
}

/// Left as it is, it would reach the target as a path. A text with a blank may be a script, whose
/// braces are its own.
void check_placeholders(const Setting& setting, const std::vector<std::string>& known) {
  static const Regex placeholder(R"((?:^|[^${])\{([A-Za-z]\w*)\})");
  for (const Setting& child : setting.children) check_placeholders(child, known);
  if (setting.text.find_first_of(" \t\n") != std::string::npos) return;
  for (const BytesView name : placeholder.extract_all(setting.text)) {
    if (std::ranges::count(known, name) > 0) continue;
    setting.fail(fmt::format("unknown placeholder {{{}}}; this target has {{{}}}", name,
                             fmt::join(known, "}, {")));
  }
}

void read_socket(const Table& table, TransportConfig& config) {
  const Setting& address = table.require("socket");
  SocketConfig socket{address.label()};
  if (const Setting* start = table.find("start")) socket.start = start->command();
  if (!sockets::is_private(socket.address)) {
    if (mentions({socket.address}, "{socket}") || mentions({socket.address}, "{port}")) {
      address.fail(R"(a private address is "{socket}", or of the form "tcp://127.0.0.1:{port}")");
    }
    // A service's placeholders are filled in later.
    if (!mentions({socket.address}, "{")) {
      address.check([&] { return sockets::Address::parse(socket.address, config.folder); });
    }
  } else if (socket.start.empty()) {
    address.fail("the address is a private one, but there is no start command to listen on it");
  }
  const std::vector<std::string> known =
      socket.address.starts_with("tcp://")
          ? std::vector<std::string>{"port", "folder"}
          : std::vector<std::string>{"socket", "socket_folder", "folder"};
  for (const char* key : {"start", "env"}) {
    const Setting* setting = table.find(key);
    if (setting != nullptr && !socket.start.empty()) check_placeholders(*setting, known);
  }
  socket.options = read_socket_options(table, find_preset(config.preset));
  config.kind = std::move(socket);
}

}  // namespace

const std::vector<TransportReader>& transport_readers() {
  static const std::vector<TransportReader> readers{
      {"pipe", {"framing", "options"}, read_pipe},
      {"ffi", {"fork"}, read_ffi},
      {"http",
       {"start", "framing", "headers", "content_type", "ca_file", "statuses", "options"},
       read_http},
      {"command",
       {"compile", "suffix", "compile_timeout", "exit_codes", "compile_exit_codes", "crash_pattern",
        "batch", "options"},
       read_command},
      {"socket", {"start", "framing", "length", "options"}, read_socket},
  };
  return readers;
}

}  // namespace outvote
