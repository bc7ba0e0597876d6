#include "reports/text/commands.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/byte_class.h"
#include "reports/text/text.h"

namespace outvote {
namespace embedded {
extern const std::string_view repeat_sh_mustache;
}

namespace {

constexpr std::size_t most_bytes_inline = 1000;

using Quote = std::string (*)(std::string_view);

bool is_plain(char c) {
  return is_alphanumeric(c) || std::string_view("_-+.,/:@").find(c) != std::string_view::npos;
}

/// Exact in every shell, but printable only if `word` is.
std::string posix_quote(std::string_view word) {
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string(R"('\'')") : std::string{c};
  return quoted + "'";
}

/// What makes any POSIX printf write `bytes`. It can stand between single quotes.
std::string printf_format(BytesView bytes) {
  std::string format;
  for (const char c : bytes) {
    const bool is_option = c == '-' && format.empty();
    const bool is_for_ci = c == '#' && format.ends_with('#');  // As in `##[`.
    if (c == '%' || c == '\\') {
      format.append(2, c);
    } else if (c == '\n') {
      format += "\\n";
    } else if (c < ' ' || c > '~' || c == '\'' || is_option || is_for_ci) {
      format += fmt::format("\\{:03o}", static_cast<std::uint8_t>(c));
    } else {
      format += c;
    }
  }
  return format;
}

/// A path that starts with a dash would be taken for an option.
std::string path_argument(const std::filesystem::path& path) {
  return path.native().starts_with('-') ? "./" + path.native() : path.native();
}

std::string list_option(std::string_view option, const std::vector<std::string>& items,
                        Quote quote) {
  if (items.empty()) return {};
  std::string list;
  for (const std::string& item : items) list.append(list.empty() ? "" : ",").append(item);
  return fmt::format(" {}{}{}", option, list.starts_with('-') ? '=' : ' ', quote(list));
}

std::string panel_options(const RunInfo& run, const std::filesystem::path& panel, Quote quote) {
  std::vector<std::string> only;
  if (!run.whole_panel) {
    for (const Member& member : run.members) only.push_back(member.name);
  }
  return "--panel " + quote(path_argument(panel)) + list_option("--only", only, quote);
}

/// Those that differ from their defaults.
std::string store_options(const RunInfo& run, const std::filesystem::path& out) {
  std::string options;
  if (run.panel_file != "outvote.toml") {
    options += " --panel " + shell_quote(path_argument(run.panel_file));
  }
  return out == "outvote-out" ? options : options + " --out " + shell_quote(path_argument(out));
}

}  // namespace

std::string shell_quote(std::string_view word) {
  if (printable(word) == word) return posix_quote(word);
  std::string quoted = "$'";
  for (const char c : word) {
    quoted += is_plain(c) ? std::string{c} : fmt::format("\\{:03o}", static_cast<std::uint8_t>(c));
  }
  return quoted + "'";
}

std::string vote_command(const RunInfo& run, const std::filesystem::path& input) {
  return fmt::format("outvote vote {} {}", panel_options(run, run.panel_file, shell_quote),
                     shell_quote(path_argument(input)));
}

std::string portable_vote_command(const RunInfo& run, BytesView input,
                                  const std::filesystem::path& file) {
  if (input.size() > most_bytes_inline) return vote_command(run, file);
  return fmt::format("printf '{}' | outvote vote {} -", printf_format(input),
                     panel_options(run, run.panel_file, shell_quote));
}

std::string rule_command(const RunInfo& run, const std::filesystem::path& out, std::string_view id,
                         std::string_view decision) {
  return fmt::format("outvote rule {}{} {} --reason 'WHY'", shell_quote(id),
                     store_options(run, out), decision);
}

std::string report_command(const RunInfo& run, const std::filesystem::path& out,
                           std::size_t number) {
  return fmt::format("outvote report{} --run {}", store_options(run, out), number);
}

std::string right_option(const std::string& name) {
  return list_option("--right", {name}, shell_quote).substr(1);
}

std::string allow_option(const std::vector<std::string>& names) {
  return list_option("--allow", names, shell_quote).substr(1);
}

std::string run_command(const RunInfo& run) {
  // --cases is the total over all shards.
  std::string command = fmt::format("outvote run {} --seed {} --cases {}",
                                    panel_options(run, run.panel_file, shell_quote), run.seed,
                                    run.cases * run.shard.count);
  if (run.shard.count > 1)
    command += fmt::format(" --shard {}/{}", run.shard.index, run.shard.count);
  return command + list_option("--avoid", run.avoided, shell_quote);
}

std::string vote_script(const RunInfo& run) {
  const std::filesystem::path panel = std::filesystem::current_path() / run.panel_file;
  constexpr std::string_view slot = "{{panel_options}}";
  std::string script(embedded::repeat_sh_mustache);
  return script.replace(script.find(slot), slot.size(), panel_options(run, panel, posix_quote));
}

}  // namespace outvote
