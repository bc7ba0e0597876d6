#pragma once

#include <string>
#include <string_view>

#include "core/model/error.h"
#include "transports/config.h"

// The words in which every transport reports a failure, and the limits behind them.

namespace outvote {

/// The last lines of `log` that are not blank, each after a line break and a bar.
std::string indent_last_lines(std::string_view log);

/// "ORIGIN: implementation 'NAME' cannot start: CAUSE", then the last lines of `log`, indented.
LaunchError launch_error(const TransportConfig& config, std::string_view cause,
                         std::string_view log = {});

/// The answer that an adapter's reply stands for. One that reports a crash, such as an exception
/// that nobody expected, holds the log of it.
inline AnswerView answer_in_reply(Status status, BytesView text) {
  constexpr std::size_t longest_log = 4096;
  if (status != Status::crash) return {status, text};
  return {status, "its adapter reported a crash",
          text.substr(text.size() - std::min(text.size(), longest_log))};
}

inline constexpr std::string_view sanitizer_reason = "a sanitizer reported a fault";

/// "no answer within 2s (`timeout`)".
std::string timeout_reason(Duration limit, std::string_view setting = "timeout");

/// "the answer is larger than 16 MiB (`output_limit`)". The limit is ours and the answer may be
/// right, so this is the reason for an absence, and never for a crash.
std::string output_limit_reason(std::size_t limit);

/// "held more than 512 MiB of memory (`memory_limit`)".
std::string memory_limit_reason(std::size_t limit);

/// `limit` times `patience`, capped so that adding it to the clock cannot overflow.
Duration scaled(Duration limit, double patience);

/// The start of `bytes` in quotes, with all but printable ASCII escaped.
std::string quote_start(BytesView bytes);

}  // namespace outvote
