#include "transports/failures.h"

#include <fmt/core.h>

#include <algorithm>

namespace outvote {
namespace {

std::string size_in_words(std::size_t size) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20;
  return size > 0 && size % mebibyte == 0 ? fmt::format("{} MiB", size / mebibyte)
                                          : fmt::format("{} bytes", size);
}

}  // namespace

std::string indent_last_lines(std::string_view log) {
  constexpr std::size_t most_lines = 20;
  std::vector<std::string_view> lines;
  while (!log.empty()) {
    const std::string_view line = take_until(log, '\n');
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) lines.push_back(line);
  }
  std::string text;
  for (std::size_t i = lines.size() - std::min(lines.size(), most_lines); i < lines.size(); ++i) {
    text.append("\n  | ").append(lines[i]);
  }
  return text;
}

LaunchError launch_error(const TransportConfig& config, std::string_view cause,
                         std::string_view log) {
  const std::string origin = config.origin.empty() ? "" : config.origin + ": ";
  return LaunchError(fmt::format("{}implementation '{}' cannot start: {}{}", origin, config.name,
                                 cause, indent_last_lines(log)));
}

std::string timeout_reason(Duration limit, std::string_view setting) {
  const double seconds = std::chrono::duration<double>(limit).count();
  if (seconds < 1) return fmt::format("no answer within {:g}ms (`{}`)", seconds * 1000, setting);
  return fmt::format("no answer within {:g}s (`{}`)", seconds, setting);
}

std::string output_limit_reason(std::size_t limit) {
  return fmt::format("the answer is larger than {} (`output_limit`)", size_in_words(limit));
}

std::string memory_limit_reason(std::size_t limit) {
  return fmt::format("held more than {} of memory (`memory_limit`)", size_in_words(limit));
}

Duration scaled(Duration limit, double patience) {
  const std::chrono::duration<double, std::nano> longest = std::chrono::years(10);
  return std::chrono::duration_cast<Duration>(std::min(limit * patience, longest));
}

std::string quote_start(BytesView bytes) {
  constexpr std::size_t most_bytes = 40;
  std::string text = "\"";
  for (const unsigned char byte : bytes.substr(0, most_bytes)) {
    if (byte >= ' ' && byte <= '~') {
      text += static_cast<char>(byte);
    } else {
      text += fmt::format("\\x{:02x}", byte);
    }
  }
  return text + (bytes.size() > most_bytes ? "\"..." : "\"");
}

}  // namespace outvote
