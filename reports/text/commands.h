#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/model/bytes.h"
#include "core/model/run_info.h"

namespace outvote {

/// `word` as one argument, in printable text. A word with invisible characters takes the $'...'
/// form, which bash and zsh read.
std::string shell_quote(std::string_view word);

/// The command that votes on `input` as the run did, from the folder where the run was started.
std::string vote_command(const RunInfo& run, const std::filesystem::path& input);

/// As `vote_command`, but with a short `input` in the command itself, so that it needs no file.
std::string portable_vote_command(const RunInfo& run, BytesView input,
                                  const std::filesystem::path& file);

/// The command that rules on finding `id`. `decision` is options, already quoted.
std::string rule_command(const RunInfo& run, const std::filesystem::path& out, std::string_view id,
                         std::string_view decision);
/// The command that writes the reports of the run with that number.
std::string report_command(const RunInfo& run, const std::filesystem::path& out,
                           std::size_t number);

std::string right_option(const std::string& name);
std::string allow_option(const std::vector<std::string>& names);

/// The command that draws the run's cases again.
std::string run_command(const RunInfo& run);

/// A script for any POSIX shell that votes on the file `input` beside it, from any folder.
std::string vote_script(const RunInfo& run);

}  // namespace outvote
