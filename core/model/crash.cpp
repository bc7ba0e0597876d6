#include "core/model/crash.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/model/byte_class.h"

#include "core/model/regex.h"

namespace outvote {
namespace {

constexpr std::size_t longest_message = 200;

/// How runtimes mark the line that says why they die, the most telling first.
constexpr std::array<std::string_view, 8> marks = {
    "SUMMARY: ",    "Assertion ", "panic: ", " panicked at ",
    "fatal error:", "what(): ",   "Error: ", "Exception: "};

std::vector<std::string_view> filled_lines(std::string_view log) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : pieces_of(log, '\n')) {
    if (!trim(line).empty()) lines.push_back(trim(line));
  }
  return lines;
}

std::string without_addresses(std::string line) {
  for (std::size_t at = 0; (at = line.find("0x", at)) != std::string::npos; at += 2) {
    const std::size_t end =
        std::min(line.find_first_not_of("0123456789abcdef", at + 2), line.size());
    if (end - at > 6) line.replace(at + 2, end - at - 2, "…");
  }
  return line;
}

}  // namespace

bool killed_from_outside(AnswerView answer) {
  // As `Exit::describe` words a signal, be it the process's own or one that a shell passes on.
  const auto is_named = [&](std::string_view signal) { return answer.value.ends_with(signal); };
  constexpr std::array signals = {" SIGKILL", " SIGTERM", " SIGINT", " SIGHUP"};
  return answer.status == Status::crash && std::ranges::any_of(signals, is_named);
}

std::string crash_message(AnswerView answer) {
  if (answer.status != Status::crash) return {};
  const std::vector<std::string_view> lines = filled_lines(answer.log);
  if (lines.empty()) return {};
  std::size_t chosen = lines.size() - 1;
  for (const std::string_view mark : marks) {
    const auto found = std::find_if(lines.rbegin(), lines.rend(), [&](std::string_view line) {
      return line.find(mark) != std::string_view::npos;
    });
    if (found == lines.rend()) continue;
    chosen = lines.rend() - found - 1;
    break;
  }
  std::string message(lines[chosen]);
  if (message.ends_with(':') && chosen + 1 < lines.size()) {
    message.append(" ").append(lines[chosen + 1]);
  }
  return without_addresses(message.substr(0, longest_message));
}

std::optional<BytesView> frame_in(BytesView text) {
  static const Regex frame(R"(([\w-]+\.[A-Za-z]{1,4}:\d+))");
  return frame.extract(text);
}

std::string crash_frame(AnswerView answer) {
  const std::string message = crash_message(answer);
  // Go and Rust print the frames after the message.
  const std::size_t after = std::min(answer.log.rfind(message), answer.log.size());
  return std::string(frame_in(message).value_or(frame_in(answer.log.substr(after)).value_or("")));
}

}  // namespace outvote
