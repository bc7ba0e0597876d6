#include "oracle/process/messages.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/model/error.h"
#include "core/secrets/secrets.h"
#include "reports/text/text.h"

namespace outvote {

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  // A reader such as `head` has seen enough; the work and the exit status still matter.
  if (errno == EPIPE) return;
  throw Error("cannot write to standard output: " + std::generic_category().message(errno));
}

void warn(std::string_view message) {
  std::string line = "outvote: " + printable_lines(hide_secrets(message));
  if (!line.ends_with('\n')) line += '\n';
  std::fputs(line.c_str(), stderr);
}

}  // namespace outvote
