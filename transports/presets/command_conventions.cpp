#include "transports/presets/command_conventions.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>

#include "core/json/document.h"
#include "core/json/number.h"
#include "transports/command/workspace.h"
#include "transports/failures.h"
#include "transports/presets/options.h"

namespace outvote {
namespace {

CommandConfig plain_command(const TransportConfig& config) {
  const auto& command = std::get<CommandConfig>(config.kind);
  if (!command.compile.empty()) {
    throw OptionError("compile", fmt::format("compile does not go with the preset {}; build the "
                                             "program before the run",
                                             config.preset));
  }
  if (mentions(command.command, "{output}")) {
    throw OptionError("command",
                      fmt::format("the preset {} has no {{output}}; leave it out", config.preset));
  }
  return command;
}

Answer refusal(Capture& result) {
  Bytes& words = result.first_errors.empty() ? result.output : result.first_errors;
  return {Status::error, words.empty() ? result.exit.describe() : std::move(words)};
}

/// Both tools take 1 for a refusal, and any other failure for a crash.
Answer read_code(BytesView /*input*/, Capture& result) {
  if (result.exit.code == 0) return {Status::ok};
  return result.exit.code == 1 ? refusal(result) : Answer{Status::crash, result.exit.describe()};
}

/// Whether `test` holds for the text of any tagged value of this type.
template <typename Test>
bool any_tagged(json::Value value, std::string_view type, Test test) {
  for (const json::Value child : value) {
    if (any_tagged(child, type, test)) return true;
    if (child.escaped_key() != "type" || child.string() != type) continue;
    const std::optional<json::Value> text = value.find("/value");
    if (text && test(text->string())) return true;
  }
  return false;
}

template <typename Number>
bool is_out_of_range(std::string_view text) {
  Number number = 0;
  return std::from_chars(text.data(), text.data() + text.size(), number).ec ==
         std::errc::result_out_of_range;
}

/// What a number beyond the range of a double is rounded to.
bool is_zero_or_infinite(std::string_view text) {
  return json::is_infinity(text) || text.find_first_not_of("+-0.eE") == std::string_view::npos;
}

/// It may stand in a comment or a string too, which costs only a vote.
bool mentions_wide_float(BytesView input) {
  for (std::size_t at = 0; (at = input.find_first_of("0123456789", at)) < input.size();) {
    std::string word(input.substr(at, input.find_first_not_of("0123456789_.eE+-", at) - at));
    at += word.size();
    std::erase(word, '_');
    if (is_out_of_range<double>(word)) return true;
  }
  return false;
}

Answer read_decoder(BytesView input, Capture& result) {
  if (result.exit.code != 0) return read_code(input, result);
  // toml-test takes any output on standard error for a refusal, whatever is on standard output.
  if (!result.first_errors.empty()) return refusal(result);
  json::Document document;
  if (!document.parse(result.output)) {
    if (document.too_deep()) return {Status::skip, "its output nests too deeply to be compared"};
    return {Status::crash,
            "exited with status 0, but its output is not JSON: " + quote_start(result.output)};
  }
  // To refuse such a number and to take it are both right, so neither may outvote the other.
  if (any_tagged(document.root(), "integer", is_out_of_range<std::int64_t>)) {
    return {Status::skip, "it keeps an integer past 64 bits, which TOML leaves to each decoder"};
  }
  if (mentions_wide_float(input) && any_tagged(document.root(), "float", is_zero_or_infinite)) {
    return {Status::skip, "it rounds a float beyond a double's range, which TOML leaves open"};
  }
  return {Status::ok, json::write(document.root())};
}

}  // namespace

CommandConvention toml_test_convention(const TransportConfig& config) {
  const OptionReader none(config, {});
  return {.command = plain_command(config), .read_exit = read_decoder, .valid_input = "a = 1\n"};
}

CommandConvention json_test_suite_convention(const TransportConfig& config) {
  const bool from_stdin = OptionReader(config, {"stdin"}).flag("stdin", false);
  CommandConfig command = plain_command(config);
  const bool names_file = mentions(command.command, "{input}");
  if (from_stdin && names_file) {
    throw OptionError("stdin", "stdin is true, but the command names {input}; leave one out");
  }
  if (!from_stdin && !names_file) command.command.emplace_back("{input}");
  if (command.suffix.empty()) command.suffix = ".json";
  return {.command = std::move(command),
          .read_exit = read_code,
          .ignores_output = true,
          .valid_input = "[1]"};
}

}  // namespace outvote
